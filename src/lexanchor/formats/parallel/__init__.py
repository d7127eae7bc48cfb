"""Translated sentences: one file a format, and the table that chooses among them."""
