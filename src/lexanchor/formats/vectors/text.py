"""word2vec text, fastText .vec and GloVe: a word and its numbers on each line."""

import io
import re
import struct
from collections.abc import Iterator, Sequence
from itertools import chain, takewhile
from typing import BinaryIO

import numpy as np
import orjson

from lexanchor.core.errors import InputError
from lexanchor.core.types import Floats, PathLike
from lexanchor.formats.streams import encoding_error
from lexanchor.formats.vectors.rows import Layout, VectorFormat, VectorRow, check_dimension, parse_header
from lexanchor.formats.vectors.undecodable import UNDECODED

MAX_LINE_LENGTH = 1 << 20
_FIELD = re.compile(r"[^ \t]+")
_NUMERAL = re.compile(r"[-+]?[.,]?[0-9][-+0-9.,eE]*")


def count_values(line: str) -> int:
    """Return how many numbers end the line. The first field is a word, whatever it looks like."""
    return sum(1 for _ in takewhile(_is_number, reversed(_FIELD.findall(line)[1:])))


def _read(stream: BinaryIO, path: PathLike, codec: str) -> tuple[Layout, Iterator[VectorRow]]:
    """Read the header or, without one as in GloVe, take the dimension from the first row."""
    lines = _lines(stream, path, codec)
    number, first = next(lines, (0, ""))
    if not first:
        raise InputError(f"{path} is empty. Download or write the vectors again.")
    if re.match(r"\s*<(!doctype|html|head|\?xml)", first, re.IGNORECASE) and not count_values(first):
        raise InputError(f"{path} is an HTML page, not a vector file. Download the file itself, not its web page.")
    if header := parse_header(first):
        layout = Layout(*header, "line")
    elif dim := count_values(first):
        layout, lines = Layout(None, dim, "line"), chain([(number, first)], lines)
    elif UNDECODED.search(first):
        raise encoding_error(f"{path}, line {number}", codec)
    else:
        raise InputError(
            f"{path}, line {number}: this is not a vector file, which starts with a word count and a dimension, "
            "or with a word and its numbers. Separate them by spaces or tabs, and write decimals with a point."
        )
    check_dimension(layout.dim, path)
    return layout, _parse_lines(lines, layout.dim, path)


def _write(file: BinaryIO, words: Sequence[str], matrix: Floats) -> None:
    file.write(b"%d %d\n" % matrix.shape)
    for word, vector in zip(words, matrix, strict=True):
        # orjson writes the fewest digits that give the same float32.
        values = orjson.dumps(np.ascontiguousarray(vector), option=orjson.OPT_SERIALIZE_NUMPY)
        file.write(b"%b %b\n" % (word.encode(), values[1:-1].replace(b",", b" ")))


def _lines(stream: BinaryIO, path: PathLike, codec: str) -> Iterator[tuple[int, str]]:
    with io.TextIOWrapper(stream, "utf-8-sig" if codec == "utf-8" else codec, "surrogateescape") as text:
        for number, line in enumerate(iter(lambda: text.readline(MAX_LINE_LENGTH + 1), ""), 1):
            if len(line) > MAX_LINE_LENGTH:
                raise InputError(
                    f"{path}, line {number} is past the limit of {MAX_LINE_LENGTH:,} characters. "
                    "A vector file has one word and its numbers on each line."
                )
            if stripped := line.rstrip(" \t\n"):
                yield number, stripped


def _parse_lines(lines: Iterator[tuple[int, str]], dim: int, path: PathLike) -> Iterator[VectorRow]:
    pack = struct.Struct(f"{dim}f").pack
    for number, line in lines:
        # Read as a JSON array, a tidy row parses four times as fast as in NumPy's loadtxt.
        word, _, values = line.replace("\t", " ").partition(" ")
        try:
            # JSON would take decimal commas, true and false for values.
            is_plain = word and "," not in values and "u" not in values and "a" not in values
            packed = pack(*orjson.loads(f"[{values.replace(' ', ',')}]")) if is_plain else None
        except (ValueError, OverflowError, struct.error):
            packed = None
        if packed is None:
            word, packed = _parse_untidy(line, dim, f"{path}, line {number}")
        yield number, word, packed


def _parse_untidy(line: str, dim: int, place: str) -> tuple[str, bytes]:
    """Read any spacing, any spelling of numbers, and words with spaces; or say what is wrong."""
    fields = _FIELD.findall(line)
    if line[0] in " \t" and len(fields) == dim and _is_number(fields[0]):
        fields.insert(0, "")
    found = len(fields) - 1
    if found < dim or (found > dim and _NUMERAL.fullmatch(fields[-dim - 1])):
        remedy = (
            "Mend or delete the line; if it is the last, the download may be cut short."
            if found < dim
            else "If the word has a space before a number, join its parts with '_'; otherwise mend the line."
        )
        raise InputError(f"{place}: expected {dim} values, found {found}. {remedy}")
    for field in fields[-dim:]:
        if not _is_number(field):
            raise InputError(
                f"{place}: expected {dim} numbers after {fields[0][:80]!r}, but {field[:80]!r} is not one. "
                "Mend or delete the line, and write decimals with a point."
            )
    with np.errstate(over="ignore"):
        return " ".join(fields[:-dim]), np.array([float(field) for field in fields[-dim:]], np.float32).tobytes()


def _is_number(field: str) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return "_" not in field


# It takes whatever no other format claims, since its reader can say best what is wrong with a file.
TEXT = VectorFormat((".vec", ".txt"), lambda head, path: True, _read, _write)
