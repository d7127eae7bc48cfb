"""Cutting text into rows and cells, by whichever separator it uses."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.tables.cells import unprotect

SPACES = " "
# In order of trust: a comma also stands in phrases and numbers, and a colon in notes.
_SEPARATORS = ("\t", "|||", ";", "|", ",", " -> ", " => ", "→", " = ", " - ", " – ", " — ", "::", "=", ":")
_SAMPLE_LINES = 200
_DECLARED = re.compile(r'"?sep=([^\n"])"?[,;\t]*\n', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# Tab-separated word lists hold bare quotation marks as words, so only a well-formed cell counts as quoted.
_OVER_LINES = r'"(?!\n)(?:[^"\t]|"")*+"'
_OVER_TABS = r'"(?!\t)(?:[^"\n]|"")*+(?<!\t)"'
_TAB_CELL = rf"(?>(?:{_OVER_LINES}|{_OVER_TABS})(?![^\t\n])|[^\t\n]*)"
_TAB_CELLS = re.compile(rf"({_TAB_CELL})\t")
_TAB_ROW = re.compile(rf"({_TAB_CELL}(?:\t{_TAB_CELL})*+)\n?")


class Row(NamedTuple):
    """The cells of a row, and its line in the file, from 1."""

    line: int
    cells: list[str]


def find_separator(text: str) -> str:
    """Return the separator that Excel's `sep=` line declares, or else the first that parts half of the lines."""
    if declared := _DECLARED.match(text):
        return declared[1]
    lines = [match[0] for match in islice(re.finditer(r"(?m)^(?!# ).*\w.*", text[: 1 << 20]), _SAMPLE_LINES)]
    lines = lines or text[:1000].strip().split("\n")
    unquoted = [_QUOTED.sub("x", line) for line in lines]
    for separator in _SEPARATORS:
        sample = lines if separator == "\t" else unquoted
        parted = sum(_is_parted(line, separator) for line in sample)
        if separator == "|" and parted < len(sample) and all(_is_parted(line, ",") for line in sample):
            continue  # a CSV with lists in its cells
        # The last line decides a draw, since titles come first.
        if 2 * parted + _is_parted(sample[-1], separator) > len(sample):
            return separator
    # Rows that lack a side, or titles that outnumber the rows, still show a spreadsheet's separator.
    return next((mark for mark in "\t;," if all(mark in line for line in lines[-2:])), SPACES)


def split_rows(text: str, separator: str, path: PathLike) -> Iterator[Row]:
    """Yield every row, blank ones too."""
    if _DECLARED.match(text):
        text = text[text.index("\n") :]
    if separator == "\t":
        return _tab_rows(text)
    if separator in (",", ";") or (separator == "|" and text.lstrip().startswith('"')):
        return _csv_rows(text, separator, path)
    return (Row(number, _plain_cells(line, separator)) for number, line in enumerate(text.split("\n"), 1))


def _is_parted(line: str, separator: str) -> bool:
    if separator != "\t" and len(words := line.split()) == 2 and all(separator in word[1:-1] for word in words):
        return False  # such as "0,5 0,5"
    return sum(bool(cell.strip()) for cell in line.split(separator)) >= 2


def _tab_rows(text: str) -> Iterator[Row]:
    line = 1
    for match in _TAB_ROW.finditer(text):
        if '"' in match[1] or "'" in match[1]:
            yield Row(line, [unprotect(_unquote(cell)) for cell in _TAB_CELLS.findall(f"{match[1]}\t")])
        else:
            yield Row(line, match[1].split("\t"))
        line += match[0].count("\n")


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _csv_rows(text: str, separator: str, path: PathLike) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, [unprotect(cell) for cell in cells])
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: a quoted cell is not closed properly ({error}). "
            'Put quotation marks round the whole cell, and double any inside it: "say ""yes""".'
        ) from error


def _plain_cells(line: str, separator: str) -> list[str]:
    if separator != SPACES:
        return line.split(separator)
    if "\t" in line.strip():
        return line.strip().split("\t")
    cells = [cell for cell in line.strip(" \t").split(" ") if cell]
    return cells if len(cells) > 1 else line.split()  # an ideographic or no-break space may be the separator
