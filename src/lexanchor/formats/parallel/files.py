"""Reading parallel text in whichever format it has."""

from collections.abc import Iterator

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.parallel.pairs import Pair
from lexanchor.formats.streams import open_text


def read_pairs(path: PathLike, encoding: str) -> Iterator[Pair]:
    """Yield the sentence pairs of a file."""
    with open_text(path, encoding) as lines:
        for number, line in enumerate(lines, 1):
            cells = line.rstrip("\n").split("\t")
            if len(cells) == 2:
                yield Pair(number, *cells)
            elif line.strip():
                raise InputError(f"{path}, line {number}: expected a sentence, a tab and its translation.")
