"""Rows of cells, and keeping them as text where a spreadsheet would compute or convert them."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

MAX_TABLE_SIZE = 1 << 28
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# The review page follows the same rule, so this pattern keeps to what JavaScript reads the same way.
CONVERTED_PATTERN = (
    "^'*(?:"
    "[-=+@]"  # formulas
    "|(?:true|false|#n/a|#[a-z/0]+[!?])$"
    "|(?!(?:0|[1-9][0-9]{0,10})$)"  # a short whole number is saved as it was typed
    "[$€£(.,]*[0-9][-0-9.,:/ %$€£)]*(?:e[-+]?[0-9]+|[ap]m?)?$"
    f"|[0-9]+[-/ ]?{_MONTH}[-/ 0-9]*$"
    f"|{_MONTH}[-/ ]?[0-9][-/, 0-9]*$"
    ")"
)
_CONVERTED = re.compile(CONVERTED_PATTERN, re.IGNORECASE | re.ASCII)


class Row(NamedTuple):
    """The cells of a row, and its line in the file, from 1."""

    line: int
    cells: list[str]


class Table(NamedTuple):
    """The rows that are not blank, a header included; their separator, None for a workbook; and comments by line."""

    rows: Iterator[Row]
    separator: str | None
    comments: Mapping[int, str] = {}


def protect(text: str) -> str:
    """Put an apostrophe before a formula, or anything that would become a number, date or truth value."""
    return f"'{text}" if _CONVERTED.match(text) else text


def unprotect(text: str) -> str:
    """Undo `protect`. Other apostrophes, as in 'tis, stay."""
    return text[1:] if text.startswith("'") and _CONVERTED.match(text) else text
