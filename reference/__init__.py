"""The model answers: one module an assignment, each with `solve(seed, variant)` and `VARIANTS`."""
