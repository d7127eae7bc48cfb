"""A sentence and its translation on each line: TSV, the `|||` of word aligners, or CSV."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from lexanchor.core.errors import InputError
from lexanchor.formats.dictionaries.headers import parse_header
from lexanchor.formats.parallel.pairs import Pair, Reading
from lexanchor.formats.parallel.sides import Version, choose_sides, distance
from lexanchor.formats.streams import as_text

_SAMPLE_LINES = 200
_MOST_TITLE_ROWS = 5
_DECLARED = re.compile(r'"?sep=(.)"?\W*', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# What stands beside the sentences: a number, score or id, a verse's reference, or Tatoeba's attribution.
_LABEL = re.compile(r"(\S+ ){0,3}[!-~]*\d[!-~]*(?<![.!?])|CC-BY .*|https?://\S+")

Row = tuple[int, list[str]]


def read(stream: BinaryIO, reading: Reading) -> Iterator[Pair]:
    """Yield the rows. A header may name the columns; without one, two columns must hold text and the rest labels."""
    with as_text(stream, reading.path, reading.encoding) as lines, lines:
        rows = ((line, cells) for line, cells in _rows(lines, reading) if any(map(str.strip, cells)))
        sample = list(islice(rows, _SAMPLE_LINES))
        full = [at for at, (_, cells) in enumerate(sample) if sum(bool(cell.strip()) for cell in cells) > 1]
        if not full:
            return
        header = sample[full[0]][1]
        del sample[: full[0] * (full[0] <= _MOST_TITLE_ROWS)]
        columns = _named_columns(header, reading)
        source, target = columns or _text_columns(sample, reading)
        widths = [len(cells) for _, cells in sample]
        width = max(widths, key=widths.count)
        for line, cells in chain(sample, rows):
            if (columns and cells == header) or (len(cells) == 1 and cells[0].startswith("#")):
                continue
            if len(cells) <= max(source, target) or any(map(str.strip, cells[width:])):
                raise InputError(
                    f"{reading.path}, line {line}: {len(cells)} column(s), where other lines have {width}. Put a "
                    "sentence and its translation on one line, with no tab or line break inside either."
                )
            yield Pair(line, cells[source].strip(), cells[target].strip())


def _rows(lines: Iterator[str], reading: Reading) -> Iterator[Row]:
    head = list(islice(lines, _SAMPLE_LINES))
    declared = _DECLARED.fullmatch(head[0]) if head else None
    if declared:
        head[0] = "\n"
    separator = declared[1] if declared else _separator([line for line in head if line.strip()], reading)
    # Files that were joined keep their byte-order marks.
    whole = (line.removeprefix("\ufeff") for line in chain(head, lines))
    if separator in ",;":
        return _csv_rows(whole, separator, reading)
    return ((at, [_unquote(cell) for cell in line.rstrip("\n").split(separator)]) for at, line in enumerate(whole, 1))


def _separator(lines: list[str], reading: Reading) -> str:
    if any("\0" in line for line in lines[:1]):
        raise InputError(f"{reading.path} is not {reading.encoding} text. Unpack it, or name its --encoding.")
    # Prose holds commas too, so only a file that is named as CSV is cut at them.
    marks = ["|||", "\t", *";," * (".csv" in str(reading.path).lower())]
    unquoted = lines if len(marks) == 2 else _QUOTED.sub("x", "".join(lines)).splitlines()
    for mark in marks:
        if 2 * sum(mark in line for line in unquoted) > len(unquoted) or not lines:
            return mark
    raise InputError(
        f"{reading.path} is not parallel text: its lines have no tab or ||| between a sentence and its translation. "
        "Give a file for each language, plain or USFM, with --parallel-pair. Name a file with commas .csv."
    )


def _unquote(cell: str) -> str:
    # Only a well-formed cell is quoted: most TSV has no quoting, and its sentences may open with a quotation mark.
    return cell[1:-1].replace('""', '"') if cell.startswith('"') and _QUOTED.fullmatch(cell) else cell


def _csv_rows(lines: Iterable[str], separator: str, reading: Reading) -> Iterator[Row]:
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{reading.path}, line {line}: a quoted cell is not closed properly ({error}).") from error


def _named_columns(cells: list[str], reading: Reading) -> tuple[int, int] | None:
    """Return the columns of the source and the target, if the row is a header."""
    names = [cell.strip() for cell in cells]
    if all(any(distance(code, name) for name in names) for code in reading.languages):
        unit = {Version(name, name): str(column) for column, name in enumerate(names) if name}
        for pair in choose_sides([(1, unit)], reading):
            return int(pair.source), int(pair.target)
    header = parse_header(names)
    return header and header.first_two


def _text_columns(sample: list[Row], reading: Reading) -> tuple[int, int]:
    width = max(len(cells) for _, cells in sample)
    columns = [[cells[at].strip() for _, cells in sample if "".join(cells[at : at + 1]).strip()] for at in range(width)]
    used = [at for at, cells in enumerate(columns) if cells]
    if len(used) > 2:
        used = [at for at in used if 2 * len(columns[at]) > len(sample) and not _are_labels(columns[at])]
    if len(used) != 2:
        raise InputError(
            f"{reading.path}: it is not clear which two of its {width} columns hold the sentences. "
            "Add a first line that names them source and target."
        )
    return used[0], used[1]


def _are_labels(cells: list[str]) -> bool:
    repeated = len(cells) >= 3 * len(set(cells)) and all(len(cell) < 20 for cell in cells)
    return repeated or sum(bool(_LABEL.fullmatch(cell[:300])) for cell in cells) >= 0.8 * len(cells)
