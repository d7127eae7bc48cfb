"""What an action is given: its step's inputs, opened, and a folder to work in."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import thread_count
from lexanchor.core.corpus import Corpus
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.events import Callback
from lexanchor.core.run import Device
from lexanchor.core.vectors import Vectors
from lexanchor.experiments.steps import Step
from lexanchor.formats.dictionaries.files import as_dictionary
from lexanchor.formats.folders.manifests import reading
from lexanchor.formats.folders.models import load_model, load_vectors
from lexanchor.formats.folders.parts import read_corpus_part


@dataclass(frozen=True)
class Job:
    """A step that is being performed. `work` may hold what an earlier attempt left."""

    step: Step
    cache: Path
    work: Path
    threads: int | None
    device: Device
    checkpoint_seconds: float
    callback: Callback

    def __getitem__(self, setting: str) -> Any:
        return self.step.settings[setting]

    def folder(self, name: str) -> Path:
        """Return the folder of the input step `name`."""
        return self.cache / self.step.inputs[name].key

    def file(self, name: str) -> Path | None:
        """Return the path of the user's file `name`, if the step has one."""
        return self.step.files[name].path if name in self.step.files else None

    def corpus(self, name: str) -> Corpus:
        """Open an encoded corpus."""
        with reading(self.folder(name) / "corpus") as (folder, manifest):
            return read_corpus_part(folder, manifest)

    def vectors(self, name: str) -> Vectors:
        """Open one language's vectors."""
        return load_vectors(self.folder(name) / "vectors")

    def model(self, name: str = "model") -> Alignment:
        """Open a model."""
        return load_model(self.folder(name) / "model")

    def lemmatizer(self, name: str = "lemmatizer") -> str | None:
        """Return a lemmatiser: the path of the user's, or else the name in the settings."""
        return str(self.file(name)) if name in self.step.files else self.step.settings.get(name)

    def dictionary(self, name: str) -> Dictionary:
        """Read the user's dictionary `name`; empty if the step has none."""
        return as_dictionary(self.file(name))

    def running(self) -> dict[str, Any]:
        """Return the arguments that every method takes."""
        return {"threads": thread_count(self.threads), "seed": self["seed"], "callback": self.callback}

    def resumable(self, output: str) -> dict[str, Any]:
        """Return the arguments of a training that writes `output`, and goes on from its checkpoint."""
        saving = {"output": self.work / output, "resume": True, "checkpoint_seconds": self.checkpoint_seconds}
        return self.running() | saving | {"device": self.device}

    def discard(self, *names: str) -> None:
        """Delete what only the work itself needed."""
        for path in (self.work / name for name in names):
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink(missing_ok=True)
