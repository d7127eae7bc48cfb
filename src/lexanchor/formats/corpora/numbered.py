"""Sentences after a number: the Leipzig corpora, numbered verses, and Tatoeba's exports."""

import re
from collections.abc import Iterator
from functools import cache

from lexanchor.core.errors import InputError
from lexanchor.core.languages import language_keys, standard_code
from lexanchor.formats.corpora.reading import Reading, first_lines, lines_of

_NUMBER = re.compile(r" *(?:[1-4A-Z][A-Za-z]{2}[ .])?[0-9][0-9:.]* *\t")
_NUMBERED = re.compile(rf"{_NUMBER.pattern}[^\t]*\t*")
_HEADER = re.compile(r"(?i)(?:\w*_)?(?:id|no|nr|number|index)?\t(?:sentence|text)s?\t*")
# The further columns are an author and two dates, or one date. A spreadsheet may have saved the file with quotes.
_TATOEBA = re.compile(
    r'"?[0-9]+"? *\t *"?([a-z]{3,4}|\\N|)"? *\t([^\t]+)(?:\t[^\t]*\t(?:[0-9: -]+|\\N)\t[^\t]*|\t[0-9: -]+)?\t*'
)
_TATOEBA_AS_CSV = re.compile(r'"?[0-9]+"?([,;])"?[a-z]{3}"?\1.+')
_TATOEBA_PAIR = re.compile(r"[0-9]+\t[^\t]+\t[0-9]+\t[^\t]+|[^\t]+\t[^\t]+\tCC[^\t]*tatoeba\.org[^\t]*")


def is_numbered(opening: str) -> bool:
    """Say whether nearly all lines are a number, a tab and text."""
    lines = first_lines(opening)
    lines = lines[bool(lines and _HEADER.fullmatch(lines[0])) :]
    return _share(_NUMBERED, lines) >= 0.9


def is_tatoeba(opening: str) -> bool:
    """Say whether most lines are a number, a language's code and a sentence."""
    lines = [line.strip(" ") for line in first_lines(opening)]
    return _share(_TATOEBA, [line for line in lines if not line.startswith("#")]) > 0.5


def is_tatoeba_as_csv(opening: str) -> bool:
    """Say whether most lines are those of a Tatoeba export, with commas or semicolons for its tabs."""
    return _share(_TATOEBA_AS_CSV, first_lines(opening)) > 0.5


def is_tatoeba_pairs(opening: str) -> bool:
    """Say whether every line is two sentences, each after its number or both before their attribution."""
    return _share(_TATOEBA_PAIR, first_lines(opening)) == 1


def read_numbered(reading: Reading) -> Iterator[str]:
    """Yield the sentences. A line with no number, such as a heading among numbered paragraphs, is text too."""
    cut_short = 0
    for number, line in lines_of(reading):
        if line and not _HEADER.fullmatch(line):
            cut_short = number * line.isdecimal()
            yield line[found.end() if (found := _NUMBER.match(line)) else 0 :] + "\n"
    if cut_short:
        raise _malformed(reading, cut_short, "a number, a tab and a sentence")


def read_tatoeba(reading: Reading) -> Iterator[str]:
    """Yield the sentences of the language. Without its code, the export must hold only one."""
    chosen = standard_code(reading.language)
    wanted = cache(lambda code: not chosen or chosen in language_keys(code) or code in language_keys(chosen))
    codes: dict[str, None] = {}
    for number, line in lines_of(reading):
        if not line or line.startswith("#"):
            continue
        if not (row := _TATOEBA.fullmatch(line)):
            raise _malformed(reading, number, "Tatoeba's number, language code and sentence")
        if row[1].isalpha():
            codes[row[1]] = None
            if wanted(row[1]):
                yield (row[2].strip(" ")[1:-1].replace('""', '"') if line[0] == '"' else row[2]) + "\n"
        if len(codes) > 1 and not chosen:
            break
    if not any(map(wanted, codes)) or (len(codes) > 1 and not chosen):
        raise InputError(
            f"{reading.name} is a Tatoeba export with sentences in {', '.join(list(codes)[:10])}. "
            "Name one of its languages with --lang, --src-lang or --tgt-lang."
        )


def _share(pattern: re.Pattern[str], lines: list[str]) -> float:
    return sum(bool(pattern.fullmatch(line)) for line in lines) / max(1, len(lines))


def _malformed(reading: Reading, number: int, expected: str) -> InputError:
    return InputError(
        f"{reading.name}, line {number}: expected {expected}, as on the other lines. "
        "Mend or delete the line, or check that the file is complete."
    )
