"""Reading dictionaries and lexicons that are tables: MUSE-style lists, TSV, CSV and xlsx."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product
from typing import BinaryIO

from lexanchor.core.dictionary import CLOSED, Dictionary, Notes, Pair, merge_notes
from lexanchor.core.errors import InputError, warn
from lexanchor.core.types import PathLike
from lexanchor.formats.dictionaries.columns import NUMBER
from lexanchor.formats.dictionaries.lexicons import ACCEPT, REJECT
from lexanchor.formats.dictionaries.marks import Review
from lexanchor.formats.dictionaries.reading import MAX_WORD_SIZE, Reading, check_pair_count
from lexanchor.formats.dictionaries.rows import Columns, pair_columns
from lexanchor.formats.dictionaries.words import EMPTY_WORDS, cell_words, is_plain, single_spaced
from lexanchor.formats.tables.cells import Table
from lexanchor.formats.tables.delimited import SPACES
from lexanchor.formats.tables.files import table_from

_SPREADSHEET_ERROR = r"#(?:NAME\?|VALUE!|REF!|DIV/0!|NUM!|ERROR!|N/A)|Err:\d{3}"
_DATE_OR_TIME = r"\d{4}-\d\d-\d\d(?: [\d:.]+)?|\d\d:\d\d:\d\d"


def read_pairs(stream: BinaryIO, reading: Reading) -> Dictionary:
    """Read a word list or a lexicon, keeping case."""
    return table_pairs(table_from(stream, reading.path, reading.encoding), reading)


def table_pairs(table: Table, reading: Reading, barred: Collection[int] = ()) -> Dictionary:
    """Return the pairs in a table, whose `barred` columns hold no words."""
    path, columns = reading.path, pair_columns(table, reading, barred)
    if not columns.lines:
        raise InputError(f"{path} holds no word pairs. Put a word and its translation on each line.")
    review = Review(columns, path)
    for index, line in enumerate(columns.lines if table.comments else ()):
        if line in table.comments:
            review.notes[index]["cell comment"] = table.comments[line]
    is_reviewed = bool(review.marks) or any(CLOSED in cells for cells in review.headwords.values())
    indices: Sequence[int] = list(review.marks) if is_reviewed else range(len(columns.lines))
    if review.is_verbatim and not is_reviewed:  # A headword may stand alone, until someone translates it.
        indices = [index for index in indices if columns.sources[index] and columns.targets[index]]
    sides = [_words(columns, side, indices, path) for side in ("source", "target")]
    for words in sides:
        _check_not_converted(words, (columns.lines[index] for index in indices), table, bool(review.marks), path)
    if not review.is_word_list:
        _carry_added_rows(columns, review, path)
    notes = _notes(columns, review)
    rows: Iterable[tuple[int, Pair]] = zip(indices, zip(*sides, strict=True), strict=True)
    if not review.is_verbatim:
        is_scored = any(NUMBER.fullmatch(cells.get(0, "")) for cells in columns.further.values())
        rows = _listed(rows, sides, columns, is_scored, table.separator != SPACES, path)
    elif is_reviewed:
        rows = ((index, (single_spaced(source), single_spaced(target))) for index, (source, target) in rows)
    if is_reviewed:
        return _reviewed(rows, columns, review, notes, path)
    pairs = list(dict.fromkeys(pair for _, pair in rows))
    if not pairs and not notes:
        raise InputError(f"{path} holds no word pairs. Put a word and its translation on each line.")
    if any(rank != "1" for rank in _ranks(columns).values()) and not review.is_word_list:
        warn(
            f"{path} has no review mark, so every candidate is read as a pair, "
            "even those ranked below the first. Was the reviewed file saved?"
        )
    return Dictionary(pairs, guessed=frozenset(() if review.is_word_list else pairs), notes=notes)


def _listed(
    rows: Iterable[tuple[int, Pair]],
    sides: list[list[str]],
    columns: Columns,
    is_scored: bool,
    has_lists: bool,
    path: PathLike,
) -> Iterator[tuple[int, Pair]]:
    """Yield the pairs that the cells stand for, without their markup and an aligner's empty word."""
    empty = EMPTY_WORDS | {"NULL"} if is_scored else EMPTY_WORDS
    if all(empty.isdisjoint(words) and is_plain("|".join(words)) for words in sides):
        yield from rows
        return
    total = 0
    for index, cells in rows:
        sources, targets = ([word for word in cell_words(cell, has_lists) if word not in empty] for cell in cells)
        total += len(sources) * len(targets)
        check_pair_count(len(sources) * len(targets), total, path, columns.lines[index])
        yield from ((index, pair) for pair in product(sources, targets))


def _notes(columns: Columns, review: Review) -> Notes:
    def pair_at(index: int) -> Pair:
        return _composed(single_spaced(columns.sources[index])), _composed(single_spaced(columns.targets[index]))

    def headword_at(index: int) -> Pair:
        source, target = pair_at(index)
        return (source, "") if source and (columns.sides[0] < columns.sides[1] or not target) else ("", target)

    noted = [(pair_at(index), cells) for index, cells in sorted(review.notes.items())]
    noted += [(headword_at(index), cells) for index, cells in sorted(review.headwords.items())]
    return merge_notes((pair, cells) for pair, cells in noted if any(pair))


def _reviewed(
    rows: Iterable[tuple[int, Pair]], columns: Columns, review: Review, notes: Notes, path: PathLike
) -> Dictionary:
    first: dict[Pair, int] = {}
    for index, pair in rows:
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
    for index in added if review.is_verbatim else ():
        if not (columns.sources[index] and columns.targets[index]):  # a headword that awaits its translation
            review.notes.setdefault(index, {})
    if not ranks or not added:
        return
    review.notes.update({index: review.notes[index] for index in added})
    # A row with a note may be one that an earlier round carried on.
    added = [at for at in added if not review.notes[at] and columns.sources[at] and columns.targets[at]]
    if review.marks and added:
        warn(
            f"{path}: {len(added)} added row(s), first in line {columns.lines[added[0]]}, have no review mark, "
            f"and go unmarked into the next lexicon. Mark them {ACCEPT} to use them."
        )


def _words(columns: Columns, side: str, indices: Sequence[int], path: PathLike) -> list[str]:
    """Return one side's words at `indices`. They are checked as one text, which is many times quicker."""
    words = columns.sources if side == "source" else columns.targets
    words = words if len(indices) == len(words) else [words[index] for index in indices]
    text = "\n".join(["", *words, ""])
    if (
        not all(words)
        or "\t" in text
        or text.count("\n") > len(words) + 1
        or max(map(len, words), default=0) > MAX_WORD_SIZE
    ):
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
