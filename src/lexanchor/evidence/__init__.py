"""One file for each kind of evidence, and how they are weighed."""
