"""Tables as text: cutting it into rows and cells by whichever separator it uses, and writing TSV and CSV."""

import csv
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.streams import as_text
from lexanchor.formats.tables.cells import MAX_TABLE_SIZE, Row, Table, protect, unprotect

SPACES = " "
MAX_LINES = 10_000_000
# In order of trust: a comma also stands in phrases and numbers, and a colon in notes.
_SEPARATORS = ("\t", "|||", ";", "|", ",", " -> ", " => ", "→", " = ", " - ", " – ", " — ", "::", "=", ":")
_SAMPLE_LINES = 200
_DECLARED = re.compile(r'"?sep=([^\n"])"?[,;\t]*\n', re.IGNORECASE)
_TWO_NUMBERS = re.compile(r"\s*\d+([.,:]\d+)+ +\d+([.,:]\d+)+\s*")
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# Tab-separated word lists hold bare quotation marks as words, so only a well-formed cell counts as quoted.
_OVER_LINES = r'"(?!\n)(?:[^"\t]|"")*+"'
_OVER_TABS = r'"(?!\t)(?:[^"\n]|"")*+(?<!\t)"'
_TAB_CELL = rf"(?>(?:{_OVER_LINES}|{_OVER_TABS})(?![^\t\n])|[^\t\n]*)"
_TAB_CELLS = re.compile(rf"({_TAB_CELL})\t")
_TAB_ROW = re.compile(rf"({_TAB_CELL}(?:\t{_TAB_CELL})*+)\n?")


def read_delimited(stream: BinaryIO, path: PathLike, encoding: str) -> Table:
    """Read text with any separator."""
    text = table_text(stream, path, encoding)
    return split_table(text, _find_separator(text), path)


def table_text(stream: BinaryIO, path: PathLike, encoding: str) -> str:
    """Return the whole text of a file that is within a table's limits."""
    with as_text(stream, path, encoding) as lines, lines:
        text = lines.read(MAX_TABLE_SIZE + 1)
    if len(text) > MAX_TABLE_SIZE:
        raise InputError(f"{path} is past the limit of {MAX_TABLE_SIZE:,} characters for a table. Is it a corpus?")
    if text.count("\n") > MAX_LINES:
        raise InputError(f"{path} is past the limit of {MAX_LINES:,} lines for a table. Is it a corpus?")
    if "\0" in text[:4]:
        raise InputError(f"{path} is not {encoding.upper()} text. If it is UTF-16, give --encoding utf-16-le.")
    if text.startswith("version https://git-lfs."):
        raise InputError(f"{path} is a Git LFS pointer, and not the data. Fetch that with: git lfs pull")
    if re.match(r"\s*<(!doctype html|html|\?xml)", text, re.IGNORECASE):
        raise InputError(f"{path} is an HTML or XML page, not a table. Download the file itself, or save it as CSV.")
    return text.replace("\n\ufeff", "\n")  # files that were joined keep their byte-order marks


def split_table(text: str, separator: str, path: PathLike) -> Table:
    """Cut text into rows and cells."""
    return Table((row for row in _split_rows(text, separator, path) if "".join(row.cells).strip()), separator)


def write_tsv(path: Path, rows: Iterable[Sequence[object]], choices: Mapping[str, Sequence[str]]) -> None:
    """Write UTF-8 with a row on each line."""
    with xopen(path, "wt", encoding="utf-8", newline="", threads=0) as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(
            [protect(re.sub(r"[\t\r\n]", " ", cell)) if isinstance(cell, str) else cell for cell in row] for row in rows
        )


def write_csv(path: Path, rows: Iterable[Sequence[object]], choices: Mapping[str, Sequence[str]]) -> None:
    """Write UTF-8 with a byte-order mark, without which Excel takes CSV to be in the system's legacy encoding."""
    with xopen(path, "wt", encoding="utf-8-sig", newline="", threads=0) as file:
        csv.writer(file).writerows([protect(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def _find_separator(text: str) -> str:
    """Return the separator that Excel's `sep=` line declares, or else the first that parts half of the lines."""
    if declared := _DECLARED.match(text):
        return declared[1]
    lines = [match[0] for match in islice(re.finditer(r"(?m)^(?!# ).*\w.*", text[: 1 << 20]), _SAMPLE_LINES)]
    lines = lines or text[:1000].strip().split("\n")
    unquoted = [_QUOTED.sub("x", line) for line in lines]
    for separator in _SEPARATORS:
        sample = lines if separator == "\t" else unquoted
        parted = sum(_is_parted(line, separator) for line in sample)
        if separator in (";", "|") and parted < len(sample) and all("," in line for line in sample):
            continue  # a CSV with lists in its cells
        # The last line decides a draw, since titles come first.
        if 2 * parted + _is_parted(sample[-1], separator) > len(sample):
            return separator
    # Rows that lack a side, or titles that outnumber the rows, still show a spreadsheet's separator.
    return next((mark for mark in "\t;," if all(mark in line for line in lines[-2:])), SPACES)


def _split_rows(text: str, separator: str, path: PathLike) -> Iterator[Row]:
    """Yield every row, blank ones too."""
    if _DECLARED.match(text):
        text = text[text.index("\n") :]
    if separator == "\t" and '"' in text:
        return _tab_rows(text)
    if separator in (",", ";") or (separator == "|" and text.lstrip().startswith('"')):
        return _csv_rows(text, separator, path)
    return (Row(number, _plain_cells(line, separator)) for number, line in enumerate(_lines(text), 1))


def _lines(text: str) -> Iterator[str]:
    """Split a block at a time, since a list of all lines takes several times the memory of the text."""
    start = 0
    while (end := text.find("\n", start + (1 << 16))) >= 0:
        yield from text[start:end].split("\n")
        start = end + 1
    yield from text[start:].split("\n")


def _is_parted(line: str, separator: str) -> bool:
    words = line.split()
    if separator != "\t" and len(words) == 2 and (words[0] == words[1] or _TWO_NUMBERS.fullmatch(line)):
        return False  # a spaced pair, such as "a:b a:b" or "0,5 0.5"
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
    lines = (f"{line}\n" for line in _lines(text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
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
    if separator == "\t" and "'" in line:
        return [unprotect(cell) for cell in line.split(separator)]
    if separator != SPACES:
        return line.split(separator)
    if "\t" in line.strip():
        return line.strip().split("\t")
    cells = [*filter(None, line.strip(" \t").split(" "))]
    return cells if len(cells) > 1 else line.split()  # an ideographic or no-break space may be the separator
