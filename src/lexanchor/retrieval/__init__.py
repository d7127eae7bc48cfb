"""CSLS, dictionary induction and spelling similarity."""
