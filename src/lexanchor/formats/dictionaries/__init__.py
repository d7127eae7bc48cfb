"""Word lists and lexicons."""
