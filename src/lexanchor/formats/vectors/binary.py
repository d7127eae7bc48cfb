"""word2vec binary: a header, then each word, a space and little-endian float32 values."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

from lexanchor.core.errors import InputError
from lexanchor.core.types import Floats, PathLike
from lexanchor.formats.vectors.rows import (
    MAX_WORD_LENGTH,
    Layout,
    VectorFormat,
    VectorRow,
    check_dimension,
    long_word_error,
    parse_header,
)
from lexanchor.formats.vectors.text import count_values

_BLOCK_BYTES = 1 << 20


def _matches(head: bytes, path: PathLike) -> bool:
    first, _, rest = head.partition(b"\n")
    header = parse_header(first.decode("ascii", "replace"))
    if header is None:
        return False
    row = rest.lstrip(b"\r\n").partition(b"\n")[0].rstrip(b"\r").decode("latin-1")
    if count_values(row) >= header[1]:
        return False
    # Otherwise this is binary, or text whose first row is faulty and deserves a text file's message.
    values = row.partition(" ")[2]
    has_raw_bytes = not values.isascii() or re.search(rb"[\x00-\x08\x0e-\x1f]", rest[:4096]) is not None
    return (has_raw_bytes or ".bin" in Path(path).suffixes) and count_values(row) < 2


def _read(stream: BinaryIO, path: PathLike, codec: str) -> tuple[Layout, Iterator[VectorRow]]:
    count, dim = map(int, stream.readline().split())
    check_dimension(dim, path)
    return Layout(count, dim, "entry", "<f4"), _parse_entries(stream, dim, path, codec)


def _write(file: BinaryIO, words: Sequence[str], matrix: Floats) -> None:
    file.write(b"%d %d\n" % matrix.shape)
    for word, vector in zip(words, matrix, strict=True):
        file.write(b"%b %b\n" % (word.encode(), vector.astype("<f4", copy=False).tobytes()))


def _parse_entries(stream: BinaryIO, dim: int, path: PathLike, codec: str) -> Iterator[VectorRow]:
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
        # word2vec ends each vector with a newline, and gensim does not.
        yield entry, block[start:space].lstrip(b"\n").decode(codec, "surrogateescape"), block[space + 1 : end]
        start = end


BINARY = VectorFormat((".bin",), _matches, _read, _write)
