"""Evidence, a rubric and expected values in; results and findings out. No I/O."""
