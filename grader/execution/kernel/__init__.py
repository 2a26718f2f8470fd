"""The kernel's side of a run.

This may run in a course's own Python, which lacks the grader. So it is loaded by path, uses relative
imports, and needs only the standard library and ipykernel.
"""
