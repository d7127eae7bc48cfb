"""Linear maps between separately trained vectors, one file a method."""
