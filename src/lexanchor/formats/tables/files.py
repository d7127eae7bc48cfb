"""The formats of tables, in all of which text stays text."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.outputs import check_output, new_file
from lexanchor.formats.streams import open_bytes, peek
from lexanchor.formats.tables.cells import Row, Table
from lexanchor.formats.tables.delimited import read_delimited, write_csv, write_tsv
from lexanchor.formats.tables.workbooks import read_workbook, write_workbook

_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$")


class TableFormat(NamedTuple):
    """One way to store a table.

    Attributes:
        suffixes: The names under which it is written, the usual one first.
        magic: What its content starts with.
        read: Takes the open file, its name and the encoding of text.
        write: Takes the path, the header and rows, and the drop-down lists by column name.
        compressible: Whether .gz, .bz2, .xz or .zst may follow the suffix.
    """

    suffixes: tuple[str, ...]
    magic: bytes
    read: Callable[[BinaryIO, PathLike, str], Table]
    write: Callable[[Path, Iterable[Sequence[object]], Mapping[str, Sequence[str]]], None]
    compressible: bool = True


TABLE_FORMATS = (
    TableFormat((".tsv", ".tab", ".txt", ""), b"", read_delimited, write_tsv),
    TableFormat((".csv",), b"", read_delimited, write_csv),
    TableFormat((".xlsx",), b"PK\x03\x04", read_workbook, write_workbook, compressible=False),
)


def read_table(path: PathLike, *, encoding: str = "utf-8") -> Table:
    """Read a table, whose format is told by its content. Cells come back as `write_table` was given them."""
    with open_bytes(path) as stream:
        return table_from(stream, path, encoding)


def table_from(stream: BinaryIO, path: PathLike, encoding: str) -> Table:
    """Like `read_table`, for a file that is open."""
    start = peek(stream, 8)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError(f"{path} is an old or password-protected Office file. Save it as plain xlsx or CSV.")
    fitting = [each for each in TABLE_FORMATS if start.startswith(each.magic)]
    return max(fitting, key=lambda each: len(each.magic)).read(stream, path, encoding)


def read_rows(path: PathLike, *, encoding: str = "utf-8") -> Iterator[Row]:
    """Yield `(line, cells)` for each row that is not blank, a header included, without spaces round the cells."""
    for line, cells in read_table(path, encoding=encoding).rows:
        yield Row(line, [cell.strip(" ") for cell in cells])


def check_table_output(path: PathLike, overwrite: bool = False) -> None:
    """Refuse a table that cannot be written. Call it before long work."""
    _format_for(path)
    check_output(path, overwrite)


def write_table(
    path: PathLike,
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    overwrite: bool = False,
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Write a table in the format that its suffix names.

    Args:
        path: The file. CSV and TSV are compressed if it ends in .gz, .bz2, .xz or .zst.
        columns: The header.
        rows: Strings stay text in a spreadsheet, numbers stay numbers, and None is an empty cell.
        overwrite: Replace an existing file.
        choices: Column name to the values of its drop-down list in xlsx.
    """
    check_table_output(path, overwrite)
    with new_file(path, overwrite) as draft:
        _format_for(path).write(draft, chain([columns], rows), choices or {})


def table_format(path: PathLike) -> TableFormat | None:
    """Return the format that the file's suffix names."""
    name, compressed = _COMPRESSED.subn("", Path(path).name)
    named = (each for each in TABLE_FORMATS if Path(name).suffix.lower() in each.suffixes)
    return next((each for each in named if each.compressible or not compressed), None)


def suffix_error(path: PathLike, what: str, suffixes: Sequence[str]) -> InputError:
    """Return the error for a name that promises a format that is not written."""
    *others, last = suffixes
    return InputError(f"Cannot write {what} as {Path(path).name}. End the name with {', '.join(others)} or {last}.")


def _format_for(path: PathLike) -> TableFormat:
    if found := table_format(path):
        return found
    raise suffix_error(path, "a table", [each.suffixes[0] for each in TABLE_FORMATS])
