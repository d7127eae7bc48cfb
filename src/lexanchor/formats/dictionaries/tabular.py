"""Dictionaries and lexicons as tables: MUSE-style lists, TSV, CSV and xlsx."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from lexanchor.core.dictionary import Dictionary, Pair, merge_notes
from lexanchor.core.errors import InputError, warn
from lexanchor.core.types import PathLike
from lexanchor.formats.dictionaries.lexicons import ACCEPT, REJECT, Lexicon, Remark
from lexanchor.formats.dictionaries.marks import WARNING_COLUMN, Review, checked_score
from lexanchor.formats.dictionaries.rows import Columns, pair_columns
from lexanchor.formats.tables.cells import Table
from lexanchor.formats.tables.files import table_from, write_table

MAX_WORD_SIZE = 10_000
_SPREADSHEET_ERROR = r"#(?:NAME\?|VALUE!|REF!|DIV/0!|NUM!|ERROR!|N/A)|Err:\d{3}"
_DATE_OR_TIME = r"\d{4}-\d\d-\d\d(?: [\d:.]+)?|\d\d:\d\d:\d\d"


def read_pairs(stream: BinaryIO, path: PathLike, encoding: str) -> Dictionary:
    """Read a word list or a lexicon, keeping case."""
    table = table_from(stream, path, encoding)
    columns = pair_columns(table, path)
    if not columns.lines:
        raise InputError(f"{path} holds no word pairs. Put a word and its translation on each line.")
    review = Review(columns, path)
    for index, line in enumerate(columns.lines if table.comments else ()):
        if line in table.comments:
            review.notes[index]["cell comment"] = table.comments[line]
    indices = list(review.marks) or range(len(columns.lines))
    sides = [_words(columns, side, indices, path) for side in ("source", "target")]
    for words in sides:
        _check_not_converted(words, (columns.lines[index] for index in indices), table, bool(review.marks), path)
    if not review.is_word_list:
        _carry_added_rows(columns, review, path)
    notes = merge_notes(
        ((_composed(columns.sources[index]), _composed(columns.targets[index])), cells)
        for index, cells in sorted(review.notes.items())
    )
    if not review.marks:
        pairs = list(dict.fromkeys(zip(*sides, strict=True)))
        if any(rank != "1" for rank in _ranks(columns).values()) and not review.is_word_list:
            warn(
                f"{path} has no review mark, so every candidate is read as a pair, "
                "even those ranked below the first. Was the reviewed file saved?"
            )
        return Dictionary(pairs, guessed=frozenset(() if review.is_word_list else pairs), notes=notes)
    first: dict[Pair, int] = {}
    for index, pair in zip(indices, zip(*sides, strict=True), strict=True):
        earlier = first.setdefault(pair, index)
        if review.marks[earlier] != review.marks[index]:
            raise InputError(
                f"{path}, line {columns.lines[index]}: {pair[0]!r} and {pair[1]!r} are marked {review.marks[index]} "
                f"here but {review.marks[earlier]} in line {columns.lines[earlier]}. Clear one of the marks."
            )
    pairs, rejected = ([pair for pair in first if review.marks[first[pair]] == mark] for mark in (ACCEPT, REJECT))
    return Dictionary(pairs, rejected, {pair: pair for pair in first}, notes=notes)


def _composed(word: str) -> str:
    return unicodedata.normalize("NFC", word)


def _ranks(columns: Columns) -> dict[int, str]:
    return {} if columns.header.rank is None else columns.further.get(columns.header.rank, {})


def _carry_added_rows(columns: Columns, review: Review, path: PathLike) -> None:
    ranks = _ranks(columns)
    added = [index for index in range(len(columns.lines)) if index not in ranks and index not in review.marks]
    if not ranks or not added:
        return
    review.notes.update({index: review.notes[index] for index in added})
    # A row with a note may be one that an earlier round carried on.
    if review.marks and (added := [index for index in added if not review.notes[index]]):
        warn(
            f"{path}: {len(added)} added row(s), first in line {columns.lines[added[0]]}, have no review mark, "
            f"and go unmarked into the next lexicon. Mark them {ACCEPT} to use them."
        )


def _words(columns: Columns, side: str, indices: Sequence[int], path: PathLike) -> list[str]:
    """Return one side's words at `indices`. They are checked as one text, which is many times quicker."""
    words = columns.sources if side == "source" else columns.targets
    words = words if len(indices) == len(words) else [words[index] for index in indices]
    text = "\n".join(["", *words, ""])
    if not all(words) or "\t" in text or text.count("\n") > len(words) + 1 or max(map(len, words)) > MAX_WORD_SIZE:
        for index, word in zip(indices, words, strict=True):
            if fault := _fault(word):
                raise InputError(f"{path}, line {columns.lines[index]}: the {side} {fault}.")
    return words if unicodedata.is_normalized("NFC", text) else list(map(_composed, words))


def _check_not_converted(words: list[str], lines: Iterable[int], table: Table, marked: bool, path: PathLike) -> None:
    """A seed merely loses such a pair, but a verdict would pass to a word that nobody wrote."""
    converted = f"{_SPREADSHEET_ERROR}|{_DATE_OR_TIME}" if table.separator is None else _SPREADSHEET_ERROR
    if found := re.search(f"\n({converted})\n", "\n".join(["", *words, ""])):
        message = (
            f"{path}, line {[*lines][words.index(found[1])]}: a spreadsheet seems to have turned a word into "
            f"{found[1]!r}. Format the column as text and type such words again, or delete the row."
        )
        if marked:
            raise InputError(message)
        warn(message)


def _fault(word: str) -> str | None:
    if not word:
        return "is empty. Fill it in, with the separator that the other lines have, or delete the line"
    if "\n" in word or "\t" in word:
        return "holds a tab or line break. Give each pair a row of its own, and close any open quotation mark"
    return f"is past the limit of {MAX_WORD_SIZE:,} characters. Shorten it" if len(word) > MAX_WORD_SIZE else None


def lexicon_columns(lexicon: Lexicon) -> list[str]:
    """Return the header. Headwords come first, under the name of their side of the model."""
    first, second = ("target", "source") if lexicon.reverse else ("source", "target")
    columns = [first, second, "rank", "score", "confidence", f"{first}_count", f"{second}_count", "review"]
    return [*columns, *lexicon.own_columns, *([WARNING_COLUMN] if lexicon.warning else [])]


def figures(lexicon: Lexicon, pair: Pair, score: float, confidence: float | None) -> tuple[float, float | None]:
    """Return a candidate's score and confidence as the file holds them."""
    remark = lexicon.remarks.get(pair, Remark(pair))
    score = round(float(score), 4) if remark.mark else checked_score(score, remark.written)
    return score, None if confidence is None else round(float(confidence), 4)


def write_pairs(lexicon: Lexicon, path: PathLike, overwrite: bool) -> None:
    """Write one candidate a row, and then the pairs that only the reviewer has."""
    rows, remaining = [], dict(lexicon.remarks)

    def add_row(remark: Remark, numbers: Sequence[object]) -> None:
        notes = (remark.notes.get(name, "") for name in lexicon.own_columns)
        rows.append((*remark.written, *numbers, remark.mark, *notes, *filter(None, [lexicon.warning])))

    for entry in lexicon.entries:
        for rank, candidate in enumerate(entry.candidates, 1):
            pair = (entry.word, candidate.word)
            scores = figures(lexicon, pair, candidate.score, candidate.confidence)
            add_row(lexicon.remarks.get(pair, Remark(pair)), (rank, *scores, entry.count, candidate.count))
            remaining.pop(pair, None)
    for remark in remaining.values():
        add_row(remark, [None] * 5)
    write_table(path, lexicon_columns(lexicon), rows, overwrite=overwrite, choices={"review": (ACCEPT, REJECT)})
