"""The articles of a MediaWiki XML dump."""

import re
from collections.abc import Collection, Iterator
from functools import partial
from typing import Any

from lxml import etree

from lexanchor.core.errors import InputError
from lexanchor.formats.corpora.reading import Piece, Reading, parts_of
from lexanchor.formats.corpora.wikitext import CANONICAL_NAMESPACES, has_namespace, prose

# A document type cannot stand before the root here, so a dump declares no entities.
OPENING = re.compile(r"(<\?xml[^>]*>\s*)?<mediawiki\b")
# Wikipedia allows a page two million bytes, which XML's escapes lengthen.
MAX_PAGE_CHARACTERS = 10_000_000
# Pages are parsed in batches of this size, which need not share a process.
BATCH_CHARACTERS = 1 << 19

_PAGE_START, _PAGE_END = re.compile(r"<page[\s>]"), "</page>"
# Old dumps mark a redirect only by its keyword, which each language has its own of.
_REDIRECT = re.compile(r"\s*#(\w+)\s*:?\s*\[\[")


def read(reading: Reading) -> Iterator[Piece]:
    """Yield the prose of each article's last revision. Redirects and other namespaces are left out."""
    held, line = "", 1
    namespaces: frozenset[str] | None = None
    for part in parts_of(reading):
        held += part
        if namespaces is None and (first := _PAGE_START.search(held)):
            site = _parsed(f"{_from_root(held[: first.start()])}</mediawiki>".encode(), reading.name, line)
            namespaces = frozenset(
                (*CANONICAL_NAMESPACES, *((each.text or "").lower() for each in site.iter("{*}namespace")))
            ) - {""}
            line += held.count("\n", 0, first.start())
            held = held[first.start() :]
        if namespaces is not None and len(held) >= BATCH_CHARACTERS:
            pages, end, held = held.rpartition(_PAGE_END)
            if end:
                yield partial(
                    _articles, f"<mediawiki>{pages}{end}</mediawiki>".encode(), namespaces, reading.name, line
                )
                line += pages.count("\n")
            held = _without_old_revisions(held)
        if len(held) > MAX_PAGE_CHARACTERS:
            raise InputError(
                f"{reading.name}, line {line}: a page is longer than {MAX_PAGE_CHARACTERS:,} characters. "
                "Download the dump again."
            )
    rest = _from_root(held) if namespaces is None else "<mediawiki>" + held
    yield partial(_articles, rest.encode(), namespaces or (), reading.name, line)


def _from_root(opening: str) -> str:
    """Drop the declaration, whose encoding no longer holds, and keep its lines."""
    before, root, rest = opening.partition("<mediawiki")
    return "\n" * before.count("\n") + root + rest


def _without_old_revisions(page: str) -> str:
    """Shorten an unfinished page of a dump with history, keeping its lines."""
    first, last = page.find("<revision>"), page.rfind("<revision>")
    return page if first == last else page[:first] + "\n" * page.count("\n", first, last) + page[last:]


def _parsed(xml: bytes, name: str, first_line: int) -> Any:
    try:
        return etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{name} is a damaged or incomplete Wikipedia dump, at line {first_line + (error.lineno or 1) - 1}. "
            "Download it again."
        ) from error


def _articles(xml: bytes, namespaces: Collection[str], name: str, first_line: int) -> str:
    articles = []
    for page in _parsed(xml, name, first_line).iterchildren("{*}page"):
        revisions = page.findall("{*}revision")
        wikitext = revisions[-1].findtext("{*}text") or "" if revisions else ""
        if _is_article(page, wikitext, namespaces):
            articles.append(prose(wikitext, namespaces))
    return "\n".join(articles) + "\n"


def _is_article(page: Any, wikitext: str, namespaces: Collection[str]) -> bool:
    keyword = match[1] if (match := _REDIRECT.match(wikitext)) else "no"
    if page.find("{*}redirect") is not None or keyword == keyword.upper() or keyword.lower() == "redirect":
        return False
    number = page.findtext("{*}ns")
    # Dumps from before 2012 give the namespace only in the title.
    return number == "0" if number else not has_namespace(page.findtext("{*}title", ""), namespaces)
