"""Laying out a picture of the shared space. The page draws it, so that the browser's fonts set the words."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.entries import Entry
from lexanchor.core.transform import Unit
from lexanchor.core.types import Floats
from lexanchor.core.vectors import Vectors

WIDTH, HEIGHT, FONT_SIZE = 1100, 620, 13
_MARGINS = np.array([75, 30])
# The commonest words are mostly grammatical. They lie apart from the rest, and would take both axes for themselves.
_SKIPPED_WORDS = 100
_FREQUENT_WORDS = 2000
_PROJECTED_PAIRS = 300
_GAP = 7


class Point(NamedTuple):
    """A word's dot in pixels, and the height of its label's middle."""

    word: str
    x: float
    y: float
    label_y: float


def project_pairs(alignment: Alignment, entries: Sequence[Entry], reverse: bool = False) -> list[tuple[Point, Point]]:
    """Place confident pairs along their two principal components, leaving out any that would cover a better one."""
    pairs = _confident_pairs(entries, *alignment.sides(reverse))
    if len(pairs) < 3:
        return []
    columns = zip(*pairs, strict=True)
    moved = [
        transform.then(Unit()).apply(side.matrix[[side.index[word] for word in words]])
        for words, side, transform in zip(columns, alignment.sides(reverse), alignment.transforms(reverse), strict=True)
    ]
    flat = _principal_plane(np.stack(moved, axis=1))
    kept, boxes = [], np.empty((0, 4))
    for place, pair in enumerate(_placed(pairs, flat)):
        box = _box(pair)
        if not ((boxes[:, :2] < box[2:] + _GAP) & (box[:2] < boxes[:, 2:] + _GAP)).all(axis=1).any():
            kept.append(place)
            boxes = np.vstack([boxes, box])
    # Those that are left spread out to fill the picture, which can only part them further.
    return _placed([pairs[place] for place in kept], flat[kept])


def _confident_pairs(entries: Sequence[Entry], queries: Vectors, targets: Vectors) -> list[tuple[str, str]]:
    frequent = entries[min(_SKIPPED_WORDS, len(entries) // 10) : _FREQUENT_WORDS]
    firsts = [(entry.word, entry.candidates[0]) for entry in frequent if entry.candidates]
    # A kept translation, or a lemma, may have no vector.
    firsts = [(word, first) for word, first in firsts if word in queries.index and first.word in targets.index]
    firsts.sort(key=lambda pair: -(pair[1].score if pair[1].confidence is None else pair[1].confidence))
    return [(word, first.word) for word, first in firsts if _is_worth_drawing(word, first.word)][:_PROJECTED_PAIRS]


def _is_worth_drawing(*words: str) -> bool:
    """Copies and numbers say little about a space, and a very long word would not fit."""
    is_copy = words[0].lower() == words[1].lower()
    return not is_copy and all(any(map(str.isalpha, word)) and _width(word) <= 2 * _MARGINS[0] for word in words)


def _principal_plane(pairs: Floats) -> Floats:
    """Project (pairs, 2, dim) vectors to (pairs, 2, 2), on the axes along which the pairs' midpoints vary most."""
    middles = pairs.mean(axis=1)
    axes = np.linalg.svd(middles - middles.mean(axis=0), full_matrices=False)[2][:2]
    return np.pad(pairs @ axes.T, ((0, 0), (0, 0), (0, 2 - len(axes))))


def _placed(pairs: list[tuple[str, str]], flat: Floats) -> list[tuple[Point, Point]]:
    low, high = flat.min(axis=(0, 1)), flat.max(axis=(0, 1))
    pixels = _MARGINS + (flat - low) / np.maximum(high - low, 1e-6) * ((WIDTH, HEIGHT) - 2 * _MARGINS)
    placed = []
    for (word, translation), ((x, y), (other_x, other_y)) in zip(pairs, pixels.tolist(), strict=True):
        # Labels face away from each other: the upper dot's above it, the lower dot's below.
        offset = -FONT_SIZE if y <= other_y else FONT_SIZE
        placed.append((Point(word, x, y, y + offset), Point(translation, other_x, other_y, other_y - offset)))
    return placed


def _box(pair: tuple[Point, Point]) -> Floats:
    """Return the left, top, right and bottom of a pair's dots and labels."""
    corners = [
        (point.x + sign * _width(point.word) / 2, point.label_y + sign * FONT_SIZE / 2)
        for point in pair
        for sign in (-1, 1)
    ]
    return np.concatenate([np.min(corners, axis=0), np.max(corners, axis=0)])


def _width(word: str) -> float:
    """Estimate a label's width generously, since the font is not known."""
    return FONT_SIZE * sum(1 if unicodedata.east_asian_width(letter) in "WF" else 0.62 for letter in word)
