"""Notebooks and reports of every format, read into one model."""
