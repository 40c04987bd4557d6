"""Pages, charts and endpoints that show what the other apps store."""
