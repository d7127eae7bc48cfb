"""Plain text, less what exports leave in it."""

import html
import re
from collections.abc import Iterator
from html.entities import html5

from lexanchor.formats.corpora.reading import Reading, parts_of

_REFERENCE = re.compile(r"&(?:amp;)?(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z][a-zA-Z0-9]{1,30};)")
# The eBible corpus's line for a verse that is merged into the one above.
_MERGED_VERSE = re.compile(r"<range>(?<![^\n]<range>)[ \t]*(?![^\n])")


def read(reading: Reading) -> Iterator[str]:
    """Yield everything."""
    return parts_of(reading)


def as_shown(block: str) -> str:
    """Return text with the characters that HTML's references stand for, and without placeholders for verses."""
    if "<" in block:
        block = _MERGED_VERSE.sub("", block)
    return _REFERENCE.sub(_character, block) if "&" in block else block


def _character(reference: re.Match[str]) -> str:
    # `unescape` would also take the start of an unknown name, as "&not" of "&notes;".
    name = reference[1]
    return html.unescape(f"&{name}") if name[0] == "#" or name in html5 else reference[0].replace("&amp;", "&")
