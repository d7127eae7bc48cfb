"""Example sentences, which stay in the user's own cache. A folder, which may be shared, holds only their hash."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from lexanchor.core.errors import InputError, warn
from lexanchor.formats.folders.lazy_json import LazyJson
from lexanchor.formats.outputs import new_file
from lexanchor.formats.private import private_path

_REMEDY = "To have them, give report or lexicon the corpus with --src-corpus or --tgt-corpus."


class CachedExamples(LazyJson):
    """The examples of a stored folder. Where the cache lacks them, they are empty, and their first use says so."""

    def __init__(self, sha256: str, owner: Path) -> None:
        if not re.fullmatch("[0-9a-f]{64}", sha256):
            raise ValueError("the examples have no valid hash")
        self.sha256, self._owner = sha256, owner

    def read(self) -> bytes:
        if data := _cached(self.sha256):
            return data
        warn(
            f"The example sentences of {self._owner} are not on this machine: they stay in the cache of the user who "
            f"trained it. {_REMEDY}"
        )
        return b"{}"


def cache_examples(examples: Mapping[str, Sequence[str]]) -> str | None:
    """Keep examples in the cache, and return the hash that finds them again; None if there are none."""
    if isinstance(examples, CachedExamples):
        return examples.sha256
    if not examples:
        return None
    data = json.dumps(dict(examples), ensure_ascii=False).encode(errors="backslashreplace")
    sha256 = hashlib.sha256(data).hexdigest()
    try:
        if not _cached(sha256):
            with new_file(private_path("examples", f"{sha256}.json", create=True), overwrite=True) as draft:
                draft.write_bytes(data)
    except (OSError, RuntimeError, InputError):
        warn(f"The example sentences cannot be kept, since the user's cache folder cannot be written. {_REMEDY}")
    return sha256


def _cached(sha256: str) -> bytes | None:
    with suppress(OSError, RuntimeError):  # the latter where there is no home folder
        data = private_path("examples", f"{sha256}.json").read_bytes()
        if hashlib.sha256(data).hexdigest() == sha256:
            return data
    return None
