"""Dictionaries in TEI, as FreeDict publishes them, and in TEI Lex-0."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from lexanchor.core.dictionary import Dictionary
from lexanchor.formats.dictionaries.reading import Reading
from lexanchor.formats.dictionaries.senses import Field, Sense, dictionary_of
from lexanchor.formats.dictionaries.words import cell_words, definition_words
from lexanchor.formats.dictionaries.xml_files import LANGUAGE, entries, root_name, text_at

_TRANSLATIONS = ("trans", "translation", "translationEquivalent")
# FreeDict names a file for its two languages, and often nowhere else.
_FREEDICT_NAME = re.compile(r"(?:freedict-)?([a-z]{3})-([a-z]{3})\.tei\b")


def recognises(start: bytes) -> bool:
    """Whether a file begins like TEI."""
    return root_name(start) in ("tei", "tei.2")


def read(stream: BinaryIO, reading: Reading) -> Dictionary:
    """Pair each spelling of a headword with its translations. Examples and inflected forms are left out."""
    named = _FREEDICT_NAME.match(Path(reading.path).name)
    source, target = named.groups() if named else (None, None)
    fields = Field(source or "headword", source, True), Field(target or "translation", target)
    return dictionary_of(_senses(stream, reading, *fields), reading, "a TEI document")


def _senses(stream: BinaryIO, reading: Reading, headword: Field, translation: Field) -> Iterator[Sense]:
    for entry in entries(stream, reading.path, "entry", "entryFree"):
        for part in (entry, *entry.iter("{*}re")):
            words: dict[Field, list[str]] = {}
            defined: dict[Field, list[str]] = {}
            for element, role in _parts(part):
                field = headword if role == "headword" else translation
                field = _in_own_language(field, element, part)
                found, split = (defined, definition_words) if role == "definition" else (words, cell_words)
                if text := " ".join(text_at(element).split()):
                    found.setdefault(field, []).extend(split(text))
            yield Sense(part.sourceline, words, defined)


def _parts(parent: Any, role: str = "headword") -> Iterator[tuple[Any, str]]:
    """Yield the elements that hold words, each as a "headword", a "translation" or a "definition"."""
    for child in parent.iterchildren("{*}*"):
        tag, kind = child.tag.rpartition("}")[2], child.get("type", "")
        if tag == "orth" or (tag in ("quote", "tr") and role == "translation"):
            yield child, role
        elif tag == "def" and role == "headword":
            yield child, "definition"
        elif tag == "trans" or (tag == "cit" and kind in _TRANSLATIONS):
            yield from _parts(child, "translation")
        elif tag in ("sense", "hom") or (tag == "form" and not kind.startswith("infl")):
            yield from _parts(child, role)


def _in_own_language(field: Field, element: Any, entry: Any) -> Field:
    """Return the field for the language that an element, its parent or its entry states."""
    from lexanchor.formats.parallel.sides import distance  # Its language data is kept off the path of a look-up.

    holders = [element, element.getparent()]
    # A translation's form stands within its `cit`, whereas the language of an entry is only that of its headword.
    holders += [entry] if field.is_headword else element.iterancestors("{*}cit")
    tag = next(filter(None, (each.get(LANGUAGE) for each in holders)), None)
    return field if not tag or distance(field.language, tag) else Field(tag, tag, field.is_headword)
