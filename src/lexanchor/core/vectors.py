"""Word vectors of one language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from lexanchor.core.deferred import ArrayField, Deferred
from lexanchor.core.errors import InputError
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import Floats, Ints


@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """Words and their vectors.

    Attributes:
        words: Most frequent first.
        matrix: (words, dim) float32.
        counts: (words,) occurrences in the corpus, when trained here.
        outputs: (words, dim) skip-gram output vectors, when trained here. Anchoring to a language needs them.
        text: How queries are normalised to meet this vocabulary.
        examples: Word to a few sentences of the corpus that hold it.
        settings: Plain data on how the vectors were trained.
    """

    words: Sequence[str]
    matrix: ArrayField[Floats] = ArrayField(partial(np.asarray, dtype=np.float32))  # noqa: RUF009
    counts: ArrayField[Ints | None] = ArrayField(optional=True)  # noqa: RUF009
    outputs: ArrayField[Floats | None] = ArrayField(optional=True)  # noqa: RUF009
    text: TextSettings = field(default_factory=TextSettings)
    examples: Mapping[str, Sequence[str]] = field(default_factory=dict)
    settings: Mapping[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        matrix, counts, outputs = self._held.values()
        if len(matrix.shape) != 2 or len(matrix) != len(self.words):
            raise InputError(f"{len(self.words)} words need a matrix with a row each, not shape {matrix.shape}.")
        if counts is not None and len(counts) != len(self.words):
            raise InputError(f"{len(self.words)} words need a count each, not {len(counts)} counts.")
        if outputs is not None and outputs.shape != matrix.shape:
            raise InputError(f"Output vectors must have shape {matrix.shape}, not {outputs.shape}.")

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"Vectors({len(self)} words, {self.dim} dimensions)"

    @property
    def dim(self) -> int:
        """The length of each vector."""
        return int(self._held["matrix"].shape[1])

    @property
    def folder(self) -> Path | None:
        """The stored folder that the vectors are mapped from, if they are as `load` gave them."""
        matrix = self._held["matrix"]
        return matrix.folder if isinstance(matrix, Deferred) else None

    @property
    def _held(self) -> dict[str, Any]:
        """The arrays, with no check of those that are stored."""
        return {name: vars(self)[name] for name in ("matrix", "counts", "outputs")}

    @cached_property
    def index(self) -> dict[str, int]:
        """Word, exactly as stored, to its row."""
        return {word: row for row, word in enumerate(self.words)}

    def head(self, count: int | None) -> "Vectors":
        """Return the `count` most frequent words, or all for None, without copying their vectors."""
        if count is None or count >= len(self):
            return self
        arrays = {name: array[:count] for name, array in self._held.items() if array is not None}
        return replace(self, words=self.words[:count], **arrays)


def check_same_dimension(source: Vectors, target: Vectors) -> None:
    """Refuse two sets of vectors that cannot share a space."""
    if source.dim != target.dim:
        raise InputError(
            f"The source vectors have {source.dim} dimensions and the target vectors {target.dim}. "
            "Use vectors of one size."
        )
