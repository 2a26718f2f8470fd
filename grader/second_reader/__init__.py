"""A language model as a second reader: what it is sent, and what is kept of its answer."""
