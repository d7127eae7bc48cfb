"""The articles of a MediaWiki XML dump."""

import re
from collections.abc import Collection, Iterator
from itertools import chain
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from lexanchor.core.errors import InputError
from lexanchor.formats.corpora.wikitext import CANONICAL_NAMESPACES, has_namespace, prose

# A document type cannot stand before the root here, so a dump declares no entities.
OPENING = re.compile(r"(<\?xml[^>]*>\s*)?<mediawiki\b")
# Wikipedia allows a page two million bytes, which XML's escapes lengthen.
MAX_PAGE_CHARACTERS = 10_000_000
# A real dump is five deep.
MAX_DEPTH = 100


def read(parts: Iterator[str], path: Path) -> Iterator[str]:
    """Yield the prose of each article's last revision. Redirects and other namespaces yield an empty string."""
    namespaces = set(CANONICAL_NAMESPACES)
    parents: list[Element] = []
    wikitext = ""
    for event, element in _events(parts, path):
        if event == "start":
            parents.append(element)
            if len(parents) > MAX_DEPTH:
                raise InputError(f"{path} nests XML elements over {MAX_DEPTH} deep. Download the dump again.")
            continue
        parents.pop()
        name = element.tag.rpartition("}")[2]
        if name == "namespace" and element.text:
            namespaces.add(element.text.lower())
        elif name == "revision":
            wikitext = element.findtext("{*}text") or ""
            element.clear()
        elif name == "page":
            yield prose(wikitext, namespaces) + "\n" if _is_article(element, wikitext, namespaces) else ""
            wikitext = ""
            parents[0].clear()


def _events(parts: Iterator[str], path: Path) -> Iterator[tuple[str, Element]]:
    parser: XMLPullParser[Element] = XMLPullParser(["start", "end"])
    head = next(parts)
    page_characters = 0
    try:
        for part in chain([head[head.index("<") :]], parts):  # XML allows no space before its declaration.
            page_characters = 0 if "</revision>" in part else page_characters + len(part)
            if page_characters > MAX_PAGE_CHARACTERS:
                raise InputError(
                    f"{path} has a page longer than {MAX_PAGE_CHARACTERS:,} characters. Download the dump again."
                )
            parser.feed(part)
            yield from parser.read_events()  # type: ignore[misc]
        parser.close()
        yield from parser.read_events()  # type: ignore[misc]
    except ParseError as error:
        raise InputError(f"{path} is a damaged or incomplete Wikipedia dump ({error}). Download it again.") from error


def _is_article(page: Element, wikitext: str, namespaces: Collection[str]) -> bool:
    if page.find("{*}redirect") is not None or wikitext.lstrip()[:9].upper() == "#REDIRECT":
        return False
    number = page.findtext("{*}ns")
    # Dumps from before 2012 give the namespace only in the title.
    return number == "0" if number else not has_namespace(page.findtext("{*}title", ""), namespaces)
