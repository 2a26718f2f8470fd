"""The local web page where a person marks what the grader could not."""
