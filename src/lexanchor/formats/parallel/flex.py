"""Interlinear texts from FieldWorks Language Explorer: each phrase and its free translation."""

from collections.abc import Iterator
from typing import Any, BinaryIO

from lexanchor.formats.parallel.pairs import Pair, Reading
from lexanchor.formats.parallel.sides import Unit, Version, choose_sides
from lexanchor.formats.safe_xml import elements, text_of

OPENING = rb"<interlinear-text\b"


def read(stream: BinaryIO, reading: Reading) -> Iterator[Pair]:
    """Yield the phrases that have a free translation."""
    return choose_sides(units(stream, reading), reading)


def units(stream: BinaryIO, reading: Reading) -> Iterator[Unit]:
    """Yield each phrase's text in all its languages."""
    return map(_unit, elements(stream, reading.path, "phrase"))


def _unit(phrase: Any) -> Unit:
    # FLEx may write a phrase's text only word by word.
    words = _by_language(phrase, "words/word/item[@type='txt' or @type='punct']")
    baseline = words | _by_language(phrase, "item[@type='txt']")
    return phrase.sourceline, baseline | _by_language(phrase, "item[@type='gls']") | baseline


def _by_language(phrase: Any, items: str) -> dict[Version, str]:
    words: dict[str, list[str]] = {}
    for item in phrase.xpath(items):
        words.setdefault(item.get("lang", ""), []).append(text_of(item))
    return {Version(tag, tag or None): " ".join(parts) for tag, parts in words.items()}
