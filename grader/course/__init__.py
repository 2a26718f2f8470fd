"""Rubrics, references and data: everything that is particular to one course."""
