"""Opening input files, compressed or not, so that every failure names the file and a remedy."""

import bz2
import codecs
import io
import json
import lzma
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from xopen import xopen

from lexanchor.core.errors import EncodingError, InputError
from lexanchor.core.paths import PathLike
from lexanchor.formats.archives import MAGIC, open_archive, visible_members
from lexanchor.formats.bzip2 import ParallelBzip2

# xopen picks its decompressors by what is installed, and each has an error class of its own.
_DECOMPRESSORS = ("isal", "zlib_ng", "backports.zstd", "compression.zstd", "_zstd", "zstandard", "zstd")
_SMALL_BZIP2 = 1 << 19
_LETTERS_TO_JUDGE = 200
ENCODING_FLAGS = "--encoding; in train, --src-encoding, --tgt-encoding and --dictionary-encoding cover one input alone"


@contextmanager
def open_bytes(path: PathLike) -> Iterator[BinaryIO]:
    """Open a plain, gzip, bzip2, xz or zstd file, or the one file in a `.zip`.

    Damaged data raises `InputError`, also from inside the block.
    """
    with open_whole(path) as stream:
        if Path(path).suffix.lower() != ".zip" or peek(stream, 4) != MAGIC:
            yield stream
            return
        with open_archive(stream, path) as archive:
            if len(members := visible_members(archive)) != 1:
                raise InputError(f"{path} is a zip archive of {len(members)} files. Unpack it, and give one of them.")
            # A buffer, since an archive's own `peek` stops at 512 bytes.
            with io.BufferedReader(archive.open(members[0])) as member:  # type: ignore[type-var]
                yield member


@contextmanager
def open_whole(path: PathLike, threads: int = 1) -> Iterator[BinaryIO]:
    """Like `open_bytes`, but a zip archive stays one. With `threads`, bzip2 is unpacked on so many."""
    try:
        # Without threads=0, an outside program would report a cut archive only when it is closed.
        stream = xopen(os.fspath(path), "rb", threads=0)
        if threads > 1 and isinstance(stream, bz2.BZ2File) and os.fstat(stream.fileno()).st_size > _SMALL_BZIP2:
            stream.close()
            stream = io.BufferedReader(ParallelBzip2(Path(path).open("rb"), threads))  # noqa: SIM115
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
    """Decode a stream that `open_bytes` gave for `path`. UTF-8 text is refused under any other `encoding`."""
    encoding = marked_encoding(stream, encoding)
    codec = codec_name(encoding)
    guard = None if codec in ("utf-8", "utf-8-sig") else _Utf8Guard(stream, path, codec)
    text = io.TextIOWrapper(guard or stream, "utf-8-sig" if codec == "utf-8" else codec)  # type: ignore[arg-type, type-var]
    try:
        yield text
    except UnicodeError as error:
        if guard:
            guard.judge()
        raise _undecodable(path, encoding) from error
    finally:
        if not text.closed:
            text.detach()  # The stream is its opener's to close.
    if guard:
        guard.judge()


def marked_encoding(stream: BinaryIO, encoding: str) -> str:
    """Return UTF-16 or UTF-32 if the stream starts with its byte-order mark, and otherwise `encoding`."""
    codec_name(encoding)
    marked = json.detect_encoding(peek(stream, 4))
    return marked if marked in ("utf-16", "utf-32") else encoding


def peek_text(stream: BinaryIO, size: int) -> str:
    """Return the next bytes as text, without a byte-order mark, and well enough to tell a format by."""
    return peek(stream, size).decode(marked_encoding(stream, "utf-8-sig"), "replace")


def plain_name(path: PathLike) -> str:
    """Return a file's name in lower case, without the suffix of its compression."""
    return re.sub(r"\.(gz|bz2|xz|zst|zip)$", "", Path(path).name.lower())


def codec_name(encoding: str) -> str:
    """Return Python's own name for a text encoding, or refuse it."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r} is not a text encoding. Give --encoding a name such as utf-8, cp1252 or utf-16."
        ) from None
    return codecs.lookup(encoding).name


def encoding_error(place: str, encoding: str) -> EncodingError:
    """Return the error for bytes that are not in `encoding`."""
    return EncodingError(
        f"{place}: the text is not valid {encoding.upper()}. Save the file as UTF-8, or name the encoding that it is "
        f"in (such as cp1252, cp1250 or utf-16) with {ENCODING_FLAGS}."
    )


def peek(stream: BinaryIO, size: int) -> bytes:
    """Return up to `size` of the next bytes without consuming them, so that pipes can be read too."""
    if isinstance(stream, io.BytesIO):
        return bytes(stream.getbuffer()[stream.tell() :][:size])
    return bytes(stream.peek(size)[:size])  # type: ignore[attr-defined]


def _is_damaged_archive(error: Exception) -> bool:
    # gzip and bz2 raise an OSError without a number; one with a number, such as a full disk, is the caller's.
    return (
        isinstance(error, zlib.error | lzma.LZMAError)
        or (isinstance(error, OSError) and error.errno is None)
        or type(error).__module__.startswith(_DECOMPRESSORS)
        or type(error).__name__ == "IsalError"
    )


def _undecodable(path: PathLike, encoding: str) -> EncodingError:
    """Read the file again to find the line, which a decoder that works in blocks cannot tell."""
    codec = codec_name(encoding).removesuffix("-sig")
    if not Path(path).is_file() or _is_wide(codec):
        return encoding_error(str(path), encoding)
    decoder, line, letters = codecs.getincrementaldecoder(codec)(), 1, _Utf8Letters()
    with open_bytes(path) as stream:
        while block := stream.read(1 << 20):
            letters.add(block)
            try:
                line += decoder.decode(block).count("\n")
            except UnicodeDecodeError as error:
                line += error.object.count(b"\n", 0, error.start)
                break
    if codec == "utf-8" and letters.plainly_utf8:
        return EncodingError(
            f"{path}, line {line}: a letter is damaged or in another encoding. The rest is UTF-8, which another "
            "--encoding would garble. Mend or delete the line, or drop such bytes with: iconv -c -f utf-8 -t utf-8"
        )
    return encoding_error(f"{path}, line {line}", encoding)


def _is_wide(codec: str) -> bool:
    return "\n".encode(codec) != b"\n"


class _Utf8Letters:
    """Counts the characters beyond ASCII that are valid UTF-8, and those that are not."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.valid = self.invalid = 0

    def add(self, block: bytes) -> None:
        text = self._decoder.decode(block)
        invalid = max(0, text.count("\ufffd") - block.count("\ufffd".encode()))
        self.valid += len(text) - len(text.encode("ascii", "ignore")) - invalid
        self.invalid += invalid

    @property
    def plainly_utf8(self) -> bool:
        # In other encodings, well under half of the letters are valid UTF-8 by chance.
        return self.valid > 10 * self.invalid


class _Utf8Guard(io.BufferedIOBase):
    """Passes bytes on to the decoder of another encoding, and refuses a stretch of them that is plainly UTF-8."""

    def __init__(self, stream: BinaryIO, path: PathLike, codec: str) -> None:
        self._stream, self._path, self._codec = stream, path, codec
        self._letters = _Utf8Letters()
        self._borne_out = False

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._stream.fileno()

    def read(self, size: int | None = -1) -> bytes:
        block = self._stream.read(-1 if size is None else size)
        letters = self._letters
        letters.add(block)
        if _is_wide(self._codec):  # It would garble ASCII too. Its own spaces and line ends hold a zero byte.
            self._borne_out |= b"\0" in block
            letters.valid = 0 if self._borne_out else letters.valid + block.count(b" ") + block.count(b"\n")
        if letters.valid + letters.invalid >= _LETTERS_TO_JUDGE:
            self._refuse_utf8()
            letters.valid = letters.invalid = 0
            self._borne_out = True
        return block

    read1 = read

    def judge(self) -> None:
        """Go by the few letters that were read, if there were never enough."""
        if not self._borne_out:
            self._refuse_utf8()

    def _refuse_utf8(self) -> None:
        if self._letters.plainly_utf8:
            raise EncodingError(
                f"{self._path} holds UTF-8 text, which reading it as {self._codec} would garble. Save all the files "
                "as UTF-8, and leave out --encoding. In train, --src-encoding, --tgt-encoding and "
                "--dictionary-encoding name the encoding of one input alone."
            ) from None
