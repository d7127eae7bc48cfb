"""A stored folder's files, each checked against its manifest before its bytes are used."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from zlib_ng.zlib_ng import crc32  # four times as fast as zlib's

from lexanchor.core.deferred import Deferred
from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike

_BLOCK = 1 << 20
# Format 1's "crc32" covers only the first and last block of a file over this size.
_COVERED_WHOLE_IN_FORMAT_1 = 32 << 20


def signature(file: Path) -> dict[str, int]:
    """Return a file's entry in the manifest."""
    checksum = 0
    with file.open("rb") as handle:
        while block := handle.read(_BLOCK):
            checksum = crc32(block, checksum)
    return {"bytes": file.stat().st_size, "whole_crc32": checksum}


def damage(path: PathLike, cause: object) -> InputError:
    """Return the error for a damaged folder."""
    return InputError(f"{path} is damaged: {cause}. Restore it from a copy, or make it again.")


@dataclass(frozen=True)
class StoredFiles:
    """A folder, and its files' signatures by their names within it."""

    folder: Path
    signatures: dict[str, dict[str, int]]

    def check(self, defer: bool) -> None:
        """Refuse a missing or changed file. With `defer`, the contents of large arrays wait for their first use."""
        for name, expected in self.signatures.items():
            if not (self.folder / name).is_file():
                raise damage(self.folder, f"{name} is missing")
            if (self.folder / name).stat().st_size != expected["bytes"]:
                raise _changed(self.folder, name)
            if expected["bytes"] and not (defer and name.endswith(".npy") and expected["bytes"] > _BLOCK):
                _Check(self, name)()

    def array(self, name: str) -> Deferred:
        """Open a .npy file by memory map. Changes to the array never reach the file."""
        array, check = _mapped(self.folder, name), _Check(self, name)
        if array.offset + array.nbytes != self.signatures[name]["bytes"]:  # the shape is read before the first use
            check()
        return Deferred(np.asarray(array), check, self.folder.resolve())


class _Check:
    """Checks a file once. It is mapped now, since the folder may be moved or replaced before then."""

    def __init__(self, files: StoredFiles, name: str) -> None:
        self._folder, self._name, self._expected = files.folder, name, files.signatures[name]
        self._data: NDArray[np.uint8] | None = np.memmap(files.folder / name, mode="r")
        self._ends_only = "crc32" in self._expected and len(self._data) > _COVERED_WHOLE_IN_FORMAT_1
        self._numbers = _mapped(files.folder, name) if self._ends_only and name.endswith(".npy") else np.zeros(1)

    def __call__(self) -> None:
        if (data := self._data) is None:
            return
        checksum = crc32(data[-_BLOCK:].data, crc32(data[:_BLOCK].data)) if self._ends_only else crc32(data.data)
        # Where nothing vouches for the middle, a number that is not finite still shows damage.
        finite = np.isfinite([self._numbers.min(), self._numbers.max()]).all()
        if not finite or checksum != self._expected.get("whole_crc32", self._expected.get("crc32")):
            raise _changed(self._folder, self._name)
        self._data = None


def _mapped(folder: Path, name: str) -> Any:
    try:
        return np.lib.format.open_memmap(folder / name, mode="c")
    except (OSError, MemoryError):
        raise
    except Exception as error:  # NumPy parses the header as Python, which can fail in many ways
        raise _changed(folder, name) from error


def _changed(folder: Path, name: str) -> InputError:
    return damage(folder, f"{name} is cut short or changed")
