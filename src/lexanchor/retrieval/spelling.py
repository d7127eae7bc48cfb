"""Spelling similarity, within and across scripts."""

import re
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
_LEAST_SOUNDS = 3
_SOUNDALIKE_SIMILARITY = 0.5
_COMMONEST_HOMOPHONES = 20
# Latin letters whose sound depends on their neighbours, in the languages from which most loans and names come.
_RESPELLINGS = {"ph": "f", "[ts]ion": "sn", "c(?=[eiy])": "s", "x": "ks", "g(?=[eiy])": "j", "gh(?=t|$)": ""}
_RESPELLED = re.compile("|".join(f"({pattern})" for pattern in _RESPELLINGS))
_RESPELLED_AS = ("", *_RESPELLINGS.values())
# Scripts differ most in their vowels and aspiration, and in these pairs of consonants.
_MERGED = str.maketrans("cqzvm", "kkjwn", "aeiouyh")


def skeleton(word: str) -> str:
    """Return the word transliterated to lower-case ASCII, so without accents."""
    return (word if word.isascii() else anyascii(word) or word).lower()


def skeletons(words: Iterable[str]) -> Strings:
    """Return each word's `skeleton`."""
    return np.array([skeleton(word) for word in words], object)


def sound_key(spelling: str) -> str:
    """Return a skeleton's consonants, roughly as they sound, which a loan keeps in another script."""
    letters = re.sub("[^a-z]", "", spelling)
    sounds = _RESPELLED.sub(lambda found: _RESPELLED_AS[found.lastindex or 0], letters).translate(_MERGED)
    return "a" * letters.startswith(tuple("aeiou")) + re.sub(r"(.)\1+", r"\1", sounds)


def soundalikes(source: Strings, target: Strings, source_keys: Strings, target_keys: Strings) -> Ints:
    """Return (n, 2) rows that pair each source with the target of the same sound key that is spelled most like it."""
    homophones: dict[str, list[int]] = defaultdict(list)
    for column, key in enumerate(target_keys):
        if len(key) >= _LEAST_SOUNDS and len(homophones[key]) < _COMMONEST_HOMOPHONES:
            homophones[key].append(column)
    found = [(row, column) for row, key in enumerate(source_keys) for column in homophones.get(key, ())]
    pairs = np.array(found, np.int64).reshape(-1, 2)
    alike = similarities(source[pairs[:, 0]], target[pairs[:, 1]])
    order = np.argsort(-alike, kind="stable")[: np.count_nonzero(alike >= _SOUNDALIKE_SIMILARITY)]
    return pairs[order[np.sort(np.unique(pairs[order, 0], return_index=True)[1])]]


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
