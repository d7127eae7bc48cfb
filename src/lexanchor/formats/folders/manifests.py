"""The manifest that names a folder's kind and format, and vouches for its files."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.core.version import __version__
from lexanchor.formats.folders.parts import Plain, read_json, write_json
from lexanchor.formats.outputs import MANIFEST, new_folder, previous_folder

FORMAT_VERSION = 2
# Of a larger file only the ends are checked on opening, which keeps look-ups quick.
_CHECKED_WHOLE = 32 << 20
_CHECKED_END = 1 << 20


def _signature(file: Path) -> Plain:
    size = file.stat().st_size
    with file.open("rb") as handle:
        checksum = zlib.crc32(handle.read(size if size <= _CHECKED_WHOLE else _CHECKED_END))
        if size > _CHECKED_WHOLE:
            handle.seek(size - _CHECKED_END)
            checksum = zlib.crc32(handle.read(), checksum)
    return {"bytes": size, "crc32": checksum}


@contextmanager
def writing(path: PathLike, kind: str, overwrite: bool) -> Iterator[tuple[Path, Plain]]:
    """Yield a draft folder and a manifest to fill; then seal both and move them to `path`."""
    with new_folder(path, overwrite) as draft:
        manifest: Plain = {"kind": kind, "format_version": FORMAT_VERSION, "lexanchor_version": __version__}
        yield draft, manifest
        files = sorted(filter(Path.is_file, draft.rglob("*")))
        manifest["files"] = {file.relative_to(draft).as_posix(): _signature(file) for file in files}
        write_json(draft / MANIFEST, manifest, indent=1)


def locate(path: PathLike) -> Path:
    """Return the folder, or its earlier self if a kill fell between the two renames that replace it."""
    path = Path(path)
    return previous_folder(path) if not path.exists() and previous_folder(path).is_dir() else path


def is_stored_folder(path: PathLike) -> bool:
    """Say whether `path` is a folder that lexanchor wrote, rather than, say, a folder of text."""
    folder = locate(path)
    return (folder / "matrix.npy").is_file() or (folder / "source" / "matrix.npy").is_file()


@contextmanager
def reading(path: PathLike) -> Iterator[tuple[Path, Plain]]:
    """Yield a checked folder and its manifest. Whatever fails inside the block is reported as damage."""
    folder = locate(path)
    if not folder.exists():
        raise InputError(f"{path} does not exist. Give a folder that lexanchor wrote.")
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{path} is not a lexanchor folder, or is damaged: it has no {MANIFEST}.")
    try:
        manifest = read_json(folder / MANIFEST)
        if manifest["format_version"] > FORMAT_VERSION:
            raise _NewerFormatError
        for name, signature in manifest["files"].items():
            if not (folder / name).is_file():
                raise ValueError(f"{name} is missing")
            if _signature(folder / name) != signature:
                raise ValueError(f"{name} is cut short or changed")
        yield folder, manifest
    except _NewerFormatError:
        raise InputError(
            f"{path} has format version {manifest['format_version']}, and lexanchor {__version__} reads up to "
            f"{FORMAT_VERSION}. Upgrade lexanchor."
        ) from None
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        cause = error if type(error) is ValueError else f"{MANIFEST} cannot be used ({error})"
        raise InputError(f"{path} is damaged: {cause}. Restore it from a copy, or make it again.") from error


class _NewerFormatError(Exception):
    pass
