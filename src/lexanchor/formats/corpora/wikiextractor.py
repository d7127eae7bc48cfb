"""WikiExtractor's output in `<doc>` elements."""

import html
import re
from collections.abc import Iterator

from lexanchor.formats.corpora.reading import Reading, lines_of

OPENING = re.compile(r"<doc(\s[^<>=]*=.*)?>\s*$", re.MULTILINE)
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]{0,500}>")


def read(reading: Reading) -> Iterator[str]:
    """Yield the documents' lines, less their titles."""
    opening_tag = ""
    for _, line in lines_of(reading):
        if OPENING.match(line):
            opening_tag = line
        elif line:
            if f'title="{line}"' not in opening_tag:
                yield without_html(line) + "\n"
            opening_tag = ""


def without_html(text: str) -> str:
    """Undo WikiExtractor's escapes, and remove the tags that it leaves behind."""
    return _TAG.sub(" ", html.unescape(text))
