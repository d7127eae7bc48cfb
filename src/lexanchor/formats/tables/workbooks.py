"""Rows of an xlsx workbook, read and written."""

import datetime
import io
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lexanchor.core.errors import InputError, warn
from lexanchor.core.types import PathLike
from lexanchor.formats.tables.delimited import Row

MAX_SHEET_ROWS = 1_048_576
_MAX_COLUMNS = 256
# XML cannot hold control characters, so workbooks spell them _x0001_.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile(r"_x(00[0-9A-Fa-f]{2}|FFF[EF])_")


def read_workbook(content: bytes, path: PathLike) -> list[Row]:
    """Return the rows of the first visible sheet that has any, as text."""
    import openpyxl

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which do not matter here
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheets = [(sheet.title, _sheet_rows(sheet)) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except MemoryError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError(
            f"{path} is not an xlsx workbook that can be read ({error}). "
            "Save it again as xlsx or CSV or, if it is a zip archive, unpack it."
        ) from error
    filled = [(title, rows) for title, rows in sheets if rows]
    # A cover sheet has a single column.
    filled = [sheet for sheet in filled if any(sum(map(bool, row.cells)) > 1 for row in sheet[1])] or filled
    if len(filled) > 1:
        warn(f"{path} has {len(filled)} sheets; only {filled[0][0]!r} is read. Save any other as a file of its own.")
    return filled[0][1] if filled else []


def write_workbook(
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]], choices: Mapping[str, Sequence[str]]
) -> None:
    """Write one sheet with a frozen header. Strings become text cells, never formulas."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    rows = list(rows)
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
        if name in choices:
            menu = DataValidation(type="list", formula1=f'"{",".join(choices[name])}"', allow_blank=True)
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


def _sheet_rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs store a wrong size
    rows = []
    for line, cells in zip(range(1, MAX_SHEET_ROWS + 1), sheet.iter_rows(), strict=False):
        texts = [_cell_text(cell) for cell in cells[:_MAX_COLUMNS]]
        if any(texts):
            rows.append(Row(line, texts))
    return rows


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
