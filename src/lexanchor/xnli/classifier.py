"""A trained entailment classifier as plain data, its folder, and the English that it belongs to."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from lexanchor.core.errors import InputError
from lexanchor.core.transform import Multiply, Transform, Unit
from lexanchor.core.types import Floats, PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.folders import parts
from lexanchor.formats.folders.checksums import StoredFiles
from lexanchor.formats.folders.manifests import reading, writing
from lexanchor.xnli.files import LABELS
from lexanchor.xnli.settings import EsimSettings

_KIND = "classifier"
_FINGERPRINT_VALUES = 4
# The values are about 0.7 in size. This allows for vector files that were written with a few decimals.
_FINGERPRINT_TOLERANCE = 0.01


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NliClassifier:
    """ESIM, trained on frozen English vectors. It holds no word vectors: `evaluate_xnli` plugs in a language's.

    Attributes:
        settings: Those of the network and its training.
        weights: The network's arrays by name.
        dim: The length of the word vectors that it reads.
        normalizer: What vectors of the pivot space go through before the network.
        english: A fingerprint of each English word's direction, by which the training vectors are recognised.
        history: For each epoch, its `epoch`, training `loss` and `dev_accuracy`.
        seed: The random seed.
        inputs: JSON values: fingerprints of the input files.
    """

    settings: EsimSettings
    weights: Mapping[str, Floats]
    dim: int
    normalizer: Transform
    english: Vectors
    history: Sequence[Mapping[str, Any]]
    seed: int
    inputs: Mapping[str, Any]

    def __repr__(self) -> str:
        return f"NliClassifier({self.dim} dimensions, development accuracy {self.dev_accuracy:.2f})"

    @property
    def best_epoch(self) -> int:
        """The epoch whose weights were kept, counted from 1."""
        return int(max(self.history, key=lambda record: record["dev_accuracy"])["epoch"])

    @property
    def dev_accuracy(self) -> float:
        """That epoch's accuracy on the development pairs, in per cent."""
        return float(self.history[self.best_epoch - 1]["dev_accuracy"])

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write a classifier folder. A failure replaces nothing."""
        with writing(path, _KIND, overwrite) as (folder, manifest):
            (folder / "weights").mkdir()
            for name, array in self.weights.items():
                parts.write_array(folder / "weights" / f"{name}.npy", array)
            parts.write_json(folder / "english-words.json", list(self.english.words), indent=0)
            parts.write_array(folder / "english-fingerprint.npy", self.english.matrix)
            manifest.update(
                settings=asdict(self.settings),
                labels=LABELS,
                weights=list(self.weights),
                dim=self.dim,
                normalizer=parts.write_transform(folder, "normalizer", self.normalizer),
                history=self.history,
                seed=self.seed,
                inputs=self.inputs,
            )


def load_classifier(path: PathLike) -> NliClassifier:
    """Open a classifier folder. This needs no PyTorch.

    Raises:
        InputError: The folder is missing, damaged, of another kind, or of a newer format.
    """
    with reading(path) as (folder, manifest):
        if manifest["kind"] == _KIND:
            files = StoredFiles(folder, manifest["files"])
            return NliClassifier(
                settings=EsimSettings(**manifest["settings"]),
                weights={name: parts.read_array(folder / "weights" / f"{name}.npy") for name in manifest["weights"]},
                normalizer=parts.read_transform(files, "normalizer", manifest["normalizer"]),
                english=Vectors(
                    parts.read_json(folder / "english-words.json"), parts.read_array(folder / "english-fingerprint.npy")
                ),
                **{name: manifest[name] for name in ("dim", "history", "seed", "inputs")},
            )
    raise InputError(f"{path} is a {manifest['kind']} folder, not a classifier. Make one with xnli train.")


def direction_fingerprint(vectors: Vectors) -> Vectors:
    """Return a few fixed projections of each unit vector.

    Unlike a file's hash, they survive a shorter vocabulary, another file format, rounding and rescaling.
    """
    waves = np.cos(np.outer(np.arange(1, vectors.dim + 1), np.arange(1, _FINGERPRINT_VALUES + 1)))
    return Vectors(vectors.words, Transform((Unit(), Multiply(waves.astype(np.float32)))).apply(vectors.matrix))


def english_difference(classifier: NliClassifier, english: Vectors) -> str | None:
    """Say how these vectors differ from the classifier's own, or return None if they are the same space."""
    if english.dim != classifier.dim:
        return f"they have {english.dim} dimensions, not {classifier.dim}"
    own = classifier.english
    shared = np.array([(own.index[word], row) for word, row in english.index.items() if word in own.index])
    if 2 * len(shared) <= min(len(own), len(english)):
        return f"they share only {len(shared):,} words"
    gaps = np.abs(own.matrix[shared[:, 0]] - direction_fingerprint(english).matrix[shared[:, 1]]).max(axis=1)
    moved = np.count_nonzero(~(gaps <= _FINGERPRINT_TOLERANCE))
    return f"{moved:,} of {len(shared):,} shared words point another way" if moved else None
