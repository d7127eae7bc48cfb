"""A corpus as token ids."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import Ints

# Longer lines are cut into pieces, as in word2vec, so that threads share them and none is truncated.
MAX_PIECE_TOKENS = 1000
_COUNTED_AT_ONCE = 1 << 22


@dataclass(frozen=True, eq=False)
class Corpus:
    """A vocabulary, and the text as ids into it. Words outside the vocabulary are left out of the text.

    Attributes:
        counts: Word to count, most frequent first. A word's position is its id.
        tokens: (tokens,) ids, memory-mapped.
        offsets: (pieces + 1,), memory-mapped. Piece i, a line or part of one, is tokens[offsets[i]:offsets[i + 1]].
        text: How the text was turned into words.
        examples: Word to a few sentences that hold it, as they were written.
        readings: How many times over the text stands in `tokens`, each time with other phrases joined.
    """

    counts: Mapping[str, int] = field(repr=False)
    tokens: NDArray[np.int32] = field(repr=False)
    offsets: Ints = field(repr=False)
    text: TextSettings = field(default_factory=TextSettings)
    examples: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)
    readings: int = 1

    @cached_property
    def words(self) -> list[str]:
        """The vocabulary, most frequent first."""
        return list(self.counts)

    @cached_property
    def index(self) -> dict[str, int]:
        """Word to id."""
        return {word: row for row, word in enumerate(self.counts)}

    @cached_property
    def count_array(self) -> Ints:
        """(words,) counts, by id."""
        return np.fromiter(self.counts.values(), np.int64, len(self.counts))

    @cached_property
    def trained_counts(self) -> Ints:
        """(words,) how often an average reading holds each id. A word that is joined into a phrase is not counted."""
        if self.readings == 1:
            return self.count_array
        parts = np.array_split(self.tokens, len(self.tokens) // _COUNTED_AT_ONCE + 1)
        totals = sum(np.bincount(part, minlength=len(self.counts)) for part in parts)
        return np.asarray(np.maximum(totals // self.readings, 1), np.int64)
