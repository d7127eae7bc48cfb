"""The prose of the articles in a MediaWiki XML dump."""

import re
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

import mwparserfromhell
from mwparserfromhell.definitions import is_visible
from mwparserfromhell.nodes import ExternalLink, HTMLEntity, Node, Tag, Text, Wikilink
from mwparserfromhell.wikicode import Wikicode

from lexanchor.core.errors import InputError
from lexanchor.text.blocks import MAX_RECORD_CHARACTERS

# Every wiki understands these beside its own names, which the dump lists.
_CANONICAL_NAMESPACES = ("file", "image", "media", "category")
_NOT_PROSE = {"ref", "references", "table", "syntaxhighlight", "source", "pre", "chem", "ce", "hiero", "mapframe"}
_BREAKS = {"br", "p", "div", "li", "dt", "dd", "hr", "blockquote"}
_MEDIA = re.compile(r"[^:]+:.*\.(jpe?g|png|gif|svg|tiff?|og[gva]|web[mp])$", re.IGNORECASE)
_OTHER_LANGUAGE = re.compile(r"([a-z]{2,3}(-[a-z-]+)?|simple):")
_CHINESE_VARIANTS = re.compile(r"-\{(?:[^{}|]*+\|)?(?:\s*zh[a-z-]*\s*:)?([^{};]*+)[^{}]*+\}-")
# Bold and italics, switches such as __TOC__, and the brackets that a removed template leaves empty.
_LEFTOVERS = re.compile(r"''+|__[A-Z]+__| ?[(（][ ,;，；]*[)）]")
# The rows of a table that a template opens or closes, which no parser of one page can match up.
_TABLE_ROW = re.compile(r"^ *(\{\||[|!]).*", re.MULTILINE)


def dump_articles(parts: Iterable[str], path: Path) -> Iterator[str]:
    """Yield the prose of each article's last revision. Redirects and other namespaces yield an empty string."""
    namespaces = set(_CANONICAL_NAMESPACES)
    root = None
    wikitext = ""
    for event, element in _events(parts, path):
        name = element.tag.rpartition("}")[2]
        if root is None:
            root = element
        elif event == "start":
            continue
        elif name == "namespace" and element.text:
            namespaces.add(element.text.lower())
        elif name == "revision":
            wikitext = element.findtext("{*}text") or ""
            element.clear()
        elif name == "page":
            yield prose(wikitext, namespaces) + "\n" if _is_article(element, wikitext, namespaces) else ""
            wikitext = ""
            root.clear()


def prose(wikitext: str, namespaces: Collection[str] = _CANONICAL_NAMESPACES) -> str:
    """Return what a reader sees, less templates, tables, references, headings, pictures and categories."""
    # Unbalanced bold and italics are common, and would make the parser give up on the markup round them.
    text = _shown(mwparserfromhell.parse(wikitext, skip_style_tags=True), namespaces)
    return _LEFTOVERS.sub("", _TABLE_ROW.sub("", _CHINESE_VARIANTS.sub(r"\1", text)))


def _events(parts: Iterable[str], path: Path) -> Iterator[tuple[str, Element]]:
    parser: XMLPullParser[Element] = XMLPullParser(["start", "end"])
    page_characters = 0
    try:
        for part in parts:
            page_characters = 0 if "</revision>" in part else page_characters + len(part)
            if page_characters > MAX_RECORD_CHARACTERS:
                raise InputError(
                    f"{path} has a page longer than {MAX_RECORD_CHARACTERS:,} characters. Download the dump again."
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
    return number == "0" if number else not _has_namespace(page.findtext("{*}title", ""), namespaces)


def _has_namespace(title: str, namespaces: Collection[str]) -> bool:
    prefix, colon, _ = title.partition(":")
    return bool(colon) and prefix.strip().lower() in namespaces


def _shown(code: Wikicode | None, namespaces: Collection[str]) -> str:
    return "".join(_node_text(node, namespaces) for node in code.nodes) if code else ""


def _node_text(node: Node, namespaces: Collection[str]) -> str:
    if isinstance(node, Text):
        return node.value
    if isinstance(node, HTMLEntity):
        return node.normalize()
    if isinstance(node, Wikilink):
        title = str(node.title).strip()
        if _has_namespace(title, namespaces) or _MEDIA.match(title) or (not node.text and _OTHER_LANGUAGE.match(title)):
            return ""
        return _shown(node.text or node.title, namespaces).lstrip(":")
    if isinstance(node, ExternalLink):
        return _shown(node.title, namespaces)
    if isinstance(node, Tag):
        name = str(node.tag).strip().lower()
        if name in _NOT_PROSE or not is_visible(name):
            return ""
        edge = "\n" if name in _BREAKS else ""
        return edge + _shown(node.contents, namespaces) + edge
    return ""
