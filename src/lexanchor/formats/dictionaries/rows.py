"""Finding the pairs in a dictionary's table: past titles and the header, and in the right columns."""

import re
from collections import Counter
from pathlib import Path

from lexanchor.core.errors import InputError, warn
from lexanchor.core.types import PathLike
from lexanchor.formats.dictionaries.headers import Header, parse_header
from lexanchor.formats.tables.delimited import SPACES, Row
from lexanchor.formats.tables.files import Table

_MAX_TITLE_ROWS = 10
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(?:[eE][-+]?\d+)?")


def pair_rows(table: Table, path: PathLike) -> tuple[Header, list[Row]]:
    """Return the columns, and the rows that hold pairs."""
    rows = [Row(line, [cell.strip() or cell.strip(" \t\n") for cell in cells]) for line, cells in table.rows]
    rows = _without_comments(rows, table.separator)
    found = _find_header(rows, table.separator, path)
    if found is not None:
        position, header = found
        names = rows[position].cells
        # Files that were joined repeat their header.
        rows = [row for row in rows[position + 1 :] if row.cells != names]
        _check_widths(rows, len(names), table.separator, path)
        return header, rows
    rows = _without_titles(rows, table.separator, path)
    if not rows:
        return Header(), rows
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    if table.separator == SPACES and not all(_NUMBER.fullmatch(cell) for row in rows for cell in row.cells[2:]):
        width = 2
    _check_widths(rows, max(width, 2), table.separator, path)
    return _unnamed_columns(rows, path)


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell]


def _without_comments(rows: list[Row], separator: str | None) -> list[Row]:
    """Drop lines such as "# Chapter 2". "#" and "#aaa" are words in published dictionaries."""
    kept: list[Row] = []
    for row in rows:
        if separator == SPACES:
            is_comment = row.cells[0] == "#" and len(row.cells) > 2
        else:
            is_comment = row.cells[0].startswith("# ") and (not kept or len(_filled(row)) < 2)
        if not is_comment or (separator != SPACES and parse_header(row.cells)):
            kept.append(row)
    return kept


def _is_title(row: Row, following: Row, separator: str | None) -> bool:
    if separator == SPACES and len(row.cells) > 2:
        # Without a gap or a header below it, this may be a pair with a phrase.
        set_apart = following.line > row.line + 1 or parse_header(following.cells) is not None
        return set_apart and len(following.cells) != len(row.cells)
    return len(_filled(row)) < 2


def _find_header(rows: list[Row], separator: str | None, path: PathLike) -> tuple[int, Header] | None:
    for position, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        header = parse_header(row.cells)
        is_prose = separator == SPACES and any(len(below.cells) < len(row.cells) for below in rows[position + 1 :][:1])
        if header is None or (is_prose and header.review is None):
            continue
        doubtful = [above for above in rows[:position] if len(_filled(above)) > 1 and _may_be_pair(above, separator)]
        if doubtful and (header.codes or not _ends_preamble(rows, position, header)):
            return None
        if header.codes and not _codes_are_header(row, header, path):
            return None
        if header.guessed:
            warn(f"{path}, line {row.line} is read as a header. To leave no doubt, name columns 'source' and 'target'.")
        if doubtful:
            warn(f"{path}: what stands above the header in line {row.line} is skipped. Move any pairs below it.")
        return position, header
    return None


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


def _check_widths(rows: list[Row], width: int, separator: str | None, path: PathLike) -> None:
    """Spaces and commas also stand inside phrases, so with them a longer row has more than one reading."""
    if separator not in (SPACES, ","):
        return
    remedy = "Separate the two sides with a tab" if separator == SPACES else "Quote any phrase that holds a comma"
    for row in rows:
        if any(row.cells[width:]):
            raise InputError(
                f"{path}, line {row.line}: {len(row.cells)} fields where {width} are expected, "
                f"so there is no telling where the source ends. {remedy}."
            )


def _unnamed_columns(rows: list[Row], path: PathLike) -> tuple[Header, list[Row]]:
    if 2 * sum(len(_filled(row)) == 2 for row in rows) > len(rows):
        # In a list of two columns, a doubled separator is a slip or padding.
        rows = [Row(row.line, _filled(row)) if len(_filled(row)) > 1 else row for row in rows]
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    if len(used) > 2 and _is_numbered(rows, used[0]) and not _is_numbered(rows, used[1]):
        used = used[1:]
    header = Header(used[0], used[1]) if len(used) > 1 else Header()
    capitalised = [all(cell[:1].isupper() for cell in _filled(row)[:2]) for row in rows]
    if len(rows) > 3 and capitalised[0] and not any(capitalised[1:]):
        warn(
            f"{path}, line {rows[0].line}: {' '.join(_filled(rows[0])[:2])!r} is read as a pair. "
            "If it is a header, name the columns 'source' and 'target'."
        )
    return header, rows


def _is_numbered(rows: list[Row], column: int) -> bool:
    return all("".join(row.cells[column : column + 1]).rstrip(".").isdigit() for row in rows)
