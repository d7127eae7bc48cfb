"""Reading dictionaries: MUSE-style lists, TSV, CSV and xlsx, and lexicons that have been reviewed."""

import os
import re
import unicodedata
from collections.abc import Sequence
from typing import TypeAlias, get_args

from lexanchor.core.checks import check_choice
from lexanchor.core.dictionary import Dictionary, merge_dictionaries
from lexanchor.core.errors import InputError, warn
from lexanchor.core.text_settings import Case
from lexanchor.core.types import PathLike
from lexanchor.core.verdicts import Verdicts
from lexanchor.formats.dictionaries.headers import Header
from lexanchor.formats.dictionaries.rows import pair_rows
from lexanchor.formats.tables.delimited import Row
from lexanchor.formats.tables.files import read_table

DictionaryLike: TypeAlias = Dictionary | PathLike | Sequence[Dictionary | PathLike] | None

ACCEPT, REJECT = "accept", "reject"
# "x" is missing on purpose: it is a tick to some people and a cross to others.
_MARKS = {
    **dict.fromkeys((ACCEPT, "accepted", "yes", "y", "ok", "1", "true", "✓", "✔", "✅", "☑"), ACCEPT),
    **dict.fromkeys((REJECT, "rejected", "no", "n", "0", "false", "✗", "✘", "❌"), REJECT),
}
_SPREADSHEET_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|DIV/0!|NUM!|ERROR!|N/A)|Err:\d{3}")
_DATE_OR_TIME = re.compile(r"\d{4}-\d\d-\d\d( [\d:.]+)?|\d\d:\d\d:\d\d")


def read_dictionary(path: PathLike, *, encoding: str = "utf-8", case: Case = "lower") -> Dictionary:
    """Read word pairs from a MUSE-style list, TSV, CSV or xlsx, compressed or not.

    A header, title rows and further columns are recognised. With a `review` column, the accepted rows become
    `pairs` and the rejected ones `rejected`. Words are read as NFC, and a repeated pair counts once.

    Args:
        path: The file.
        encoding: Of a text file.
        case: "lower" folds case; "keep" does not.

    Raises:
        InputError: The file is unreadable or empty, or a line has no single reading.
    """
    check_choice("case", case, get_args(Case))
    table = read_table(path, encoding=encoding)
    header, rows = pair_rows(table, path)
    if not rows:
        raise InputError(f"{path} holds no word pairs. Put a word and its translation on each line.")
    if header.review is None:
        header = header._replace(review=_column_of_marks(rows, header))
    marked = _marked_rows(rows, header, path)
    _warn_of_conversions([row for row, _ in marked], header, table.separator is None, path)
    verdicts: dict[tuple[str, str], tuple[str, int]] = {}
    for row, mark in marked:
        pair = (_word(row, header.source, "source", path), _word(row, header.target, "target", path))
        earlier, line = verdicts.setdefault(pair, (mark, row.line))
        if earlier != mark:
            raise InputError(
                f"{path}, line {row.line}: {pair[0]!r} and {pair[1]!r} are marked {mark} here "
                f"but {earlier} in line {line}. Clear one of the marks."
            )
    pairs, rejected = (
        [(_fold(source, case), _fold(target, case)) for (source, target), (mark, _) in verdicts.items() if mark == kind]
        for kind in (ACCEPT, REJECT)
    )
    return merge_dictionaries([Dictionary(pairs, rejected)])


def as_dictionary(value: DictionaryLike, encoding: str = "utf-8") -> Dictionary:
    """Merge a dictionary, a path, or several of them, keeping case. None gives an empty dictionary."""
    parts = [] if value is None else [value] if isinstance(value, Dictionary | str | os.PathLike) else list(value)
    for part in parts:
        if not isinstance(part, Dictionary | str | os.PathLike):
            raise InputError(f"{part!r} is neither a path nor a Dictionary. Give pairs as Dictionary(pairs).")
    return merge_dictionaries(
        part if isinstance(part, Dictionary) else read_dictionary(part, encoding=encoding, case="keep")
        for part in parts
    )


def read_guidance(value: DictionaryLike, keep: bool = False, encoding: str = "utf-8") -> tuple[Dictionary, Verdicts]:
    """Return what a user's dictionaries give a run: the pairs to start from, and the verdicts."""
    if keep and value is None:
        raise InputError("--keep-dictionary has nothing to keep. Give --dictionary too.")
    given = as_dictionary(value, encoding)
    return Dictionary(given.pairs), Verdicts(given.pairs if keep or given.rejected else [], given.rejected, keep)


def _cell(row: Row, column: int | None) -> str:
    return row.cells[column] if column is not None and column < len(row.cells) else ""


def _fold(word: str, case: Case) -> str:
    return unicodedata.normalize("NFC", word.lower()) if case == "lower" else word


def _word(row: Row, column: int, side: str, path: PathLike) -> str:
    word = _cell(row, column)
    if not word:
        raise InputError(
            f"{path}, line {row.line}: the {side} is empty. Fill it in, with the separator "
            "that the other lines have, or delete the line."
        )
    if "\n" in word or "\t" in word:
        raise InputError(
            f"{path}, line {row.line}: the {side} holds a tab or line break. Give each pair a row of its own, "
            "and close any open quotation mark."
        )
    return unicodedata.normalize("NFC", word)


def _mark(row: Row, header: Header, path: PathLike) -> str | None:
    text = _cell(row, header.review).strip()
    spelling = unicodedata.normalize("NFKC", text).lower().rstrip(".\ufe0f")
    if text and spelling not in _MARKS:
        raise InputError(
            f"{path}, line {row.line}: the review mark {text[:80]!r} is not clear. "
            f"Write {ACCEPT} or {REJECT}, or leave it empty."
        )
    return _MARKS.get(spelling)


def _column_of_marks(rows: list[Row], header: Header) -> int | None:
    """Find a review column that was renamed or lost its header, so that rejections are not read as pairs."""
    for column in range(max(header.source, header.target) + 1, max(len(row.cells) for row in rows)):
        marks = [mark for row in rows if (mark := _cell(row, column).lower())]
        if {ACCEPT, REJECT, "rejected"} & set(marks) and 2 * sum(mark in _MARKS for mark in marks) > len(marks):
            return column
    return None


def _marked_rows(rows: list[Row], header: Header, path: PathLike) -> list[tuple[Row, str]]:
    """Return the rows that count, each with its verdict."""
    marks = [_mark(row, header, path) for row in rows]
    if not any(marks):
        if header.review is not None and any(_cell(row, header.rank) not in ("", "1") for row in rows):
            warn(
                f"{path} has no mark in its review column, so every candidate is read as a translation, "
                "even those ranked below the first. Was the reviewed file saved?"
            )
        return [(row, ACCEPT) for row in rows]
    added = [row for row, mark in zip(rows, marks, strict=True) if not mark and not _cell(row, header.rank)]
    if added and header.rank is not None:
        warn(
            f"{path}: {len(added)} added row(s), first in line {added[0].line}, have no review mark "
            f"and are ignored. Mark them {ACCEPT} to use them."
        )
    return [(row, mark) for row, mark in zip(rows, marks, strict=True) if mark]


def _warn_of_conversions(rows: list[Row], header: Header, is_workbook: bool, path: PathLike) -> None:
    for row in rows:
        for word in (_cell(row, header.source), _cell(row, header.target)):
            if _SPREADSHEET_ERROR.fullmatch(word) or (is_workbook and _DATE_OR_TIME.fullmatch(word)):
                warn(
                    f"{path}, line {row.line}: a spreadsheet seems to have turned a word into {word!r}. "
                    "Format the column as text, and type such words again."
                )
                return
