"""The manifest that names a folder's kind and format, and vouches for its files."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.core.version import __version__
from lexanchor.formats.folders.checksums import StoredFiles, damage, signature
from lexanchor.formats.folders.parts import Plain, read_json, write_json
from lexanchor.formats.outputs import MANIFEST, new_folder, previous_folder

FORMAT_VERSION = 2


def _checksum(manifest: Plain) -> int:
    return zlib.crc32(json.dumps(manifest).encode())


@contextmanager
def writing(path: PathLike, kind: str, overwrite: bool) -> Iterator[tuple[Path, Plain]]:
    """Yield a draft folder and a manifest to fill; then seal both and move them to `path`."""
    with new_folder(path, overwrite) as draft:
        manifest: Plain = {"kind": kind, "format_version": FORMAT_VERSION, "lexanchor_version": __version__}
        yield draft, manifest
        files = sorted(filter(Path.is_file, draft.rglob("*")))
        manifest["files"] = {file.relative_to(draft).as_posix(): signature(file) for file in files}
        write_json(draft / MANIFEST, manifest)
        manifest = read_json(draft / MANIFEST)  # as a reader will see it
        write_json(draft / MANIFEST, {**manifest, "crc32": _checksum(manifest)}, indent=1)


def locate(path: PathLike) -> Path:
    """Return the folder, or its earlier self if a kill fell between the two renames that replace it."""
    path = Path(path)
    return previous_folder(path) if not path.exists() and previous_folder(path).is_dir() else path


def is_stored_folder(path: PathLike) -> bool:
    """Say whether `path` is a folder that lexanchor wrote, rather than, say, a folder of text."""
    folder = locate(path)
    return (folder / "matrix.npy").is_file() or (folder / "source" / "matrix.npy").is_file()


@contextmanager
def reading(path: PathLike, *, defer: bool = False) -> Iterator[tuple[Path, Plain]]:
    """Yield a checked folder and its manifest. Whatever fails inside the block is reported as damage.

    With `defer`, the caller opens every array through `StoredFiles.array`.
    """
    folder = locate(path)
    if not folder.exists():
        raise InputError(f"{path} does not exist. Give a folder that lexanchor wrote.")
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{path} is not a lexanchor folder, or is damaged: it has no {MANIFEST}.")
    try:
        manifest = read_json(folder / MANIFEST)
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"{path} has format version {manifest['format_version']}, and lexanchor {__version__} reads up to "
                f"{FORMAT_VERSION}. Upgrade lexanchor."
            )
        if manifest.pop("crc32", None) not in (None, _checksum(manifest)):  # format 1 has none
            raise damage(path, f"{MANIFEST} is changed")
        StoredFiles(folder, manifest["files"]).check(defer)
        yield folder, manifest
    except InputError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise damage(path, f"{MANIFEST} cannot be used ({error})") from error
