"""The prose in wiki markup.

Time and memory follow a page's length, however its brackets are nested or left open. mwparserfromhell's do not: it
recurses, and reads the rest of the page again for each bracket that is never closed.
"""

import html
import re
from collections import defaultdict
from collections.abc import Collection, Iterator

# Every wiki understands these beside its own names, which the dump lists.
CANONICAL_NAMESPACES = ("file", "image", "media", "category")

# MediaWiki does not look for markup inside comments and these elements. Only <nowiki> holds prose.
_SEALED = re.compile(
    r"<!--|<(nowiki|ref|references|math|chem|ce|hiero|score|pre|source|syntaxhighlight|gallery|imagemap|graph|timeline"
    r"|mapframe|inputbox|categorytree|templatedata)(?:\s[^<>]*+)?(?<!/)>",
    re.IGNORECASE,
)
_MARKUP_CHARACTER = re.compile(r"[][{}<|!=*':]")
# A group's name is the kind of bracket, with an underscore before it for the closing one.
_BRACKET = re.compile(
    r"(?=[][{}<\n])(?:(?P<argument>\{\{\{[^{}]*+\}\}\})|(?P<template>\{\{)|(?P<_template>\}\})"
    r"|(?P<link>\[\[[^][{}<>|\n]{0,255}+\|?)|(?P<_link>\]\])"
    r"|(?P<table>\n[ :]*+\{\||<table\b[^<>]*+>)|(?P<_table>\n *+\|\}(?!\})|</table>))",
    re.IGNORECASE,
)
_MEDIA = re.compile(r"[^:]+:.*\.(jpe?g|png|gif|svg|tiff?|og[gva]|web[mp])$", re.IGNORECASE)
_OTHER_LANGUAGE = re.compile(r"([a-z]{2,3}(-[a-z-]+)?|simple):")
_EXTERNAL_LINK = re.compile(r"\[(?:[a-z]{3,6}:)?//[^][{}\s]*+(?: ([^][\n]*+))?\]")
# What to replace once the brackets are gone, in order.
_INLINE = [
    (_EXTERNAL_LINK, r"\1"),
    (re.compile(r"(?:https?|ftp)://[^][<>\s]*[^][<>\s.,;:!?)]"), ""),
    # Headings, the marks of lists and rules, and the rows of a table that a template opens or closes.
    (re.compile(r"(?m)^(?:=.*=[ \t]*$|[*#:;]+|-{4,}| *+(?:\{\||[|!]).*)"), ""),
    (re.compile(r"(?i)</?(?:br|p|div|li|dt|dd|hr|blockquote)\b[^<>]*+>"), "\n"),
    (re.compile(r"</?[a-zA-Z]\w*+(?:\s[^<>=]*+=[^<>]*+|[\s/]*+)>"), ""),
    # The first of the Chinese variants.
    (re.compile(r"-\{(?:[^{}|]*+\|)?(?:\s*+zh[a-z-]*+\s*+:)?([^{};]*+)[^{}]*+\}-"), r"\1"),
    # Bold and italics, switches such as __TOC__, and the brackets that a removed template leaves empty.
    (re.compile(r"''+|__[A-Z]+__| ?[(（][ ,;，；]*+[)）]"), ""),
]
_ENTITY = re.compile(r"&#?\w{1,12};")


def prose(wikitext: str, namespaces: Collection[str] = CANONICAL_NAMESPACES) -> str:
    """Return what a reader sees, less templates, tables, references, headings, pictures and categories."""
    # An external link may end a picture's caption, where its bracket would be taken for the picture's.
    text = _without_brackets("\n" + _EXTERNAL_LINK.sub(r"\1", "".join(_unsealed(wikitext))), namespaces)
    for pattern, replacement in _INLINE:
        text = pattern.sub(replacement, text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def has_namespace(title: str, namespaces: Collection[str]) -> bool:
    """Return whether a page's title starts with one of the lower-cased `namespaces`."""
    prefix, colon, _ = title.partition(":")
    return bool(colon) and prefix.strip().lower() in namespaces


def _unsealed(text: str) -> Iterator[str]:
    """Yield the text round comments and sealed elements, and that of <nowiki> with its markup escaped."""
    at, never_closed = 0, set()
    while opening := _SEALED.search(text, at):
        yield text[at : opening.start()]
        name, at = (opening[1] or "").lower(), opening.end()
        if name in never_closed:
            continue
        if not (closing := re.compile(rf"(?i)</{name}\s*>" if name else "-->").search(text, at)):
            never_closed.add(name)
            continue
        if name == "nowiki":
            yield _MARKUP_CHARACTER.sub(lambda mark: f"&#{ord(mark[0])};", text[at : closing.start()])
        at = closing.end()
    yield text[at:]


def _without_brackets(text: str, namespaces: Collection[str]) -> str:
    """Remove templates and tables, and leave of each link what it shows. An unmatched bracket stays as text."""
    pieces: list[str] = []
    opened: dict[str, list[int]] = defaultdict(list)  # by kind, the places in `pieces` of the open brackets
    at = 0
    for bracket in _BRACKET.finditer(text):
        pieces.append(text[at : bracket.start()])
        kind, at = bracket.lastgroup or "", bracket.end()
        if kind == "argument":
            continue
        if not kind.startswith("_"):
            opened[kind].append(len(pieces))
        elif opened[kind[1:]]:
            start = opened[kind[1:]][-1]
            for places in opened.values():
                while places and places[-1] >= start:
                    places.pop()
            if kind == "_link" and (shown := _link_start(pieces[start], namespaces)) is not None:
                pieces[start] = shown
            else:
                del pieces[start:]
            continue
        pieces.append(bracket[0])
    return "".join(pieces) + text[at:]


def _link_start(opening: str, namespaces: Collection[str]) -> str | None:
    """Return what "[[title" or "[[title|" shows, or None for a picture, a category or another language's page."""
    title, pipe, _ = opening[2:].partition("|")
    name = title.strip()
    if has_namespace(name, namespaces) or _MEDIA.match(name) or (not pipe and _OTHER_LANGUAGE.match(name)):
        return None
    return "" if pipe else title.lstrip(":")
