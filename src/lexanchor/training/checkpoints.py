"""A run's saved progress."""

import json
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.corpus import Corpus
from lexanchor.core.errors import InputError
from lexanchor.core.run import Checkpoints, State
from lexanchor.core.types import PathLike
from lexanchor.formats.folders import parts
from lexanchor.formats.folders.manifests import locate, reading, writing
from lexanchor.formats.locks import holding
from lexanchor.training.settings import CHECKPOINT_SECONDS

_RUN = "run"


def checkpoint_folder(output: PathLike) -> Path:
    """Return where the run that writes `output` keeps its progress."""
    output = Path(output).resolve()
    return output.with_name(f"{output.name}.checkpoint")


def _flatten(value: object, name: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, Mapping):
        for key, member in value.items():
            yield from _flatten(member, f"{name} {key}".strip())
    else:
        yield name, value


class FolderCheckpoints(Checkpoints):
    """Named states in a folder, each replaced whole or not at all."""

    folder: Path

    def __init__(self, folder: Path, interval: float = CHECKPOINT_SECONDS) -> None:
        self.folder = folder
        self._discarded = folder.with_name(f".{folder.name}.discarded")
        self._interval = interval
        self._saved_at = time.monotonic()

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep every other run out of the folder."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with holding(self.folder.with_name(f".{self.folder.name}.lock")) as free:
            if not free:
                raise InputError(
                    f"Another run is using {self.folder}. Wait for it to end, stop it, or choose another output."
                )
            shutil.rmtree(self._discarded, ignore_errors=True)
            yield

    def due(self) -> bool:
        """Say whether it is time to save again."""
        return time.monotonic() - self._saved_at >= self._interval

    def begin(self, identity: Mapping[str, Any], resume: bool) -> bool:
        """Record a new run's inputs and settings, or check them against an earlier run's. Say whether there was one."""
        earlier = self.load(_RUN)
        if earlier is None:
            if self.folder.exists() and any(not path.name.startswith(".") for path in self.folder.iterdir()):
                raise InputError(f"{self.folder} is damaged, or is not a checkpoint. Move or delete it.")
            self.save(_RUN, dict(identity))
            return False
        if not resume:
            raise InputError(
                f"{self.folder} holds an unfinished run. "
                "Continue it with --resume, or delete that folder to start again."
            )
        before, now = dict(_flatten(earlier)), dict(_flatten(json.loads(json.dumps(identity))))
        changed = [name for name in before | now if before.get(name) != now.get(name)]
        if changed:
            details = "; ".join(f"{name} was {before.get(name)}, and is now {now.get(name)}" for name in changed)
            raise InputError(
                f"Cannot resume from {self.folder} with other inputs, settings or versions: {details}. "
                "Repeat the first command as it was, or delete that folder to start again."
            )
        return True

    def belongs_to(self, identity: Mapping[str, Any]) -> bool:
        """Say whether the folder holds the run with these inputs and settings."""
        return bool(self.load(_RUN) == json.loads(json.dumps(identity)))

    def save(self, name: str, state: State) -> None:
        """Keep a state."""
        arrays = {key: value for key, value in state.items() if isinstance(value, np.ndarray)}
        with writing(self.folder / name, "checkpoint", overwrite=True) as (draft, manifest):
            for key, array in arrays.items():
                parts.write_array(draft / f"{key}.npy", array)
            manifest.update(arrays=list(arrays), values={key: state[key] for key in state if key not in arrays})
        self._saved_at = time.monotonic()

    def load(self, name: str) -> State | None:
        """Return a kept state, or None."""
        if not locate(self.folder / name).exists():
            return None
        with reading(self.folder / name) as (folder, manifest):
            return {**manifest["values"], **{key: np.load(folder / f"{key}.npy") for key in manifest["arrays"]}}

    def corpus(self, name: str, encode: Callable[[], Corpus]) -> Corpus:
        """Return a kept corpus, encoding and keeping it first if there is none."""
        if locate(self.folder / name).exists():
            with reading(self.folder / name) as (folder, manifest):
                kept = parts.read_corpus_part(folder, manifest)
            return replace(kept, tokens=self._moved_out(kept.tokens), offsets=self._moved_out(kept.offsets))
        corpus = encode()
        with writing(self.folder / name, "checkpoint", overwrite=True) as (draft, manifest):
            manifest.update(parts.write_corpus_part(draft, corpus))
        return corpus

    def _moved_out(self, array: NDArray[Any]) -> NDArray[Any]:
        """Return a copy in a file with no name, since Windows cannot discard a folder while a map of it is open."""
        with tempfile.TemporaryFile(dir=self.folder.parent) as file:
            file.write(array.data)
            file.flush()
            return np.memmap(file, array.dtype, "r")

    def holds_training(self) -> bool:
        """Say whether any training has been saved."""
        return any(self.folder.glob("*/inputs.npy"))

    def discard(self) -> None:
        """Delete the folder."""
        if self.folder.exists():
            # Renamed first, so that a kill cannot leave half a checkpoint to resume from.
            shutil.rmtree(self.folder.rename(self._discarded), ignore_errors=True)
