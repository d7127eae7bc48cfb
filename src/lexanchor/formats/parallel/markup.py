"""XML, and the markup within a program's messages."""

import html
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from lxml import etree

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike

_TAG = r"</?[A-Za-z][\w:-]*(?:\s+[\w:-]+=[^<>]*)?\s*/?>"
_PRINTF = r"%(?:\d+\$|\(\w+\))?[-+#0]*(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:hh?|ll?|z)?[sdiufgxXc](?![a-z])|(?<!\w)%\d\b(?!\$)"
_PLACEHOLDER = r"[%$]?\{\{?[\w.:!]*\}\}?"
_MARKUP = re.compile(f"{_TAG}|{_PRINTF}|{_PLACEHOLDER}")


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
        while block:
            parser.feed(block)
            for _, element in parser.read_events():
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


def without_markup(message: str) -> str:
    """Blank out tags and placeholders such as <b>, %s and {name}, which are words of neither language."""
    return html.unescape(_MARKUP.sub(" ", message)) if re.search("[<%{&]", message) else message
