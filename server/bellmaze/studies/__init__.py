"""Many seeds of several methods, on all cores."""
