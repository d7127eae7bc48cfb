"""Word vectors of one language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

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
    matrix: Floats
    counts: Ints | None = None
    outputs: Floats | None = None
    text: TextSettings = field(default_factory=TextSettings)
    examples: Mapping[str, Sequence[str]] = field(default_factory=dict)
    settings: Mapping[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "matrix", np.asarray(self.matrix, np.float32))
        if self.matrix.ndim != 2 or len(self.matrix) != len(self.words):
            raise InputError(f"{len(self.words)} words need a matrix with a row each, not shape {self.matrix.shape}.")
        if self.counts is not None and len(self.counts) != len(self.words):
            raise InputError(f"{len(self.words)} words need a count each, not {len(self.counts)} counts.")
        if self.outputs is not None and self.outputs.shape != self.matrix.shape:
            raise InputError(f"Output vectors must have shape {self.matrix.shape}, not {self.outputs.shape}.")

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"Vectors({len(self)} words, {self.dim} dimensions)"

    @property
    def dim(self) -> int:
        """The length of each vector."""
        return int(self.matrix.shape[1])

    @cached_property
    def index(self) -> dict[str, int]:
        """Word, exactly as stored, to its row."""
        return {word: row for row, word in enumerate(self.words)}

    def head(self, count: int | None) -> "Vectors":
        """Return the `count` most frequent words, or all for None, without copying their vectors."""
        if count is None or count >= len(self):
            return self
        return replace(
            self,
            words=self.words[:count],
            matrix=self.matrix[:count],
            counts=None if self.counts is None else self.counts[:count],
            outputs=None if self.outputs is None else self.outputs[:count],
        )


def check_same_dimension(source: Vectors, target: Vectors) -> None:
    """Refuse two sets of vectors that cannot share a space."""
    if source.dim != target.dim:
        raise InputError(
            f"The source vectors have {source.dim} dimensions and the target vectors {target.dim}. "
            "Use vectors of one size."
        )
