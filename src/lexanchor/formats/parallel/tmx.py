"""Translation memories in TMX."""

from collections.abc import Iterator
from typing import BinaryIO

from lexanchor.formats.parallel.markup import without_markup
from lexanchor.formats.parallel.pairs import Pair, Reading
from lexanchor.formats.parallel.sides import Unit, Version, choose_sides, distance
from lexanchor.formats.safe_xml import elements, text_of

OPENING = rb"<(!DOCTYPE\s+)?tmx\b"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# These hold the formatting codes of the translated document.
_CODES = frozenset(("bpt", "ept", "it", "ph", "ut"))


def read(stream: BinaryIO, reading: Reading) -> Iterator[Pair]:
    """Yield the translation units."""
    return choose_sides(units(stream, reading), reading)


def units(stream: BinaryIO, reading: Reading) -> Iterator[Unit]:
    """Yield each unit's text in all its languages."""
    original = None
    for element in elements(stream, reading.path, "header", "tu"):
        if element.tag.endswith("header"):
            original = None if element.get("srclang") == "*all*" else element.get("srclang")
            continue
        texts: dict[Version, str] = {}
        for variant in element.iterchildren("{*}tuv"):
            tag = (variant.get(_LANGUAGE) or variant.get("lang") or "").lower()
            original = original or tag
            for segment in variant.iterchildren("{*}seg"):
                texts.setdefault(Version(tag, tag or None), without_markup(text_of(segment, _CODES)))
        yield element.sourceline, dict(sorted(texts.items(), key=lambda item: not distance(original, item[0].language)))
