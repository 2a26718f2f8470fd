"""One record for each metric and method that the grader knows more of than its name."""
