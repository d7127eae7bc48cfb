"""Scripture in USFM."""

from collections.abc import Iterator
from functools import partial

from lexanchor.formats.corpora.reading import Piece, Reading, whole_text
from lexanchor.formats.parallel import usfm


def read(reading: Reading) -> Iterator[Piece]:
    """Yield the verses, each on a line, as they are read for parallel text."""
    yield partial(_verses, whole_text(reading), reading.name)


def _verses(content: str, name: str) -> str:
    chapters = usfm.read_books([(name, content)]).values()
    return "".join(" ".join("".join(verse.text).split()) + "\n" for chapter in chapters for verse in chapter)
