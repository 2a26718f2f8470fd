"""Files that an LMS accepts back."""
