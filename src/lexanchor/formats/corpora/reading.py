"""What every reader of a corpus format is given, what it yields, and the ways to take a file in."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import BinaryIO, NamedTuple, TypeAlias

from lexanchor.core.errors import InputError
from lexanchor.formats.streams import as_text, marked_encoding, peek

OPENING_BYTES = 1 << 15
PART_CHARACTERS = 1 << 18
# A long novel is a few million characters.
MAX_RECORD_CHARACTERS = 100_000_000
# For the formats that are parsed whole: their text or markup, and a file that also holds pictures.
MAX_DOCUMENT_SIZE, MAX_FILE_BYTES = 1 << 26, 1 << 28

# Running text or, where getting it is slow, a function that returns whole lines of it and can go to another process.
Piece: TypeAlias = str | Callable[[], str]


class Reading(NamedTuple):
    """An open file, what messages call it, and how the user asked for it to be read."""

    stream: BinaryIO
    name: str
    encoding: str
    language: str | None


def parts_of(reading: Reading) -> Iterator[str]:
    """Yield the text in parts. The next is unpacked while the caller works on this one: for xz, half of the work."""
    with as_text(reading.stream, reading.name, reading.encoding) as text, ThreadPoolExecutor(1) as reader:
        part = text.read(PART_CHARACTERS)
        while len(part) == PART_CHARACTERS:
            coming = reader.submit(text.read, PART_CHARACTERS)
            yield part
            part = coming.result()
        yield part


def lines_of(reading: Reading) -> Iterator[tuple[int, str]]:
    """Yield the number of every line, blank ones too, and the line without the spaces round it. Tabs stay."""
    unfinished, number = "", 1
    for part in chain(parts_of(reading), ["\n"]):
        *ended, rest = part.split("\n")
        for line in ended:
            # Files joined with `cat` have byte-order marks in the middle.
            line = (unfinished + line).lstrip("\ufeff").strip(" ")
            yield number, "" if line.isspace() else line
            unfinished, number = "", number + 1
        unfinished += rest
        if len(unfinished) > MAX_RECORD_CHARACTERS:
            raise InputError(
                f"{reading.name}, line {number}: a record is longer than {MAX_RECORD_CHARACTERS:,} characters. "
                "Put one document on each line."
            )


def whole_text(reading: Reading) -> str:
    """Return all of a document's text."""
    with as_text(reading.stream, reading.name, reading.encoding) as text:
        whole = text.read(MAX_DOCUMENT_SIZE + 1)
    check_size(len(whole), MAX_DOCUMENT_SIZE, reading.name)
    return whole


def whole_bytes(reading: Reading) -> bytes:
    """Return all of a document's bytes."""
    data = reading.stream.read(MAX_FILE_BYTES + 1)
    check_size(len(data), MAX_FILE_BYTES, reading.name)
    return data


def check_size(size: int, limit: int, name: str) -> None:
    """Refuse a document that is too large to be parsed whole."""
    if size > limit:
        raise InputError(
            f"{name} is past the limit of {limit >> 20} MB for one document. Split it, or save it as text."
        )


def opening_of(reading: Reading) -> str:
    """Return the start of the text, without leading space. Nothing is consumed."""
    opening = peek(reading.stream, OPENING_BYTES).decode(marked_encoding(reading.stream, reading.encoding), "replace")
    return opening.lstrip().lstrip("\ufeff").lstrip().replace("\r\n", "\n").replace("\r", "\n")


def first_lines(opening: str) -> list[str]:
    """Return the lines of a file's opening that are not blank, less one that may be cut short."""
    lines = opening.split("\n")
    return [line for line in lines[:-1] or lines if line.strip()]
