"""The processes behind `metacrowd serve`."""
