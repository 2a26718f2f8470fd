"""Folders, zips and LMS exports, turned into submissions."""
