"""A grader and report checker for machine-learning lab courses."""
