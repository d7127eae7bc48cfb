"""The formats of a corpus file. Whatever none of them claims is plain text."""

import re
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from lexanchor.core.errors import InputError
from lexanchor.formats.corpora import json_lines, wikiextractor, wikipedia
from lexanchor.formats.streams import ENCODING_FLAGS


class CorpusFormat(NamedTuple):
    """One way to wrap text.

    Attributes:
        name: What messages call it.
        matches: Tests the opening of a file, without leading space.
        read: Turns the successive parts of a file into its text. None for a format that is known only to be refused.
        suffixes: A file with one of them is read this way if no earlier format claims its content.
    """

    name: str
    matches: Callable[[str], object]
    read: Callable[[Iterator[str], Path], Iterator[str]] | None = None
    suffixes: tuple[str, ...] = ()


# The first that fits is taken.
FORMATS = [
    CorpusFormat("a Wikipedia dump", wikipedia.OPENING.match, wikipedia.read),
    CorpusFormat("WikiExtractor output", wikiextractor.OPENING.match, wikiextractor.read),
    CorpusFormat("a web page (HTML)", re.compile(r"(?i)(<\?xml[^>]*>\s*)?<(!doctype html|html)\b").match),
    CorpusFormat("XML, but not a Wikipedia dump", re.compile(r"<\?xml\b").match),
    CorpusFormat("a JSON array", re.compile(r'\[\s*\{\s*"').match),
    CorpusFormat("a formatted document", re.compile(r"%PDF-|\{\\rtf").match),
    CorpusFormat("JSON Lines", json_lines.OPENING.match, json_lines.read, (".jsonl", ".ndjson")),
]


def running_text(parts: Iterator[str], path: Path) -> Iterator[str]:
    """Return the text within the successive `parts` of a file. The first part tells the format."""
    head = next(parts, "")
    opening = head[:1000]
    if opening.count("\0") > max(2, len(opening) // 50):  # A stray one is only a separator.
        raise InputError(
            f"{path} holds zero bytes, so it is UTF-16 or not text. Save UTF-16 as UTF-8, or name it (utf-16-le or "
            f"utf-16-be) with {ENCODING_FLAGS}. Unpack a zip or tar archive, and give its folder."
        )
    start = head.lstrip().lstrip("\ufeff").lstrip()
    name = re.sub(r"\.(gz|bz2|xz|zst)$", "", path.name.lower())
    whole = chain([head], parts)
    found = next((entry for entry in FORMATS if entry.matches(start) or name.endswith(entry.suffixes)), None)
    if found is None:
        return whole
    if found.read is None:
        readable = ", ".join(entry.name for entry in FORMATS if entry.read)
        raise InputError(f"{path} is {found.name}. Give {readable} or plain text.")
    return found.read(whole, path)
