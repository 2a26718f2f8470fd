"""The stages joined up: from a path to results."""
