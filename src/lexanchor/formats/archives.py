"""Zip archives, and the office files that are such, within a limit on what they unpack to."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from lexanchor.core.errors import InputError
from lexanchor.core.paths import PathLike

MAGIC = b"PK\x03\x04"
# Text packs to a third of its size and XML to a thirtieth; a bomb, to a thousandth. Small archives may pack at will.
MAX_EXPANSION = 200
ALWAYS_UNPACKED = 1 << 25


@contextmanager
def open_archive(stream: IO[bytes], path: PathLike) -> Iterator[zipfile.ZipFile]:
    """Open a seekable stream as an archive. Damage raises `InputError`, also from inside the block."""
    try:
        size = stream.seek(0, os.SEEK_END)
        with zipfile.ZipFile(stream) as archive:
            _check_members(archive, size, path)
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(
            f"{path} is a damaged or incomplete zip archive ({error or 'it ends early'}). Download or save it again."
        ) from error


def visible_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Return the files, by name, without those that a system adds unseen."""
    files = (each for each in archive.infolist() if not each.is_dir())
    shown = (each for each in files if not any(map(is_hidden, each.filename.removeprefix("./").split("/"))))
    return sorted(shown, key=lambda each: each.filename.split("/"))


def is_hidden(name: str) -> bool:
    """Say whether a file or folder is one that systems and editors leave beside a user's own."""
    return name.startswith((".", "~$")) or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def _check_members(archive: zipfile.ZipFile, size: int, path: PathLike) -> None:
    # `zipfile` gives no more than a member's stated size, but unpacks its other methods without bounds to get there.
    for member in archive.infolist():
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{path}: {member.filename} has a password or an unusual compression. Unpack it first.")
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > max(ALWAYS_UNPACKED, MAX_EXPANSION * size):
        raise InputError(
            f"{path} would unpack to {unpacked:,} bytes, past the limit of {MAX_EXPANSION} times its size. "
            "If you trust it, unpack it first."
        )
