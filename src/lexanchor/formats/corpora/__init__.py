"""The running text of a corpus file, whichever way it is wrapped: one file a format."""
