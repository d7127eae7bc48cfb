"""What the dictionaries in XML share. lxml is loaded only when one is met, since look-ups import this package."""

import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from lexanchor.core.types import PathLike
from lexanchor.formats.outputs import new_file

LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_PROLOGUE = re.compile(rb"(?:\s|<\?.*?\?>|<!--.*?-->)*+<(?:!DOCTYPE\s+)?(?:\w+:)?([\w.]+)", re.DOTALL)


def root_name(start: bytes) -> str:
    """Return the name of the root element in lower case, or "" for a file that is not XML."""
    found = _PROLOGUE.match(start)
    return found[1].decode().lower() if found else ""


def entries(stream: BinaryIO, path: PathLike, *tags: str) -> Iterator[Any]:
    """Yield the elements with these tags, one at a time."""
    from lexanchor.formats.safe_xml import elements

    return elements(stream, path, *tags)


def text_at(element: Any, path: str = ".") -> str:
    """Return the text of the first element at an ElementPath, or ""."""
    from lexanchor.formats.safe_xml import text_of

    found = element.find(path)
    return "" if found is None else text_of(found)


def new_root(tag: str, namespace: str | None = None, **attributes: str) -> Any:
    """Start a document."""
    from lxml import etree

    return etree.Element(
        f"{{{namespace}}}{tag}" if namespace else tag, attributes, {None: namespace} if namespace else None
    )


def add(parent: Any, path: str, text: str | None = None, /, **attributes: str) -> Any:
    """Append the nested elements "a/b/c" in the parent's namespace, and give the last its text and attributes."""
    namespace = parent.tag[: parent.tag.find("}") + 1]
    for tag in path.split("/"):
        parent.append(child := parent.makeelement(namespace + tag))
        parent = child
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def write_xml(root: Any, path: PathLike, overwrite: bool) -> None:
    """Write a document as UTF-8."""
    with new_file(path, overwrite) as draft, draft.open("wb") as file:
        root.getroottree().write(file, encoding="UTF-8", xml_declaration=True, pretty_print=True)
