"""Writing files and folders so that a failure leaves what was there before."""

import json
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike

MANIFEST = "manifest.json"
# What file managers and killed runs leave behind.
_LITTER = (".DS_Store", "._", "Thumbs.db", "desktop.ini", ".draft-")


def check_output(path: PathLike, overwrite: bool = False, *, folder: bool = False) -> None:
    """Refuse an output that exists or cannot be written. Call it before long work."""
    path = Path(path)
    if path.is_dir():
        if not folder:
            raise InputError(f"{path} is a folder. Give the name of a file to write.")
        if foreign := _foreign_file(path):
            raise InputError(
                f"{path} already exists and holds files that are not lexanchor's, such as {foreign}. "
                "Choose another name, or move them out first."
            )
        if Path.cwd().is_relative_to(path.resolve()):
            raise InputError(f"{path} holds the working folder. Give the name of a new folder.")
    elif path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file. Choose another name.")
    elif folder and path.exists():
        raise InputError(f"{path} already exists and is a file. Give the name of a folder to write.")
    for holder in path.resolve().parents[:2] if path.is_file() else ():
        if path.resolve() in _stored_files(holder):
            raise InputError(f"{path} is part of {holder}, which replacing it would damage. Choose another name.")
    taken = any(path.iterdir()) if path.is_dir() else path.exists()
    if taken and not overwrite:
        raise InputError(f"{path} already exists. Choose another name, or replace it with --overwrite.")
    parent = next(parent for parent in path.resolve().parents if parent.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise InputError(f"Cannot write {path}: {parent} is not a writable folder. Choose another place.")


def check_not_input(path: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse an output that would replace one of the files or folders that it is made from."""
    path = Path(path)
    if path.exists() and any(Path(given).exists() and path.samefile(given) for given in inputs):
        raise InputError(f"{path} is part of the input. Write the output somewhere else.")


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
    with _draft_of(path) as draft:
        yield draft
        _flush(draft)
        draft.replace(Path(path).resolve())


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
        if final.exists():
            shutil.rmtree(previous, ignore_errors=True)
            final.rename(previous)
        draft.rename(final)
        shutil.rmtree(previous, ignore_errors=True)


@contextmanager
def _draft_of(path: PathLike) -> Iterator[Path]:
    final = Path(path).resolve()
    draft = final.with_name(f".draft-{secrets.token_hex(4)}-{Path(path).name}")
    try:
        final.parent.mkdir(parents=True, exist_ok=True)
        yield draft
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Nothing was replaced; "
            "free some space or choose another place."
        ) from error
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        elif draft.exists():
            draft.unlink()


def _flush(file: Path) -> None:
    with file.open("r+b") as handle:
        os.fsync(handle.fileno())
