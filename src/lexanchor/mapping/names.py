"""The names that users choose from. The command line reads them without loading any method."""

from typing import Literal, TypeAlias

Method: TypeAlias = Literal["procrustes", "vecmap", "muse", "rcsls", "icp"]
Init: TypeAlias = Literal["identical", "numerals", "none"]
Side: TypeAlias = Literal["source", "target"]
Sides: TypeAlias = Literal["source", "target", "both"]
