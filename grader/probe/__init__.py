"""Runs inside the student's kernel and records what the code does."""
