"""Finding the pairs in a dictionary's table: past titles and the header."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from lexanchor.core.errors import InputError, warn
from lexanchor.core.types import PathLike
from lexanchor.formats.dictionaries.columns import NUMBER, choose_columns, is_numeric
from lexanchor.formats.dictionaries.headers import Header, header_of, parse_header
from lexanchor.formats.dictionaries.parallel_text import check_not_sentences
from lexanchor.formats.dictionaries.reading import Reading
from lexanchor.formats.tables.cells import Row, Table
from lexanchor.formats.tables.delimited import SPACES

_MAX_TITLE_ROWS = 10
# The layout is told from this many rows; the others pass through one at a time.
_SAMPLE_ROWS = 1000


class Columns(NamedTuple):
    """A table's pairs, column by column, which takes far less memory than its rows.

    Attributes:
        header: The columns' names, if they have any.
        sides: The source's column and the target's.
        lines: Each pair's line in the file.
        sources: Each pair's source, or "".
        targets: Each pair's target, or "".
        further: The filled cells of each other column, by the pair's index.
    """

    header: Header
    sides: tuple[int, int]
    lines: Sequence[int]
    sources: list[str]
    targets: list[str]
    further: dict[int, dict[int, str]]

    def name(self, column: int) -> str:
        """Return a column's header, or ""."""
        return "".join(self.header.names[column : column + 1])


def pair_columns(table: Table, reading: Reading, barred: Collection[int] = ()) -> Columns:
    """Return the columns of the rows that hold pairs. No side is among the `barred` columns."""
    separator, rest, path = table.separator, _tidy(table), reading.path
    sample = list(islice(rest, _SAMPLE_ROWS))
    rows: Iterable[Row]
    if found := _named_header(sample, reading) or _find_header(sample, separator, path) or _above_numbers(sample):
        position, header = found
        names, sample = sample[position].cells, sample[position + 1 :]
        # Files that were joined repeat their header.
        rows = _checked((row for row in chain(sample, rest) if row.cells != names), len(names), separator, path)
    else:
        header, sample = Header(), _without_titles(sample, separator, path)
        width = Counter(len(row.cells) for row in sample).most_common(1)[0][0] if sample else 2
        words = (sum(not NUMBER.fullmatch(cell) for cell in row.cells) for row in sample)
        if separator == SPACES and not reading.columns and max(words, default=0) > 2:
            width = 2
        sample = list(_checked(sample, max(width, 2), separator, path))
        rows = chain(sample, _checked(rest, max(width, 2), separator, path))
        if not reading.columns and all(len(_filled(row)) <= 2 for row in sample):
            rows, sample = map(_closed_up, rows), list(map(_closed_up, sample))
    sides = choose_columns(header, sample, reading, barred)
    if separator != SPACES:
        check_not_sentences(sample, *sides, path)
    if not header.names:
        _check_first_pair(sample, sides, path)
    return _gather(rows, header, sides)


def _gather(rows: Iterable[Row], header: Header, sides: tuple[int, int]) -> Columns:
    lines, sources, targets = array("l"), [], []
    further: dict[int, dict[int, str]] = defaultdict(dict)
    source, target = sides
    for index, (line, cells) in enumerate(rows):
        width = len(cells)
        lines.append(line)
        sources.append(cells[source] if source < width else "")
        targets.append(cells[target] if target < width else "")
        if width > 2 or source + target > 1:
            for column, cell in enumerate(cells):
                if cell and column != source and column != target:
                    further[column][index] = cell
    return Columns(header, sides, lines, sources, targets, dict(sorted(further.items())))


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _closed_up(row: Row) -> Row:
    """In a list of two columns, a doubled separator is a slip or padding."""
    return Row(row.line, _filled(row)) if "" in row.cells and len(_filled(row)) > 1 else row


def _tidy(table: Table) -> Iterator[Row]:
    """Strip the cells, and drop lines such as "# Chapter 2". "#" and "#aaa" are words in published dictionaries."""
    started = False
    for row in table.rows:
        cells = row.cells
        for column, cell in enumerate(cells):
            cells[column] = cell.strip() or cell.strip(" \t\n")
        if table.separator == SPACES:
            is_comment = cells[0] == "#" and len(cells) > 2
        else:
            is_comment = cells[0][:2] == "# " and (not started or len(_filled(row)) < 2) and not parse_header(cells)
        if not is_comment:
            started = True
            yield row


def _is_title(row: Row, following: Row, separator: str | None) -> bool:
    if separator == SPACES and len(row.cells) > 2:
        # Without a gap or a header below it, this may be a pair with a phrase.
        set_apart = following.line > row.line + 1 or parse_header(following.cells) is not None
        return set_apart and len(following.cells) != len(row.cells)
    return len(_filled(row)) < 2


def _named_header(rows: list[Row], reading: Reading) -> tuple[int, Header] | None:
    """Find the row that has the names which the user picked."""
    wanted = {name.casefold() for name in reading.columns or () if not name.isdecimal()}
    for position, row in enumerate(rows[:_MAX_TITLE_ROWS] if wanted else ()):
        if wanted <= {cell.casefold() for cell in row.cells}:
            return position, header_of(row.cells)
    return None


def _above_numbers(rows: list[Row]) -> tuple[int, Header] | None:
    """Whatever the first row says, it is a header if it alone has no number in a column of numbers."""
    names = rows[0].cells if len(rows) > 2 else []
    if len(names) < 3 or sum(map(bool, names)) < 2 or any(map(NUMBER.fullmatch, names)):
        return None
    # The first row of a list may simply lack its score, but a data frame's index has no name.
    numeric = (is_numeric(rows[1:], column) for column, name in enumerate(names) if name or not column)
    return (0, header_of(names)) if any(numeric) else None


def _find_header(rows: list[Row], separator: str | None, path: PathLike) -> tuple[int, Header] | None:
    for position, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        header = parse_header(row.cells)
        is_prose = separator == SPACES and any(len(below.cells) < len(row.cells) for below in rows[position + 1 :][:1])
        if header is None or (is_prose and header.review is None):
            continue
        # Names that come again in the next row, such as a language's code beside each word, are labels.
        if len(row.cells) > 2 and any(
            _repeats(row, below, list(header.languages)) for below in rows[position + 1 :][:1]
        ):
            return None
        doubtful = [above for above in rows[:position] if len(_filled(above)) > 1 and _may_be_pair(above, separator)]
        if doubtful and (header.codes or not _ends_preamble(rows, position, header)):
            return None
        if header.codes and not _codes_are_header(row, header, path):
            return None
        if doubtful:
            warn(f"{path}: what stands above the header in line {row.line} is skipped. Move any pairs below it.")
        return position, header
    return None


def _repeats(row: Row, below: Row, columns: list[int]) -> bool:
    return row.cells != below.cells and any(row.cells[at : at + 1] == below.cells[at : at + 1] for at in columns)


def _may_be_pair(row: Row, separator: str | None) -> bool:
    return not row.cells[0].endswith(":") and (separator != SPACES or len(row.cells) == 2)


def _ends_preamble(rows: list[Row], position: int, header: Header) -> bool:
    """Whether a header below rows of several cells is one all the same, and not a pair such as "word meaning"."""
    names = [cell.lower() for cell in rows[position].cells]
    set_apart = rows[position].line > rows[position - 1].line + 1
    capitals = [_filled(row)[0][0].isupper() for row in rows[position : position + 2]]
    return set_apart or capitals == [True, False] or header.review is not None or {"source", "target"} <= set(names)


def _codes_are_header(row: Row, header: Header, path: PathLike) -> bool:
    if set(header.codes) <= set(re.split(r"[\W_]+", Path(path).name.lower())):
        return True
    reading = "a pair of words" if header.wordlike else "a header of language codes"
    warn(
        f"{path}, line {row.line}: {' '.join(header.codes)!r} is read as {reading}. "
        "To leave no doubt, start the file with the header 'source', 'target'."
    )
    return not header.wordlike


def _without_titles(rows: list[Row], separator: str | None, path: PathLike) -> list[Row]:
    count = 0
    while count < min(len(rows) - 1, _MAX_TITLE_ROWS) and _is_title(rows[count], rows[count + 1], separator):
        count += 1
    if count == _MAX_TITLE_ROWS or (count and len(_filled(rows[count])) < 2):
        return rows  # no pair follows, so the first line is the one to report
    for row in rows[:count]:
        warn(f"{path}, line {row.line}: {' '.join(_filled(row))[:80]!r} is not a pair, and is skipped as a title.")
    return rows[count:]


def _checked(rows: Iterable[Row], width: int, separator: str | None, path: PathLike) -> Iterator[Row]:
    """Spaces and commas also stand inside phrases, so with them a longer row has more than one reading."""
    remedy = "Quote any phrase that holds a comma, and give each column a name"
    if separator == SPACES:
        remedy = "Separate the two sides with a tab"
    for row in rows:
        if len(row.cells) > width and separator in (SPACES, ",") and any(row.cells[width:]):
            raise InputError(
                f"{path}, line {row.line}: {len(row.cells)} fields where {width} are expected, "
                f"so there is no telling where the source ends. {remedy}."
            )
        yield row


def _check_first_pair(rows: list[Row], sides: tuple[int, int], path: PathLike) -> None:
    pairs = [["".join(row.cells[column : column + 1]) for column in sides] for row in rows]
    capitalised = [all(word[:1].isupper() for word in pair) for pair in pairs]
    if len(rows) > 3 and capitalised[0] and not any(capitalised[1:]):
        warn(
            f"{path}, line {rows[0].line}: {' '.join(pairs[0])!r} is read as a pair. "
            "If it is a header, name the columns 'source' and 'target'."
        )
