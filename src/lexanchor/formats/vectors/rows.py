"""The rows of word2vec text and binary files, one at a time."""

import re
import struct
from collections.abc import Iterator
from itertools import chain, takewhile
from typing import BinaryIO, NamedTuple, TextIO

import numpy as np
import orjson

from lexanchor.core.checks import MAX_DIMENSION
from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.streams import encoding_error

MAX_WORD_LENGTH = 10_000
MAX_LINE_LENGTH = 1 << 20
_BLOCK_BYTES = 1 << 20
_HEADER = re.compile(r"[ \t]*([0-9]{1,100})[ \t]+([0-9]{1,100})[ \t\r]*")
_FIELD = re.compile(r"[^ \t]+")
_NUMERAL = re.compile(r"[-+]?[.,]?[0-9][-+0-9.,eE]*")

# A row's line or entry number, its word, and its values as native float32 bytes.
VectorRow = tuple[int, str, bytes]


class Layout(NamedTuple):
    """A file's promised word count (None without a header), its dimension, and what its rows are called."""

    promised: int | None
    dim: int
    unit: str


def parse_header(line: str) -> tuple[int, int] | None:
    """Return the word count and dimension, or None if the line is not a header."""
    match = _HEADER.fullmatch(line)
    return (int(match[1]), int(match[2])) if match else None


def count_values(line: str) -> int:
    """Return how many numbers end the line. The first field is a word, whatever it looks like."""
    return sum(1 for _ in takewhile(_is_number, reversed(_FIELD.findall(line)[1:])))


def text_rows(text: TextIO, path: PathLike) -> tuple[Layout, Iterator[VectorRow]]:
    """Read the header or, without one as in GloVe, take the dimension from the first row."""
    lines = _lines(text, path)
    number, first = next(lines, (0, ""))
    if not first:
        raise InputError(f"{path} is empty. Download or write the vectors again.")
    if re.match(r"\s*<(!doctype|html|head|\?xml)", first, re.IGNORECASE) and not count_values(first):
        raise InputError(f"{path} is an HTML page, not a vector file. Download the file itself, not its web page.")
    if header := parse_header(first):
        layout = Layout(*header, "line")
    elif dim := count_values(first):
        layout, lines = Layout(None, dim, "line"), chain([(number, first)], lines)
    else:
        raise InputError(
            f"{path}, line {number}: this is not a vector file, which starts with a word count and a dimension, "
            "or with a word and its numbers. Separate them by spaces or tabs, and write decimals with a point."
        )
    _check_dimension(layout.dim, path)
    return layout, _parse_lines(lines, layout.dim, path)


def binary_rows(stream: BinaryIO, path: PathLike, encoding: str) -> tuple[Layout, Iterator[VectorRow]]:
    """Read a stream that is known to start with a header."""
    count, dim = map(int, stream.readline().split())
    _check_dimension(dim, path)
    return Layout(count, dim, "entry"), _parse_entries(stream, dim, path, encoding)


def long_word_error(place: str) -> InputError:
    """Return the error for a word past `MAX_WORD_LENGTH`."""
    return InputError(
        f"{place}: a word is past the limit of {MAX_WORD_LENGTH:,} characters. "
        "Remove it, or check that this is a vector file."
    )


def _check_dimension(dim: int, path: PathLike) -> None:
    if not 1 <= dim <= MAX_DIMENSION:
        raise InputError(
            f"{path} gives {dim} dimensions, and the limit is 1 to {MAX_DIMENSION:,}. "
            "Check its first line, which should be the word count and then the dimension."
        )


def _lines(text: TextIO, path: PathLike) -> Iterator[tuple[int, str]]:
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


def _parse_entries(stream: BinaryIO, dim: int, path: PathLike, encoding: str) -> Iterator[VectorRow]:
    longest_word = 4 * MAX_WORD_LENGTH + 2
    block, start, entry = b"", 0, 0
    while True:
        if len(block) - start <= longest_word + 4 * dim:
            block, start = block[start:] + stream.read(_BLOCK_BYTES), 0
        entry += 1
        space = block.find(b" ", start, start + longest_word)
        end = space + 1 + 4 * dim
        if space < 0 and len(block) - start >= longest_word:
            raise long_word_error(f"{path}, entry {entry}")
        if space < 0 or end > len(block):
            if block[start:].strip():
                raise InputError(f"{path}, entry {entry}: the file ends early. Download or copy it again.")
            return
        try:
            # word2vec ends each vector with a newline, and gensim does not.
            word = block[start:space].lstrip(b"\n").decode(encoding)
        except UnicodeError as error:
            raise encoding_error(f"{path}, entry {entry}", encoding) from error
        yield entry, word, block[space + 1 : end]
        start = end
