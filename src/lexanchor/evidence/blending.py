"""Steadying rare words' vectors with those of words that share character n-grams or a lemma."""

import unicodedata
from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from lexanchor.core.types import Floats, Ints

_GRAM_LENGTHS = (4, 5, 6)
_LONGEST_WORD = 40
# There are several times as many grams as words, so their means are taken a few dimensions at a time.
_BLOCK_COLUMNS = 32
_TRUSTED_COUNT = 200
# A shared lemma counts as this many shared n-grams.
_LEMMA_GRAMS = 4


class Pull(NamedTuple):
    """A word seen n times takes `strength` / sqrt(n) of its relatives' mean, as its own error falls with sqrt(n).

    That holds where the mean predicts words with at least `full_slope`. Where spelling says less, the pull fades.
    """

    strength: float
    full_slope: float


def _grams(word: str) -> list[str]:
    if " " in word or not (word.isalpha() or any(unicodedata.category(letter).startswith("M") for letter in word)):
        return []
    marked = f"<{word.lower()[:_LONGEST_WORD]}>"
    # In Chinese and its like, one character says as much as several letters.
    lengths = (1, 2) if unicodedata.east_asian_width(word[0]) == "W" else _GRAM_LENGTHS
    grams = (marked[start : start + length] for length in lengths for start in range(len(marked) - length + 1))
    return [gram for gram in dict.fromkeys(grams) if gram not in ("<", ">")]


class Relatives:
    """Each word's relatives by shared n-grams, of which the rarer count for more, and by `lemmas`, an id for each."""

    def __init__(self, words: Sequence[str], counts: Ints, lemmas: Ints) -> None:
        numbering: dict[str, int] = {}
        grams, ends = array("i"), [0]
        for word in words:
            grams.extend([numbering.setdefault(gram, len(numbering)) for gram in _grams(word)])
            ends.append(len(grams))
        holds = sparse.csr_array((np.ones(len(grams), np.float32), grams, ends), (len(words), max(1, len(numbering))))
        forms = sparse.csr_array((np.ones(len(words), np.float32), (np.arange(len(words)), lemmas)))
        holds, forms = (matrix[:, np.flatnonzero(matrix.sum(axis=0) > 1)] for matrix in (holds, forms))
        self._holds = sparse.hstack([holds, forms], format="csr")  # (words, shared grams and lemmas)
        self._trust = np.sqrt(np.clip(counts, 1, _TRUSTED_COUNT)).astype(np.float32)
        importance = self._holds.sum(axis=0) ** -0.5
        importance[holds.shape[1] :] *= _LEMMA_GRAMS
        self._gram_weights = importance / (self._holds.T @ self._trust)
        self._own_share = (self._holds @ self._gram_weights) * self._trust
        others = self._holds @ importance - self._own_share
        self._totals = (others + 0.1).astype(np.float32)
        self._errors = (np.maximum(counts, 1) ** -0.5).astype(np.float32)

    def blend(self, rows: Floats, pull: Pull) -> Floats:
        """Return the (words, dim) unit rows, each moved towards the mean of its relatives."""
        moved = np.empty_like(rows)
        for start in range(0, rows.shape[1], _BLOCK_COLUMNS):
            part = rows[:, start : start + _BLOCK_COLUMNS]
            gram_means = self._holds.T @ (part * self._trust[:, None])
            gram_means *= self._gram_weights[:, None]
            moved[:, start : start + _BLOCK_COLUMNS] = self._holds @ gram_means - part * self._own_share[:, None]
        moved /= self._totals[:, None]
        slope = np.vdot(moved, rows) / max(float(np.vdot(moved, moved)), 1e-9)
        moved *= np.clip(slope / pull.full_slope, 0, 1) * pull.strength * self._errors[:, None]
        moved += rows
        return moved
