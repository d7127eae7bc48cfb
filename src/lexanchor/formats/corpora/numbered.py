"""Sentences after a number: the Leipzig corpora, numbered verses, and Tatoeba's exports."""

import re
from collections.abc import Iterator
from functools import cache

from lexanchor.core.errors import InputError
from lexanchor.core.languages import language_keys, standard_code
from lexanchor.formats.corpora.reading import Reading, first_lines, lines_of

_NUMBERED = re.compile(r"(?:[1-4A-Z][A-Za-z]{2}[ .])?[0-9][0-9:.]*\t([^\t]*)\t*")
_HEADER = re.compile(r"(?i)(?:\w*_)?(?:id|no|nr|number|index)?\t(?:sentence|text)s?\t*")
_TATOEBA = re.compile(r"[0-9]+\t([a-z]{3,4}|\\N|)\t([^\t]+)(?:\t[^\t]*\t(?:[0-9: -]+|\\N)\t[^\t]*|\t[0-9: -]+)?")
_TATOEBA_PAIR = re.compile(r"[0-9]+\t[^\t]+\t[0-9]+\t[^\t]+")


def is_numbered(opening: str) -> bool:
    """Say whether every line is a number, a tab and text."""
    lines = first_lines(opening)
    lines = lines[bool(lines and _HEADER.fullmatch(lines[0])) :]
    return bool(lines) and all(map(_NUMBERED.fullmatch, lines))


def is_tatoeba(opening: str) -> bool:
    """Say whether every line is a number, a language's code and a sentence."""
    rows = list(map(_TATOEBA.fullmatch, first_lines(opening)))
    return all(rows) and any(row and row[1].isalpha() for row in rows)


def is_tatoeba_pairs(opening: str) -> bool:
    """Say whether every line is two sentences, each after its number."""
    return set(map(bool, map(_TATOEBA_PAIR.fullmatch, first_lines(opening)))) == {True}


def read_numbered(reading: Reading) -> Iterator[str]:
    """Yield the sentences."""
    for number, line in lines_of(reading):
        if row := _NUMBERED.fullmatch(line):
            yield row[1] + "\n"
        elif line and not _HEADER.fullmatch(line):
            raise _malformed(reading, number, "a number, a tab and a sentence")


def read_tatoeba(reading: Reading) -> Iterator[str]:
    """Yield the sentences of the language. Without its code, the export must hold only one."""
    chosen = standard_code(reading.language)
    wanted = cache(lambda code: not chosen or chosen in language_keys(code) or code in language_keys(chosen))
    codes: dict[str, None] = {}
    for number, line in lines_of(reading):
        if not line:
            continue
        if not (row := _TATOEBA.fullmatch(line)):
            raise _malformed(reading, number, "Tatoeba's number, language code and sentence")
        if row[1].isalpha():
            codes[row[1]] = None
            if wanted(row[1]):
                yield row[2] + "\n"
        if len(codes) > 1 and not chosen:
            break
    if not any(map(wanted, codes)) or (len(codes) > 1 and not chosen):
        raise InputError(
            f"{reading.name} is a Tatoeba export with sentences in {', '.join(list(codes)[:10])}. "
            "Name one of its languages with --lang, --src-lang or --tgt-lang."
        )


def _malformed(reading: Reading, number: int, expected: str) -> InputError:
    return InputError(
        f"{reading.name}, line {number}: expected {expected}, as on the lines before. "
        "Mend the line, or check that the file is complete."
    )
