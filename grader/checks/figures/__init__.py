"""Recognisers of figures. Each tells a figure by the values behind it; a title only raises a question."""
