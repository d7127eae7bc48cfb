"""One language's words, as evidence sees them."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse

from lexanchor.core.corpus import Corpus
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.transform import unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.retrieval.spelling import Strings, skeletons, sound_key
from lexanchor.text.compounds import compound_parts
from lexanchor.text.phrase_lemmas import with_phrase_lemmas
from lexanchor.text.stems import stem_function

_MOST_PARTS = 4


def numbered(values: Iterable[Hashable]) -> Ints:
    """Give equal values the same number, in order of first appearance."""
    numbering: dict[Hashable, int] = {}
    return np.array([numbering.setdefault(value, len(numbering)) for value in values], np.int64)


@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    """Words and their counts. All else is derived from those, once, and has one value for each word.

    Attributes:
        words: Most frequent first.
        counts: (words,) occurrences.
        text: How the text was turned into words.
    """

    words: Sequence[str]
    counts: Ints
    text: TextSettings = field(default_factory=TextSettings)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def index(self) -> dict[str, int]:
        """Word to its row."""
        return {word: row for row, word in enumerate(self.words)}

    @cached_property
    def lowered(self) -> list[str]:
        """The words in lower case."""
        return [word.lower() for word in self.words]

    @cached_property
    def spellings(self) -> Strings:
        """The words in lower-case ASCII."""
        return skeletons(self.lowered)

    @cached_property
    def sounds(self) -> Strings:
        """The spellings' consonants, roughly as they sound."""
        return np.array(list(map(sound_key, self.spellings)), object)

    @cached_property
    def log_lengths(self) -> Floats:
        """The logarithms of the spellings' lengths."""
        return np.log([max(1, len(spelling)) for spelling in self.spellings], dtype=np.float32)

    @cached_property
    def log_ranks(self) -> Floats:
        """The logarithms of the ranks, with the commonest words drawn together."""
        return np.log(np.arange(len(self)) + 30, dtype=np.float32)

    @cached_property
    def lemmatize(self) -> Callable[[str], str]:
        """From a lower-case word to its lemma or, in a language with no lemmatiser, to its learned stem."""
        return with_phrase_lemmas(stem_function(self.text, self._ranks), self.lowered)

    @cached_property
    def _ranks(self) -> dict[str, int]:
        """Lower-case word to its rank among those that are no phrases."""
        return {word: rank for rank, word in enumerate(dict.fromkeys(word for word in self.lowered if " " not in word))}

    @cached_property
    def lemmas(self) -> list[str]:
        """The words' lemmas."""
        return list(map(self.lemmatize, self.lowered))

    @cached_property
    def lemma_ids(self) -> Ints:
        """A number that the forms of one lemma share."""
        return numbered(self.lemmas)

    @cached_property
    def is_phrase(self) -> NDArray[np.bool_]:
        """Marks the entries of several words."""
        return np.array([" " in word for word in self.words], bool)

    @cached_property
    def parts(self) -> Ints:
        """(words, 4) rows, padded with -1: a phrase's rarest words, a compound's two, or else the word itself."""
        rows = {word: row for row, word in reversed(list(enumerate(self.lowered)))}
        parts = np.full((len(self), _MOST_PARTS), -1)
        for row, word in enumerate(self.lowered):
            if " " in word:
                pieces = ([piece] if piece in rows else regex.findall(r"\w+", piece) for piece in word.split(" "))
                found = sorted(rows[part] for piece in pieces for part in piece if part in rows)[-_MOST_PARTS:]
            else:
                found = list(compound_parts(word, rows))
            parts[row, : len(found) or 1] = found or row
        return parts

    @cached_property
    def part_weights(self) -> Floats:
        """(words, 4): each part's share of the meaning. The commonest words have little."""
        weights = np.where(self.parts < 0, 0, np.log1p((np.maximum(self.parts, 0) + 5) / 50)).astype(np.float32)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))

    def composed(self, vectors: Floats) -> Floats:
        """Return the unit mean of each word's parts, for the (n, dim) `vectors` of the first words."""
        parts, weights = self.parts[: len(vectors)], self.part_weights[: len(vectors)]
        held = (parts >= 0) & (parts < len(vectors))
        means = sparse.csr_array((weights[held], (np.nonzero(held)[0], parts[held])), (len(vectors),) * 2) @ vectors
        return unit_rows(means)

    def pooled(self, vectors: Floats, rows: Ints | slice) -> Floats:
        """Return the unit mean over each word's lemma, for the (n, dim) `vectors` of some `rows`."""
        lemmas, weights = self.lemma_ids[rows], np.sqrt(self.counts[rows] + 1, dtype=np.float32)
        return unit_rows(sparse.csr_array((weights, (lemmas, np.arange(len(lemmas))))) @ vectors)[lemmas]

    @cached_property
    def inflected(self) -> NDArray[np.bool_]:
        """Marks the words that are nobody's lemma. "buch" is one, though it may be read as a form of "buchen"."""
        dictionary_forms = set(self.lemmas)
        return np.array([word not in dictionary_forms for word in self.lowered], bool)


def vocabulary_of(side: Corpus | Vectors, size: int | None = None) -> Vocabulary:
    """Return the `size` commonest words."""
    if isinstance(side, Corpus):
        counts = side.count_array
    elif side.counts is not None and np.max(side.counts) > 1:
        counts = np.asarray(side.counts, np.int64)
    else:
        # Vector files have no counts, and ones or shares say nothing. Zipf's law gives those of 100 million tokens.
        counts = 10_000_000 // np.arange(1, len(side) + 1) + 1
    return Vocabulary(side.words[:size], counts[:size], side.text)


def shared_numbers(source: Iterable[Hashable], target: Iterable[Hashable]) -> list[Ints]:
    """Number both sides' values together, so that pairs can be compared without their strings."""
    source = list(source)
    return np.split(numbered([*source, *target]), [len(source)])
