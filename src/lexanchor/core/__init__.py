"""The nouns, errors and progress events."""
