"""Opening input files, compressed or not, so that every failure names the file and a remedy."""

import codecs
import io
import lzma
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from xopen import xopen

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike

# xopen picks its decompressors by what is installed, and each has an error class of its own.
_DECOMPRESSORS = ("isal", "zlib_ng", "backports.zstd", "compression.zstd", "_zstd", "zstandard", "zstd")


@contextmanager
def open_bytes(path: PathLike) -> Iterator[BinaryIO]:
    """Open a plain, gzip, bzip2, xz or zstd file. Damaged data raises `InputError`, also from inside the block."""
    try:
        # Without threads=0, an outside program would report a cut archive only when it is closed.
        stream = xopen(os.fspath(path), "rb", threads=0)
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the name and the folder.") from None
    except IsADirectoryError:
        raise InputError(f"{path} is a folder. Give the name of a file.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}. Check its name and permissions.") from error
    try:
        with stream:
            yield stream
    except EOFError as error:
        raise InputError(f"{path}: the compressed data ends early. Download or copy the file again.") from error
    except Exception as error:
        if not _is_damaged_archive(error):
            raise
        raise InputError(
            f"{path}: the compressed data is damaged ({error}). Download the file again or, "
            "if it is already unpacked, take the suffix off its name."
        ) from error


@contextmanager
def open_text(path: PathLike, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Like `open_bytes`, for text. Drops a UTF-8 byte-order mark, and reads every kind of line end as a newline."""
    with open_bytes(path) as stream, as_text(stream, path, encoding) as text:
        yield text


@contextmanager
def as_text(stream: BinaryIO, path: PathLike, encoding: str) -> Iterator[TextIO]:
    """Decode a stream that `open_bytes` gave for `path`."""
    codec = codec_name(encoding)
    try:
        yield io.TextIOWrapper(stream, "utf-8-sig" if codec == "utf-8" else codec)
    except UnicodeError as error:
        line = _undecodable_line(path, codec)
        raise encoding_error(f"{path}, line {line}" if line else str(path), encoding) from error


def codec_name(encoding: str) -> str:
    """Return Python's own name for a text encoding, or refuse it."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r} is not a text encoding. Give --encoding a name such as utf-8, cp1252 or utf-16."
        ) from None
    return codecs.lookup(encoding).name


def encoding_error(place: str, encoding: str) -> InputError:
    """Return the error for bytes that are not in `encoding`."""
    return InputError(
        f"{place}: the text is not valid {encoding.upper()}. Name the file's encoding with --encoding "
        "(such as cp1252, latin-1 or utf-16), or save it as UTF-8."
    )


def peek(stream: BinaryIO, size: int) -> bytes:
    """Return up to `size` of the next bytes without consuming them, so that pipes can be read too."""
    return bytes(stream.peek(size)[:size])  # type: ignore[attr-defined]


def _is_damaged_archive(error: Exception) -> bool:
    # gzip and bz2 raise an OSError without a number; one with a number, such as a full disk, is the caller's.
    return (
        isinstance(error, zlib.error | lzma.LZMAError)
        or (isinstance(error, OSError) and error.errno is None)
        or type(error).__module__.startswith(_DECOMPRESSORS)
        or type(error).__name__ == "IsalError"
    )


def _undecodable_line(path: PathLike, codec: str) -> int | None:
    """Read the file again to find the line, which a decoder that works in blocks cannot tell."""
    if not Path(path).is_file() or "\n".encode(codec) != b"\n":
        return None
    decoder, line = codecs.getincrementaldecoder(codec)(), 1
    with open_bytes(path) as stream:
        while block := stream.read1(1 << 20):  # type: ignore[attr-defined]
            try:
                line += decoder.decode(block).count("\n")
            except UnicodeDecodeError as error:
                return line + error.object.count(b"\n", 0, error.start)
    return line
