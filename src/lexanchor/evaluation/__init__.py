"""Scores, significance and error analysis."""
