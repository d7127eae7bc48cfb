"""Reading labelled sentence pairs: MultiNLI, XNLI and three-column files."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import TextIO, TypeAlias

import orjson

from lexanchor.core.errors import InputError, warn
from lexanchor.core.languages import standard_code
from lexanchor.core.types import PathLike
from lexanchor.formats.streams import as_text, open_bytes, peek

LABELS = ("entailment", "neutral", "contradiction")
# XNLI's machine-translated training sets say "contradictory".
_LABEL_IDS = {**{name: number for number, name in enumerate(LABELS)}, "contradictory": 2}
_NO_AGREEMENT = "-"
_NAMES = {
    "premise": ("sentence1", "premise"),
    "hypothesis": ("sentence2", "hypothesis", "hypo"),
    "label": ("gold_label", "label"),
}
_FORMATS = "Give MultiNLI or XNLI as published, or lines of premise, hypothesis and label with tabs between."

# Line number, premise, hypothesis, label, and language or "".
_Row: TypeAlias = tuple[int, str, str, str, str]
_Lines: TypeAlias = Iterable[tuple[int, str]]


@dataclass(frozen=True)
class NliPairs:
    """Sentence pairs, and their labels as places in `LABELS`.

    `skipped` counts pairs on whose label the annotators did not agree. `language` is the file's own word, if any.
    """

    premises: list[str]
    hypotheses: list[str]
    labels: list[int]
    skipped: int = 0
    language: str | None = None


def read_nli(path: PathLike, language: str | None = None, encoding: str = "utf-8") -> NliPairs:
    """Read JSON Lines or tab-separated pairs, told apart by content. `language` picks rows where they name theirs."""
    wanted = _code(language or "")
    premises, hypotheses, labels, skipped, languages = [], [], [], 0, set()
    with _open_unzipped(path, encoding) as text:
        for line, premise, hypothesis, label, row_language in _rows(text, path):
            languages.add(code := _code(row_language))
            if wanted and code and code != wanted:
                continue
            if label == _NO_AGREEMENT:
                skipped += 1
            elif label.lower() in _LABEL_IDS:
                premises.append(premise)
                hypotheses.append(hypothesis)
                labels.append(_LABEL_IDS[label.lower()])
            else:
                raise InputError(
                    f"{path}, line {line}: {label[:40]!r} is not a label. Use {', '.join(LABELS)}, or - to skip a pair."
                )
    named = sorted(languages - {""})
    if named and (wanted not in named if wanted else len(named) > 1):
        cause = f"has no pairs in the language {wanted!r}" if wanted else "holds several languages"
        raise InputError(f"{path} {cause}. Choose one with --lang: {', '.join(named)}.")
    if not labels:
        raise InputError(f"{path} holds no labelled pairs. {_FORMATS}")
    if empty := sum(not all(pair) for pair in zip(premises, hypotheses, strict=True)):
        warn(f"{path}: {empty:,} of {len(labels):,} pairs have an empty sentence. They are kept; check the columns.")
    return NliPairs(premises, hypotheses, labels, skipped, (wanted or named[0]) if named else None)


@contextmanager
def _open_unzipped(path: PathLike, encoding: str) -> Iterator[TextIO]:
    with open_bytes(path) as stream:
        # Both data sets are published as zip archives.
        if peek(stream, 4) == b"PK\x03\x04":
            raise InputError(f"{path} is a zip archive. Unpack it, and give a .jsonl, .txt or .tsv file from inside.")
        with as_text(stream, path, encoding) as text:
            yield text


def _code(language: str) -> str:
    return standard_code(language) or re.split(r"[-_]", language.strip().lower())[0]


def _rows(text: Iterable[str], path: PathLike) -> Iterator[_Row]:
    lines = ((number, line) for number, line in enumerate(text, 1) if line.strip())
    if (first := next(lines, None)) is None:
        return
    if re.match(r'\s*\{\s*"', first[1]):
        yield from _json_rows(chain([first], lines), path)
        return
    # Labels and headings have no quotation marks of their own.
    quoted = all(re.fullmatch('".*"', cell) for cell in _cells(first[1]))
    split = _quoted_cells if quoted else _cells
    header = [cell.lower() for cell in split(first[1])]
    if all(set(names) & set(header) for names in _NAMES.values()):
        yield from _tabbed_rows(lines, split, header, path)
    else:
        yield from _tabbed_rows(chain([first], lines), split, list(_NAMES), path)


def _cells(line: str) -> list[str]:
    # The published files have no quoting, and many sentences start with a quotation mark that never closes.
    return [cell.strip() for cell in line.rstrip().split("\t")]


def _quoted_cells(line: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line.rstrip()], delimiter="\t"))]


def _tabbed_rows(
    lines: _Lines, split: Callable[[str], list[str]], header: Sequence[str], path: PathLike
) -> Iterator[_Row]:
    columns = [next(header.index(name) for name in names if name in header) for names in _NAMES.values()]
    columns += [header.index("language")] if "language" in header else []
    for number, line in lines:
        cells = split(line)
        # MultiNLI's training rows leave their last columns empty.
        if not max(columns) < len(cells) <= len(header):
            raise InputError(f"{path}, line {number}: expected {len(header)} columns, found {len(cells)}. {_FORMATS}")
        premise, hypothesis, label, *language = (cells[column] for column in columns)
        yield number, premise, hypothesis, label, "".join(language)


def _json_rows(lines: _Lines, path: PathLike) -> Iterator[_Row]:
    for number, line in lines:
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError:
            record = None
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {number} is not a whole JSON object. Mend it, or download the file again.")
        values = []
        for names in _NAMES.values():
            value = next((record[name] for name in names if name in record), None)
            if not isinstance(value, str):
                raise InputError(f"{path}, line {number} has no text under {' or '.join(names)}. {_FORMATS}")
            values.append(value.strip())
        yield number, values[0], values[1], values[2], str(record.get("language") or "")
