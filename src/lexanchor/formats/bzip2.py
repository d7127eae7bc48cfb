"""Unpacking bzip2 on several threads. On one, it is the slowest part of reading a Wikipedia dump.

A file is a run of blocks, each with its own checksum. They start at any bit, and are found by the 48 bits that open
them. Each is given to the standard library as a stream of its own.
"""

import bz2
import io
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, BinaryIO, NamedTuple

MAGIC = b"BZh"
_BLOCK, _END = 0x314159265359, 0x177245385090
_MARK_BITS, _CHECKSUM_BITS, _HEADER_BITS = 48, 32, 32
# A block holds 900,000 bytes, which packing hardly lengthens.
_READ_BYTES, _LONGEST_SPAN = 1 << 18, 1 << 21


class _Span(NamedTuple):
    """The bits from one mark to the next, as a number."""

    value: int
    bits: int

    def field(self, start: int, bits: int) -> int:
        return self.value >> max(0, self.bits - start - bits) & (1 << bits) - 1


class ParallelBzip2(io.RawIOBase):
    """The content of a bzip2 file. As from `bz2`, a cut raises EOFError and other damage OSError."""

    def __init__(self, file: BinaryIO, threads: int) -> None:
        self._file, self._blocks, self._rest = file, _unpacked(file, threads), memoryview(b"")

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._file.fileno()

    def readinto(self, buffer: Any) -> int:
        self._rest = self._rest or memoryview(next(self._blocks, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size

    def close(self) -> None:
        self._blocks.close()
        self._file.close()
        super().close()


def _unpacked(file: BinaryIO, threads: int) -> Generator[bytes, None, None]:
    with ThreadPoolExecutor(threads) as pool:
        started = ((span, pool.submit(_unpack, span)) for span in _spans(file))
        coming = deque(islice(started, 2 * threads))
        while coming:
            span, future = coming.popleft()
            coming.extend(islice(started, 1))
            if future.exception() and coming:
                # In one of a thousand large dumps, packed data holds a mark by chance.
                rest, _ = coming.popleft()
                coming.extend(islice(started, 1))
                yield _unpack(_Span(span.value << rest.bits | rest.value, span.bits + rest.bits))
            elif block := future.result():
                yield block


def _unpack(span: _Span) -> bytes:
    if span.field(0, _MARK_BITS) != _BLOCK:
        if span.bits >= _MARK_BITS + _CHECKSUM_BITS + 8 + _HEADER_BITS:  # More than stands between two streams.
            raise OSError("a block has lost its mark")
        return b""
    # The checksum of a stream of one block is that of the block.
    value = (span.value << _MARK_BITS | _END) << _CHECKSUM_BITS | span.field(_MARK_BITS, _CHECKSUM_BITS)
    bits = span.bits + _MARK_BITS + _CHECKSUM_BITS
    try:
        return bz2.decompress(MAGIC + b"9" + (value << -bits % 8).to_bytes((bits + 7) // 8))
    except ValueError as error:
        raise OSError("a block ends early") from error


def _spans(file: BinaryIO) -> Iterator[_Span]:
    held, start = b"", 0  # `start` is the bit of `held` at which the open span begins.
    while data := file.read(_READ_BYTES):
        searched = max(0, len(held) - 6)
        held += data
        for end in sorted(bit for bit in _marks(held, searched) if bit > start):
            yield _cut(held, start, end)
            start = end
        held, start = held[start // 8 :], start % 8
        if len(held) > _LONGEST_SPAN:
            raise OSError("a block has no end")
    last = _cut(held, start, 8 * len(held))
    after = (last.bits - _MARK_BITS - _CHECKSUM_BITS) // 8  # bytes, which `bz2` ignores unless they begin a stream
    if last.field(0, _MARK_BITS) != _END or after < 0 or (after and MAGIC.startswith(held[-after:][:3])):
        raise EOFError


def _marks(data: bytes, first_byte: int) -> Iterator[int]:
    """Yield the bits at which a mark starts."""
    for mark in (_BLOCK, _END):
        for shift in range(8):
            middle, at = (mark << 8 - shift).to_bytes(7)[1:6], first_byte
            while (at := data.find(middle, at + 1)) >= 0:
                bit = 8 * (at - 1) + shift
                if bit + _MARK_BITS <= 8 * len(data) and _cut(data, bit, bit + _MARK_BITS).value == mark:
                    yield bit


def _cut(data: bytes, start: int, end: int) -> _Span:
    value = int.from_bytes(data[start // 8 : (end + 7) // 8]) >> -end % 8
    return _Span(value & (1 << end - start) - 1, end - start)
