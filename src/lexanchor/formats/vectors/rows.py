"""What a format of vector files provides, and the limits that all of them share."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO, NamedTuple

from lexanchor.core.checks import MAX_DIMENSION
from lexanchor.core.errors import InputError
from lexanchor.core.types import Floats, PathLike

MAX_WORD_LENGTH = 10_000
_HEADER = re.compile(r"[ \t]*([0-9]{1,100})[ \t]+([0-9]{1,100})[ \t\r]*")

# A row's number, its word as decoded with "surrogateescape", and the bytes of its values.
VectorRow = tuple[int, str, bytes]


class Layout(NamedTuple):
    """A file's promised word count (None without a header), its dimension, its name for a row, and its float32."""

    promised: int | None
    dim: int
    unit: str
    dtype: str = "=f4"


class VectorFormat(NamedTuple):
    """One kind of vector file. Compression, NFC and the checks on rows are added for all kinds alike.

    Attributes:
        suffixes: Those that promise this format, the usual one first.
        matches: Tells it from a file's first megabyte and its name.
        read: Takes the open file, its name and the codec of its words.
        write: Takes the open file, the words and their (words, dim) matrix.
    """

    suffixes: tuple[str, ...]
    matches: Callable[[bytes, PathLike], bool]
    read: Callable[[BinaryIO, PathLike, str], tuple[Layout, Iterator[VectorRow]]]
    write: Callable[[BinaryIO, Sequence[str], Floats], None]


def parse_header(line: str) -> tuple[int, int] | None:
    """Return the word count and dimension, or None if the line is not a header."""
    match = _HEADER.fullmatch(line)
    return (int(match[1]), int(match[2])) if match else None


def long_word_error(place: str) -> InputError:
    """Return the error for a word past `MAX_WORD_LENGTH`."""
    return InputError(
        f"{place}: a word is past the limit of {MAX_WORD_LENGTH:,} characters. "
        "Remove it, or check that this is a vector file."
    )


def check_dimension(dim: int, path: PathLike) -> None:
    """Refuse a dimension past the limit."""
    if not 1 <= dim <= MAX_DIMENSION:
        raise InputError(
            f"{path} gives {dim} dimensions, and the limit is 1 to {MAX_DIMENSION:,}. "
            "Check its first line, which should be the word count and then the dimension."
        )
