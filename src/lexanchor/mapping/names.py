"""The names that users choose from. The command line reads them without loading any method."""

from typing import Literal, TypeAlias

Init: TypeAlias = Literal["identical", "numerals", "none"]
Side: TypeAlias = Literal["source", "target"]
Sides: TypeAlias = Literal["source", "target", "both"]
