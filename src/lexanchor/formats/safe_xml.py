"""Reading XML as a stream, with nothing fetched and nothing expanded.

libxml2 adds its own limits: elements 256 deep, and 10 MB in one stretch of text.
"""

import html
from collections.abc import Iterator
from typing import Any, BinaryIO

from lxml import etree

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike

# So much may be read, and so held as a tree, before a wanted element ends.
MAX_ELEMENT_BYTES = 1 << 26


def elements(stream: BinaryIO, path: PathLike, *tags: str) -> Iterator[Any]:
    """Yield each element with one of the tags, in any namespace, and then free it. No DTD or entity is fetched."""
    parser = etree.XMLPullParser(
        tag=[f"{{*}}{tag}" for tag in tags],
        resolve_entities=False,
        no_network=True,
        load_dtd=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        block = stream.read(1 << 16).lstrip(b" \t\r\n")
        held = 0
        while block:
            if (held := held + len(block)) > MAX_ELEMENT_BYTES:
                raise InputError(
                    f"{path} goes past the limit of {MAX_ELEMENT_BYTES >> 20} MB for one <{tags[0]}>. "
                    "Check that it is the right file, or split it."
                )
            parser.feed(block)
            for _, element in parser.read_events():
                held = 0
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]
            block = stream.read(1 << 16)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path} is not well-formed XML: {error.msg}. Mend that, or export the file again.") from error


def text_of(element: Any, skipped: frozenset[str] = frozenset()) -> str:
    """Return an element's text, without that of the `skipped` tags. A declared entity stands for a space."""
    parts = [element.text or ""]
    for child in element:
        if child.tag is etree.Entity:
            parts.append(html.unescape(child.text).replace(child.text, " "))
        else:
            parts.append(" " if etree.QName(child).localname in skipped else text_of(child, skipped))
        parts.append(child.tail or "")
    return "".join(parts)
