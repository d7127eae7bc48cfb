"""Rows of an xlsx workbook, read and written."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from lexanchor.core.errors import InputError, warn
from lexanchor.core.types import PathLike
from lexanchor.formats.tables.cells import MAX_TABLE_SIZE, Row, Table

# A spreadsheet's own limits.
MAX_SHEET_ROWS = 1_048_576
MAX_CELL_SIZE = 32_767
MAX_UNPACKED_SIZE = 1 << 29
_MAX_ROW_SIZE = 1 << 22
_ROW_OR_STRING = re.compile(rb"<(?:\w+:)?(?:row|si)[\s/>]")
# XML cannot hold control characters, so workbooks spell them _x0001_.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile(r"_x(00[0-9A-Fa-f]{2}|FFF[EF])_")


def read_workbook(stream: BinaryIO, path: PathLike, encoding: str) -> Table:
    """Read the one sheet that holds a table, as text."""
    import openpyxl

    content = io.BytesIO(b"".join(islice(iter(partial(stream.read, 1 << 20), b""), MAX_TABLE_SIZE >> 20)))
    try:
        with zipfile.ZipFile(content) as archive:
            _check_size(archive, path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
            book = openpyxl.load_workbook(content, read_only=True, data_only=True, keep_links=False)
            sheets = {sheet.title: rows for sheet in book.worksheets if (rows := _sheet_rows(sheet, path))}
            comments = {title: _comments(book[title], content) for title in sheets}
    except (MemoryError, InputError):
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(
            f"{path} is not an xlsx workbook that can be read ({error}). "
            "Save it again as xlsx or CSV or, if it is a zip archive, unpack it."
        ) from error
    tables = [title for title, rows in sheets.items() if any(sum(map(bool, row.cells)) > 1 for row in rows)]
    if len(tables) > 1:
        raise InputError(
            f"{path} has tables on {len(tables)} sheets, hidden ones included: {', '.join(map(repr, tables))}. "
            "Move the rows to one sheet, or save each sheet as a file of its own."
        )
    rows = sheets.pop(chosen := next(iter(tables or sheets), ""), [])
    if sheets:
        warn(f"{path}: sheet {', '.join(map(repr, sheets))} has a single column, and is not read.")
    return Table(iter(rows), None, comments.get(chosen, {}))


def write_workbook(path: Path, rows: Iterable[Sequence[object]], choices: Mapping[str, Sequence[str]]) -> None:
    """Write one sheet, with its first row as a frozen header. Strings become text cells, never formulas."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    columns, *rows = rows
    if len(rows) >= MAX_SHEET_ROWS:
        raise InputError(f"A sheet holds {MAX_SHEET_ROWS - 1:,} rows, not {len(rows):,}. Write .tsv or .csv instead.")
    book = Workbook(write_only=True)
    sheet = book.create_sheet("lexanchor")
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(rows) + 1}"
    for index, name in enumerate(columns):
        letter = get_column_letter(index + 1)
        is_text = bool(rows) and isinstance(rows[0][index], str)
        sheet.column_dimensions[letter].width = 24 if is_text else 16
        if is_text:
            sheet.column_dimensions[letter].number_format = "@"  # also for the rows that a reader adds
        if str(name) in choices:
            menu = DataValidation(type="list", formula1=f'"{",".join(choices[str(name)])}"', allow_blank=True)
            menu.add(f"{letter}2:{letter}{MAX_SHEET_ROWS}")
            sheet.data_validations.append(menu)

    def cell_of(value: object) -> Any:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        cell = WriteOnlyCell(sheet, _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", value))
        cell.data_type, cell.number_format = "s", "@"
        return cell

    header = [cell_of(name) for name in columns]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    for row in rows:
        sheet.append([cell_of(value) for value in row])
    book.save(path)


def _check_size(archive: zipfile.ZipFile, path: PathLike) -> None:
    """Refuse a small archive that unpacks to too much, before openpyxl builds a whole row or string in memory."""
    parts = [part for part in archive.infolist() if not part.filename.startswith(("xl/media/", "xl/calcChain"))]
    # zipfile yields no more of a part than its declared size.
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_SIZE:
        raise InputError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_SIZE:,} bytes. Save it as CSV.")
    items = 0
    for part in parts:
        with archive.open(part) as xml:
            while block := xml.read(_MAX_ROW_SIZE):
                found = len(_ROW_OR_STRING.findall(block))
                items += found
                if not found and len(block) == _MAX_ROW_SIZE:
                    raise InputError(
                        f"{path} has a cell or row past the limit of {_MAX_ROW_SIZE:,} bytes, in {part.filename}. "
                        "Delete it, or save the sheet as CSV."
                    )
                if items > 3 * MAX_SHEET_ROWS:
                    raise InputError(f"{path} has more rows and texts than a full sheet of pairs. Save it as CSV.")


def _sheet_rows(sheet: Any, path: PathLike) -> list[Row]:
    sheet.reset_dimensions()  # some programs store a wrong size
    rows, size = [], 0
    for line, cells in zip(range(1, MAX_SHEET_ROWS + 1), sheet.iter_rows(), strict=False):
        texts = [_cell_text(cell) for cell in cells]
        if max(map(len, texts), default=0) > MAX_CELL_SIZE:
            raise InputError(f"{path}, line {line}: a cell is past the limit of {MAX_CELL_SIZE:,} characters. Cut it.")
        # Many cells can share one stored string, and a far cell brings all the empty ones before it.
        size += sum(map(len, texts)) + 16 * len(texts)
        if size > MAX_TABLE_SIZE:
            raise InputError(f"{path} is past the limit of {MAX_TABLE_SIZE:,} characters for a table. Split it.")
        if any(texts):
            rows.append(Row(line, texts))
    return rows


def _comments(sheet: Any, content: BinaryIO) -> dict[int, str]:
    """Return the comments on each line's cells, which openpyxl reads only when it holds the whole book in memory."""
    from openpyxl.comments.comment_sheet import CommentSheet
    from openpyxl.packaging.relationship import get_dependents, get_rels_path
    from openpyxl.utils import coordinate_to_tuple
    from openpyxl.xml.constants import COMMENTS_NS
    from openpyxl.xml.functions import fromstring

    found: dict[int, list[str]] = {}
    with zipfile.ZipFile(content) as archive:
        relations = get_rels_path(sheet._worksheet_path)
        for part in get_dependents(archive, relations).find(COMMENTS_NS) if relations in archive.namelist() else ():
            for cell, comment in CommentSheet.from_tree(fromstring(archive.read(part.target))).comments:
                found.setdefault(coordinate_to_tuple(cell)[0], []).append(" ".join(comment.text.split()))
    return {line: "; ".join(texts) for line, texts in found.items()}


def _cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        digits = f"{value:.15g}"
        return digits.zfill(len(cell.number_format)) if set(cell.number_format) == {"0"} else digits
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), str(value))
