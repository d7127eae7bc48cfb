"""Fingerprints, which tell whether a run's inputs are still the same."""

import hashlib
from pathlib import Path
from typing import Any

from lexanchor.core.types import PathLike


def fingerprint(path: PathLike) -> dict[str, Any]:
    """Return the name, size and SHA-256 of a file, or of a folder's visible files together.

    A pipe can be read only once, so it has no hash.
    """
    path = Path(path)
    if not path.is_file() and not path.is_dir():
        return {"name": path.name, "bytes": None, "sha256": None}
    files = [path] if path.is_file() else sorted(filter(Path.is_file, path.rglob("*")))
    digests, size = [], 0
    for file in files:
        if not any(part.startswith(".") for part in file.relative_to(path).parts):
            with file.open("rb") as handle:
                digests.append(hashlib.file_digest(handle, "sha256").hexdigest())
            size += file.stat().st_size
    digest = digests[0] if path.is_file() else hashlib.sha256("".join(digests).encode()).hexdigest()
    return {"name": path.resolve().name, "bytes": size, "sha256": digest}
