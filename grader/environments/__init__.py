"""A course's own libraries: what its work needs, installing that, and finding it again."""
