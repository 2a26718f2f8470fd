"""Runs a document's code with nbclient on warm, confined kernels."""
