"""The lines of the formats that are read a record at a time."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from lexanchor.core.errors import InputError

# A long novel is a few million characters.
MAX_RECORD_CHARACTERS = 100_000_000


def lines_of(parts: Iterator[str], path: Path) -> Iterator[str]:
    """Yield every line, blank ones too, without the space round it."""
    unfinished, number = "", 1
    for part in chain(parts, ["\n"]):
        *ended, rest = part.split("\n")
        for line in ended:
            # Files joined with `cat` have byte-order marks in the middle.
            yield (unfinished + line).lstrip("\ufeff").strip()
            unfinished, number = "", number + 1
        unfinished += rest
        if len(unfinished) > MAX_RECORD_CHARACTERS:
            raise InputError(
                f"{path}, line {number}: a record is longer than {MAX_RECORD_CHARACTERS:,} characters. "
                "Put one document on each line."
            )
