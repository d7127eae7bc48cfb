"""CC-CEDICT and its kin, whose lines are: traditional simplified [reading] /gloss/gloss/."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError
from lexanchor.formats.dictionaries.reading import Reading
from lexanchor.formats.dictionaries.senses import Field, Sense, dictionary_of
from lexanchor.formats.dictionaries.words import definition_words
from lexanchor.formats.tables.delimited import table_text

_ENTRY = re.compile(r"(\S+) (\S+) \[+[^\]]*\]+ (?:\{[^}]*\} )?/(.*)/\s*")
_OPENING = re.compile(rb"(?:#[^\r\n]*+|\s)*+\S+ \S+ \[[^\]\n]*\]+ [/{]")
# Glosses that point to another entry, name a classifier or give another reading.
_POINTER = re.compile(r"\[|^CL:|^surname ")
_HEADWORD, _GLOSS = Field("headword", "zh", True), Field("gloss", usually="en")


def recognises(start: bytes) -> bool:
    """Whether the first line that is no comment is such an entry."""
    return _OPENING.match(start) is not None


def read(stream: BinaryIO, reading: Reading) -> Dictionary:
    """Pair both spellings of each headword with its short glosses."""
    return dictionary_of(_senses(table_text(stream, reading.path, reading.encoding), reading), reading, "CC-CEDICT")


def _senses(text: str, reading: Reading) -> Iterator[Sense]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            if not (entry := _ENTRY.fullmatch(line)):
                raise InputError(
                    f"{reading.path}, line {number}: this is not a whole CC-CEDICT entry. Mend or delete it."
                )
            glosses = (gloss for gloss in entry[3].split("/") if not _POINTER.search(gloss))
            # Every verb is glossed with "to".
            words = [word.removeprefix("to ") for gloss in glosses for word in definition_words(gloss)]
            yield Sense(number, {_HEADWORD: [entry[1], entry[2]], _GLOSS: words})
