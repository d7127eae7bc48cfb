"""Spelling similarity, within and across scripts."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Indel

from lexanchor.core.types import Floats, Ints

Strings = NDArray[Any]

_BUCKET_LETTERS = 2
_LOOKALIKES = 3
_LOOKALIKE_SIMILARITY = 0.66
_BLOCK_SCORES = 4_000_000


def skeleton(word: str) -> str:
    """Return the word transliterated to lower-case ASCII, so without accents."""
    return (word if word.isascii() else anyascii(word) or word).lower()


def skeletons(words: Iterable[str]) -> Strings:
    """Return each word's `skeleton`."""
    return np.array([skeleton(word) for word in words], object)


def similarities(left: Strings, right: Strings, threads: int = 1) -> Floats:
    """Return the normalised Indel similarity of each left string to its right one, from 0 to 1."""
    if not len(left):
        return np.empty(0, np.float32)
    return np.asarray(process.cpdist(left, right, scorer=Indel.normalized_similarity, workers=threads), np.float32)


def lookalikes(source: Strings, target: Strings) -> Ints:
    """Return (n, 2) rows that pair each source with the few targets most like it, of those that begin alike."""
    buckets: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, spellings in enumerate((source, target)):
        for row, spelling in enumerate(spellings):
            buckets[spelling[:_BUCKET_LETTERS]][side].append(row)
    found = [np.empty((0, 2), np.int64)]
    for sources, targets in buckets.values():
        columns = np.array(targets, np.int64)
        block = _BLOCK_SCORES // max(1, len(columns)) + 1
        for start in range(0, len(sources) if targets else 0, block):
            rows = np.array(sources[start : start + block])
            scores = process.cdist(source[rows], target[columns], scorer=Indel.normalized_similarity)
            for _ in range(_LOOKALIKES):
                best = scores.argmax(axis=1)
                close = scores[np.arange(len(rows)), best] >= _LOOKALIKE_SIMILARITY
                found.append(np.column_stack([rows[close], columns[best[close]]]))
                scores[np.arange(len(rows)), best] = 0
    return np.concatenate(found)
