"""Word vectors of one language."""

import importlib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from lexanchor.core.checks import check_integer
from lexanchor.core.deferred import ArrayField, Deferred
from lexanchor.core.errors import InputError
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import Floats, Ints


class UnknownWordError(InputError, KeyError):
    """A word that has no vector."""

    __str__ = InputError.__str__


def _library(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise InputError(f"This needs {name}, which lexanchor does not install. Run: pip install {name}") from error


def _as_floats(values: ArrayLike) -> Floats:
    try:
        return np.asarray(values, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"Vectors must be numbers, as many for each word: {error}") from None


@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """One language's words and their vectors.

    `word in vectors` and `vectors[word]` take a word as it is stored, capitals included. A list of words gives a
    matrix, and an unknown word a `KeyError`. Iterating gives the words.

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
    matrix: ArrayField[Floats] = ArrayField(_as_floats)  # noqa: RUF009
    counts: ArrayField[Ints | None] = ArrayField(optional=True)  # noqa: RUF009
    outputs: ArrayField[Floats | None] = ArrayField(optional=True)  # noqa: RUF009
    text: TextSettings = field(default_factory=TextSettings)
    examples: Mapping[str, Sequence[str]] = field(default_factory=dict)
    settings: Mapping[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if isinstance(self.words, str) or not isinstance(self.words, Sized):
            raise InputError(f"Vectors takes a list of words, not {type(self.words).__name__}. See as_vectors.")
        matrix, counts, outputs = self._held.values()
        if len(matrix.shape) != 2 or len(matrix) != len(self.words):
            raise InputError(f"{len(self.words)} words need a matrix with a row each, not shape {matrix.shape}.")
        if counts is not None and len(counts) != len(self.words):
            raise InputError(f"{len(self.words)} words need a count each, not {len(counts)} counts.")
        if outputs is not None and outputs.shape != matrix.shape:
            raise InputError(f"Output vectors must have shape {matrix.shape}, not {outputs.shape}.")

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self._row(word) is not None

    def __getitem__(self, words: str | Iterable[str]) -> Floats:
        # A copy, so that arithmetic in place cannot change the model.
        return self.matrix[self._rows(words)][0] if isinstance(words, str) else self.matrix[self._rows(words)]

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.matrix, dtype, copy=copy)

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

    def neighbours(self, query: str | ArrayLike, k: int = 10) -> list[tuple[str, float]]:
        """Return the `k` nearest words and their cosines, best first.

        Args:
            query: A word, which is left out of the result, or a (dim,) vector of this space. To search across
                languages, take both sides from `Alignment.aligned`.
            k: How many.
        """
        check_integer("k", k, 1)
        vector = self[query] if isinstance(query, str) else self._query(query)
        cosines = self.matrix @ (vector / (np.linalg.norm(vector) or 1)) / self._lengths
        own = self._row(query) if isinstance(query, str) else None
        rows = [row for row in np.argsort(-cosines, kind="stable")[: k + 1].tolist() if row != own]
        return [(self.words[row], float(cosines[row])) for row in rows[:k]]

    def to_gensim(self) -> Any:
        """Return a copy as gensim's `KeyedVectors`. Needs gensim."""
        keyed = _library("gensim").models.KeyedVectors(self.dim)
        keyed.add_vectors(list(self.words), np.array(self.matrix))
        return keyed

    def to_frame(self) -> Any:
        """Return a copy as a pandas `DataFrame`, with the words as its index. Needs pandas."""
        pandas = _library("pandas")
        return pandas.DataFrame(np.array(self.matrix), index=pandas.Index(list(self.words), name="word"))

    @cached_property
    def _lengths(self) -> Floats:
        lengths = np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix))
        return np.where(lengths, lengths, np.float32(1))

    def _row(self, word: str) -> int | None:
        return self.index.get(word, self.index.get(unicodedata.normalize("NFC", word)))

    def _rows(self, words: str | Iterable[str]) -> list[int]:
        rows = []
        for word in words if isinstance(words, Iterable) and not isinstance(words, str) else [words]:
            if not isinstance(word, str):
                raise InputError(
                    f"Vectors are indexed by a word or a list of words, not {type(word).__name__}. "
                    "For rows, index `matrix`."
                )
            if (row := self._row(word)) is None:
                hint = f", but {word.lower()!r} is" if word.lower() in self else ""
                raise UnknownWordError(f"{word!r} is not in the vocabulary{hint}.")
            rows.append(row)
        return rows

    def _query(self, query: ArrayLike) -> Floats:
        vector = np.asarray(query, object)
        if vector.shape in ((self.dim,), (1, self.dim)) and np.isfinite(found := _as_floats(query)).all():
            return found.ravel()
        raise InputError(
            f"A query is a word, or one vector of {self.dim} finite numbers, "
            f"not {type(query).__name__} of shape {vector.shape}."
        )


def check_same_dimension(source: Vectors, target: Vectors) -> None:
    """Refuse two sets of vectors that cannot share a space."""
    if source.dim != target.dim:
        raise InputError(
            f"The source vectors have {source.dim} dimensions and the target vectors {target.dim}. "
            "Use vectors of one size."
        )
