"""Tables as TSV, CSV or xlsx, in which text stays text."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from xopen import xopen

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.outputs import check_output, new_file
from lexanchor.formats.streams import as_text, open_bytes, peek
from lexanchor.formats.tables.cells import protect
from lexanchor.formats.tables.delimited import Row, find_separator, split_rows
from lexanchor.formats.tables.workbooks import read_workbook, write_workbook

MAX_TABLE_SIZE = 1 << 28
_COMPRESSED = re.compile(r"\.(gz|bz2|xz|zst)$")
_OTHER_FORMATS = (".xls", ".ods", ".numbers", ".json", ".jsonl", ".html", ".pdf", ".docx", ".zip")


class Table(NamedTuple):
    """The rows that are not blank, a header included, and their separator: None for a workbook."""

    rows: Iterator[Row]
    separator: str | None


def read_table(path: PathLike, *, encoding: str = "utf-8") -> Table:
    """Read a workbook or delimited text, told apart by content. Cells come back as `write_table` was given them."""
    with open_bytes(path) as stream:
        start = peek(stream, 8)
        if start.startswith(b"\xd0\xcf\x11\xe0"):
            raise InputError(f"{path} is an old or password-protected Office file. Save it as plain xlsx or CSV.")
        if start.startswith(b"PK\x03\x04"):
            return Table(iter(read_workbook(stream.read(), path)), None)
        with as_text(stream, path, encoding) as lines:
            text = lines.read(MAX_TABLE_SIZE + 1)
    if len(text) > MAX_TABLE_SIZE:
        raise InputError(f"{path} is past the limit of {MAX_TABLE_SIZE:,} characters for a table. Is it a corpus?")
    if "\0" in text[:4]:
        raise InputError(f"{path} is not {encoding.upper()} text. If it is UTF-16, give --encoding utf-16-le.")
    if re.match(r"\s*<(!doctype html|html|\?xml)", text, re.IGNORECASE):
        raise InputError(f"{path} is an HTML or XML page, not a table. Download the file itself, or save it as CSV.")
    text = text.replace("\n\ufeff", "\n")  # files that were joined keep their byte-order marks
    separator = find_separator(text)
    return Table((row for row in split_rows(text, separator, path) if "".join(row.cells).strip()), separator)


def read_rows(path: PathLike, *, encoding: str = "utf-8") -> Iterator[Row]:
    """Yield `(line, cells)` for each row that is not blank, a header included, without spaces round the cells."""
    for line, cells in read_table(path, encoding=encoding).rows:
        yield Row(line, [cell.strip(" ") for cell in cells])


def check_table_output(path: PathLike, overwrite: bool = False) -> None:
    """Refuse a table that cannot be written. Call it before long work."""
    if _suffix(path) in _OTHER_FORMATS or (_suffix(path) == ".xlsx" and _COMPRESSED.search(str(path))):
        raise InputError(f"Cannot write a table as {Path(path).name}. End the name with .tsv, .csv or .xlsx.")
    check_output(path, overwrite)


def write_table(
    path: PathLike,
    columns: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    overwrite: bool = False,
    choices: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Write xlsx or CSV by the suffix, and otherwise TSV.

    Args:
        path: The file. CSV and TSV are compressed if it ends in .gz, .bz2, .xz or .zst.
        columns: The header.
        rows: Strings stay text in a spreadsheet, numbers stay numbers, and None is an empty cell.
        overwrite: Replace an existing file.
        choices: Column name to the values of its drop-down list in xlsx.
    """
    check_table_output(path, overwrite)
    with new_file(path, overwrite) as draft:
        if _suffix(path) == ".xlsx":
            write_workbook(draft, columns, rows, choices or {})
            return
        is_csv = _suffix(path) == ".csv"
        # Without a byte-order mark, Excel opens CSV in the system's legacy encoding.
        with xopen(draft, "wt", encoding="utf-8-sig" if is_csv else "utf-8", newline="", threads=0) as file:
            writer = csv.writer(file) if is_csv else csv.writer(file, delimiter="\t", lineterminator="\n")
            writer.writerow(columns)
            writer.writerows([_text_cell(value, is_csv) for value in row] for row in rows)


def _text_cell(value: object, is_csv: bool) -> object:
    if not isinstance(value, str):
        return value
    return protect(value if is_csv else re.sub(r"[\t\r\n]", " ", value))


def _suffix(path: PathLike) -> str:
    return Path(_COMPRESSED.sub("", Path(path).name)).suffix.lower()
