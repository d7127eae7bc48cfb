"""Opening a corpus file, or each file in a zip archive, and finding its format."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Collection, Generator, Iterator
from pathlib import Path, PurePosixPath
from typing import BinaryIO, NamedTuple, TypeVar

from lexanchor.core.errors import InputError
from lexanchor.formats.archives import MAGIC, open_archive, visible_members
from lexanchor.formats.corpora.reading import OPENING_BYTES, Reading, whole_bytes
from lexanchor.formats.corpora.table import OPEN_DOCUMENT, WORD, CorpusFormat, format_of
from lexanchor.formats.parallel import usfm
from lexanchor.formats.streams import open_whole, peek, plain_name

_Taken = TypeVar("_Taken")

# What lies beside text without being any: recordings, pictures, the rest of a web page or e-book, ELAN's settings.
_NO_TEXT = re.compile(
    r".*\.(wav|mp[34g]|flac|mov|mkv|avi|jpe?g|png|gif|svg|webp|ico|css|js|woff2?|[ot]tf|pfsx|opf|ncx)"
)
_LEIPZIG_TABLE = re.compile(r"(.*)-(words|sources|co_[ns]|inv_(so|w)|meta|import|sim_w_co|words_pos_base)\.(txt|sql)")


class Document(NamedTuple):
    """An open file, and a function that says how many of the bytes on disk have been read."""

    format: CorpusFormat
    reading: Reading
    position: Callable[[], int]


def read_documents(
    path: Path, take: Callable[[Document], Iterator[_Taken]], encoding: str, language: str | None, threads: int = 1
) -> Generator[_Taken, None, None]:
    """Yield what `take` makes of the file or, if it is an archive, of each file in it."""
    with open_whole(path, threads) as opened, os.fdopen(os.dup(opened.fileno()), "rb", 0) as on_disk:
        reading = Reading(_buffered(opened), str(path), encoding, language)
        if peek(reading.stream, 4) != MAGIC:
            yield from take(Document(format_of(reading), reading, on_disk.tell))
            return
        with open_archive(reading.stream, path) as archive:
            if office := _office_format(archive, reading.name):
                reading.stream.seek(0)
                yield from take(Document(office, reading, on_disk.tell))
                return
            for document in _members(archive, reading, on_disk.tell):
                yield from take(document)


def texts_among(names: Collection[str]) -> set[str]:
    """Return those of the names in one folder that hold text, and not what a corpus's maker packs beside it."""
    plain = {plain_name(name): name for name in names}
    if "settings.xml" in plain and any(name.endswith(usfm.SUFFIXES) for name in plain):  # A Paratext project.
        return {name for name in names if plain_name(name).endswith(usfm.SUFFIXES)}
    return {
        name
        for name in names
        if not _NO_TEXT.fullmatch(plain_name(name))
        and not ((table := _LEIPZIG_TABLE.fullmatch(plain_name(name))) and f"{table[1]}-sentences.txt" in plain)
    }


def _members(archive: zipfile.ZipFile, whole: Reading, tell: Callable[[], int]) -> Iterator[Document]:
    members = visible_members(archive)
    if "META-INF/container.xml" in archive.namelist():  # An e-book.
        members = [member for member in members if member.filename.endswith(("html", ".htm"))]
    folders: dict[PurePosixPath, list[str]] = {}
    for place in (PurePosixPath(member.filename) for member in members):
        folders.setdefault(place.parent, []).append(place.name)
    wanted = {folder / name for folder, names in folders.items() for name in texts_among(names)}
    done = 0
    for member in members:

        def position(done: int = done, member: zipfile.ZipInfo = member) -> int:
            return done + min(max(0, tell() - member.header_offset), member.compress_size)

        if PurePosixPath(member.filename) in wanted:
            with archive.open(member) as stream:
                reading = whole._replace(stream=_buffered(stream), name=f"{whole.name}/{member.filename}")  # type: ignore[arg-type]
                yield Document(*_member_format(reading), position)
        done += member.compress_size


def _member_format(reading: Reading) -> tuple[CorpusFormat, Reading]:
    nested = InputError(f"{reading.name} is an archive within an archive. Unpack the outer one, and give its folder.")
    if plain_name(reading.name) != Path(reading.name).name.lower():
        raise nested
    if peek(reading.stream, 4) != MAGIC:
        return format_of(reading), reading
    content = io.BytesIO(whole_bytes(reading))
    with open_archive(content, reading.name) as archive:
        if not (office := _office_format(archive, reading.name)):
            raise nested
    content.seek(0)
    return office, reading._replace(stream=content)


def _office_format(archive: zipfile.ZipFile, name: str) -> CorpusFormat | None:
    members = set(archive.namelist())
    if "[Content_Types].xml" in members:
        if not any(member.startswith("word/") for member in members):
            raise InputError(f"{name} is a workbook or slides. Save its text as plain text or .docx.")
        return WORD
    return OPEN_DOCUMENT if {"mimetype", "content.xml"} <= members else None


def _buffered(stream: BinaryIO) -> BinaryIO:
    """Return a stream of which enough can be peeked at to tell its format."""
    return io.BufferedReader(stream, OPENING_BYTES)  # type: ignore[type-var]
