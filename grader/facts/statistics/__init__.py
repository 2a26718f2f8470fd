"""Statistical tests, and what a model's own summary reports."""
