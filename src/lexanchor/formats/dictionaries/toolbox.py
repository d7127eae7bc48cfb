"""Toolbox lexicons with the markers of the Multi-Dictionary Formatter (MDF)."""

import re
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.dictionaries import articles
from lexanchor.formats.dictionaries.articles import PRODUCER, STATUSES, Article, Line
from lexanchor.formats.dictionaries.lexicons import Lexicon
from lexanchor.formats.dictionaries.reading import Reading
from lexanchor.formats.dictionaries.senses import Field, Sense, dictionary_of
from lexanchor.formats.dictionaries.words import definition_words, gloss_words, term_words
from lexanchor.formats.outputs import new_file
from lexanchor.formats.tables.delimited import table_text

_OPENING = re.compile(rb"\s*\\(?:_sh|lx)\s|.*[\r\n]\\lx [^\t\r\n]*\s+\\\w+ ", re.DOTALL)
_MARKER = re.compile(r"^\\(\S*)", re.MULTILINE)
# Character styles, as in |fv{word} and fv:word.
_STYLE = re.compile(r"\|\w+\{([^{}]*)\}|\b(?:f[venrsbi]|u[cbil]|sc):")
# A marker's second letter names English, the national language or the regional one.
_LANGUAGES = "enr"
_HEADWORD = Field("\\lx", is_headword=True)
_GLOSSES = {letter: Field(f"\\g{letter}", usually="en" if letter == "e" else None) for letter in _LANGUAGES}


class _Value(NamedTuple):
    line: int
    marker: str
    text: str


def recognises(start: bytes) -> bool:
    """Whether a file begins like a Toolbox database."""
    return _OPENING.match(start) is not None


def read(stream: BinaryIO, reading: Reading) -> Dictionary:
    """Pair each headword and subentry with the glosses of its senses, or else with their short definitions."""
    preamble, *records = _divided(
        _values(table_text(stream, reading.path, reading.encoding), reading.path), ("lx", "se")
    )
    if not records:
        raise InputError(f"{reading.path} is a Toolbox file with no \\lx records. Give a lexicon with MDF's markers.")
    head, glosses = _HEADWORD, _GLOSSES
    if len(tags := _first(preamble, "zlanguages").split()) == 2:
        letter = _letter(tags[1])
        head, glosses = head._replace(language=tags[0]), glosses | {letter: Field(f"\\g{letter}", tags[1])}
    senses = (sense for record in records for sense in _senses(record, head, glosses))
    return dictionary_of(senses, reading, "a Toolbox lexicon")


def _values(text: str, path: PathLike) -> Iterator[_Value]:
    """Yield the fields. One goes on until the next line that starts with a backslash."""
    before, *parts = _MARKER.split(text)
    line = 1 + before.count("\n")
    for marker, value in zip(parts[::2], parts[1::2], strict=True):
        if not marker:
            raise InputError(f"{path}, line {line}: a backslash has no Toolbox marker after it. Mend or delete it.")
        yield _Value(line, marker, " ".join(value.split()))
        line += value.count("\n")


def _divided(values: Iterable[_Value], starts: tuple[str, ...]) -> list[list[_Value]]:
    """Return the fields before the first of the `starts`, and then those from each of them."""
    parts: list[list[_Value]] = [[]]
    for value in values:
        if value.marker in starts:
            parts.append([])
        parts[-1].append(value)
    return parts


def _first(values: list[_Value], marker: str) -> str:
    return next((value.text for value in values if value.marker == marker), "")


def _lines(values: list[_Value]) -> list[Line]:
    return [(value.marker[1:], value.text) for value in values if value.marker.startswith("z")]


def _unstyled(text: str) -> str:
    return _STYLE.sub(r"\1", text)


def _senses(record: list[_Value], head: Field, glosses: dict[str, Field]) -> Iterator[Sense]:
    opening, *numbered = _divided(record, ("sn",))
    is_ours = head.language is not None
    headword = _first(record, "lc") or record[0].text
    if not is_ours and (headword.startswith(("-", "=")) or headword.endswith(("-", "="))):  # an affix or a clitic
        return
    heads = {head: term_words(headword if is_ours else _unstyled(headword))}
    for values in filter(None, (opening, *numbered)):
        is_proposal = _first(values, "so") == PRODUCER
        words: dict[Field, list[str]] = {}
        defined: dict[Field, list[str]] = {}
        for _, marker, text in values:
            if text and marker[0] in "gd" and (field := glosses.get(marker[1:]) or _tagged(marker[1:])):
                found, split = (words, gloss_words) if marker[0] == "g" else (defined, definition_words)
                found.setdefault(field, []).extend(term_words(text) if is_proposal else split(_unstyled(text)))
        if is_proposal:
            notes = articles.notes_in(_first(values, "nt"), _lines(values))
            yield Sense(values[0].line, heads | words, {}, articles.mark_of(_first(values, "st")), notes)
        elif words or defined:
            yield Sense(values[0].line, heads | words, defined)
    for other in (field for field in glosses.values() if field.language):
        yield from articles.carried_senses(record[0].line, heads, other, _first(opening, "nt"), _lines(opening))


def _tagged(ending: str) -> Field | None:
    """FieldWorks puts a language's code after the marker, as in g_Eng."""
    return Field(f"\\g{ending}", ending[1:].lower()) if re.fullmatch(r"_[A-Za-z]{2,3}(-[\w-]+)?", ending) else None


def _letter(tag: str) -> str:
    return "e" if tag.split("-")[0].lower() in ("en", "eng", "qaa") else "n"


def write(lexicon: Lexicon, path: PathLike, overwrite: bool) -> None:
    """Write a record for each headword, with a numbered sense for each translation."""
    tags = articles.language_tags(lexicon)
    with new_file(path, overwrite) as draft, draft.open("w", encoding="utf-8", newline="\r\n") as file:
        file.write(f"\\_sh v3.0  400  MDF 4.0\n\\zlanguages {' '.join(tags)}\n")
        for article in articles.articles(lexicon):
            file.write(
                "\n" + "".join(f"\\{marker} {text}\n" for marker, text in _fields(article, _letter(tags[1])) if text)
            )


def _fields(article: Article, letter: str) -> Iterator[Line]:
    """Yield markers and their text. MDF leaves the markers that start with z to its users."""
    yield "lx", article.headword
    yield "nt", article.note
    yield from ((f"z{label}", text) for label, text in (*article.facts.items(), *article.lines))
    for number, each in enumerate(article.translations, 1):
        yield from (("sn", str(number)), (f"g{letter}", each.word), ("xv", each.example))
        yield from ((f"x{letter}", each.example_translation), ("nt", each.note), ("so", PRODUCER))
        yield from (("st", STATUSES[each.mark]), ("zconfidence", each.confidence))
        yield from ((f"z{label}", text) for label, text in each.lines)
