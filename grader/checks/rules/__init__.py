"""One module for each kind of check. A rule reports what it observed, and never gives or takes points."""
