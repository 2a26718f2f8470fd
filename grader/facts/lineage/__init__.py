"""Where each row and column came from, and what learnt from it on the way."""
