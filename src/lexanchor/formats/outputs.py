"""Writing files and folders so that a failure leaves what was there before."""

import json
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.locks import holding

MANIFEST = "manifest.json"
# What file managers and killed runs leave behind.
_LITTER = (".DS_Store", "._", "Thumbs.db", "desktop.ini", ".draft-")


class OutputError(InputError):
    """A result that cannot be put in its place. The work that made it is still good."""


def check_output(path: PathLike, overwrite: bool = False, *, folder: bool = False) -> None:
    """Refuse an output that exists or cannot be written. Call it before long work."""
    path = Path(path)
    if path.is_dir():
        if not folder:
            raise OutputError(f"{path} is a folder. Give the name of a file to write.")
        if foreign := _foreign_file(path):
            raise OutputError(
                f"{path} already exists and holds files that are not lexanchor's, such as {foreign}. "
                "Choose another name, or move them out first."
            )
        if Path.cwd().is_relative_to(path.resolve()):
            raise OutputError(f"{path} holds the working folder. Give the name of a new folder.")
    elif path.exists() and not path.is_file():
        raise OutputError(f"{path} is not a regular file. Choose another name.")
    elif folder and path.exists():
        raise OutputError(f"{path} already exists and is a file. Give the name of a folder to write.")
    for holder in path.resolve().parents[:2] if path.is_file() else ():
        if path.resolve() in _stored_files(holder):
            raise OutputError(f"{path} is part of {holder}, which replacing it would damage. Choose another name.")
    taken = any(path.iterdir()) if path.is_dir() else path.exists() or previous_folder(path).is_dir()
    if taken and not overwrite:
        raise OutputError(f"{path} already exists. Choose another name, or replace it with --overwrite.")
    parent = next(parent for parent in path.resolve().parents if parent.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise OutputError(f"Cannot write {path}: {parent} is not a writable folder. Choose another place.")


def check_not_input(output: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse an output that is an input, holds one, or is a file of a folder that is read; under any of their names."""
    output = Path(output)
    if not output.is_file() and not (output / MANIFEST).is_file():
        return  # Nothing else is ever replaced.
    for given in map(Path, filter(os.path.exists, inputs)):
        if any(map(output.samefile, (given, *given.resolve().parents))) or _is_read_with(given, output):
            held = "" if output.is_file() or output.samefile(given) else f": it holds {given}"
            raise InputError(f"{output} is part of the input{held}. Write the output somewhere else.")


def _is_read_with(folder: Path, output: Path) -> bool:
    # Of a stored folder only its own files are read, and `check_output` guards those.
    if not folder.is_dir() or (folder / MANIFEST).is_file() or not output.is_file():
        return False
    return folder.resolve() in output.resolve().parents or any(
        file.is_file() and output.samefile(file) for file in folder.rglob("*")
    )


def _stored_files(folder: Path) -> set[Path]:
    """Return the files that lexanchor wrote in a folder, by its manifest."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return {folder / name for name in (MANIFEST, *manifest["files"])} if "lexanchor_version" in manifest else set()
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def _foreign_file(folder: Path) -> Path | None:
    """Return something of the user's that would be lost with the folder, such as a reviewed lexicon."""
    stored = _stored_files(folder)
    for entry in folder.rglob("*"):
        name = entry.relative_to(folder)
        if not stored or not (entry in stored or entry.is_dir() or entry.name.startswith(_LITTER)):
            return name
    return None


def previous_folder(path: Path) -> Path:
    """Return where a folder waits for the instant in which its replacement is moved in."""
    path = path.resolve()
    return path.with_name(f".{path.name}.previous")


@contextmanager
def new_file(path: PathLike, overwrite: bool = False) -> Iterator[Path]:
    """Yield a draft path with the same suffixes, and move it to `path` if the block succeeds."""
    check_output(path, overwrite)
    final = Path(path).resolve()
    with _draft_of(path) as draft:
        yield draft
        _flush(draft)
        if not overwrite:
            with suppress(OSError):  # Unlike a rename, a link replaces nothing. Not every file system has links.
                final.hardlink_to(draft)
                return
        check_output(path, overwrite)
        draft.replace(final)


@contextmanager
def new_folder(path: PathLike, overwrite: bool = False) -> Iterator[Path]:
    """Yield an empty draft folder, and move it to `path` if the block succeeds."""
    check_output(path, overwrite, folder=True)
    final = Path(path).resolve()
    previous = previous_folder(final)
    with _draft_of(path) as draft:
        draft.mkdir()
        yield draft
        for file in filter(Path.is_file, draft.rglob("*")):
            _flush(file)
        check_output(path, overwrite, folder=True)
        if final.exists() and overwrite:
            _remove(previous)
            final.rename(previous)
        elif final.exists():
            final.rmdir()  # which fails unless it is still empty
        draft.rename(final)
        _remove(previous)


def clear_drafts(path: PathLike) -> None:
    """Delete what killed writers of `path` left beside it."""
    final = Path(path).resolve()
    pattern = re.compile(rf"\.draft-(?:lock-)?([0-9a-f]{{8}}-{re.escape(Path(path).name)})")
    with suppress(OSError):
        for tag in {found[1] for entry in final.parent.iterdir() if (found := pattern.fullmatch(entry.name))}:
            with holding(final.with_name(f".draft-lock-{tag}")) as dead:
                if dead:
                    _remove(final.with_name(f".draft-{tag}"))
    if final.exists():
        _remove(previous_folder(final))


@contextmanager
def _draft_of(path: PathLike) -> Iterator[Path]:
    final, tag = Path(path).resolve(), f"{secrets.token_hex(4)}-{Path(path).name}"
    draft = final.with_name(f".draft-{tag}")
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        clear_drafts(path)
        with holding(final.with_name(f".draft-lock-{tag}")):
            try:
                yield draft
            finally:
                _remove(draft)
    except OSError as error:
        raise OutputError(
            f"Cannot write {path}: {error.strerror or error}. Nothing was replaced; "
            "free some space, close whatever has it open, or choose another place."
        ) from error


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        with suppress(OSError):
            path.unlink()


def _flush(file: Path) -> None:
    with file.open("r+b") as handle:
        os.fsync(handle.fileno())
