"""Automatic results and a person's marks, stored apart."""
