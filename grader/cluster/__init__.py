"""Runs students' code on a Dask cluster. Reading, scoring and the store stay on the machine that grades."""
