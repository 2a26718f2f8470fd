"""Models whose rows are points in time."""
