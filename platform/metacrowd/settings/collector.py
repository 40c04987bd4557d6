"""Python's garbage collector, which would take a third of a short command's time."""

import atexit
import gc

from django.conf import settings
from django.db import connections

gc.set_threshold(20_000)  # or it searches for cycles many times in each batch that is read


@atexit.register
def _leave_quickly() -> None:
    """Spare the last search of all that is loaded. Only the database needs closing."""
    if settings.configured:  # they are not if one was refused
        connections.close_all()
    gc.freeze()
