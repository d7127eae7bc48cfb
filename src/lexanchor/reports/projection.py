"""Laying out a picture of the shared space. The page draws it, so that the browser's fonts set the words."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.entries import Entry
from lexanchor.core.transform import Unit
from lexanchor.core.types import Floats

WIDTH, HEIGHT, FONT_SIZE = 1100, 620, 13
_MARGINS = np.array([70, 30])
# The commonest words are mostly grammatical. They lie apart from the rest, and would take both axes for themselves.
_SKIPPED_WORDS = 100
_FREQUENT_WORDS = 2000
_PROJECTED_PAIRS = 300
_LONGEST_WORD = 16
_GAP = 7


class Point(NamedTuple):
    """A word's dot in pixels, and the height of its label's middle."""

    word: str
    x: float
    y: float
    label_y: float


def project_pairs(alignment: Alignment, entries: Sequence[Entry], reverse: bool = False) -> list[tuple[Point, Point]]:
    """Place confident pairs along their two principal components, leaving out any that would cover a better one."""
    pairs = _confident_pairs(entries)
    if len(pairs) < 3:
        return []
    columns = zip(*pairs, strict=True)
    moved = [
        transform.then(Unit()).apply(side.matrix[[side.index[word] for word in words]])
        for words, side, transform in zip(columns, alignment.sides(reverse), alignment.transforms(reverse), strict=True)
    ]
    placed, boxes = [], np.empty((0, 4))
    for words, dots in zip(pairs, _pixels(np.stack(moved, axis=1)).tolist(), strict=True):
        # Labels face away from each other: the upper dot's above it, the lower dot's below.
        offset = -FONT_SIZE if dots[0][1] <= dots[1][1] else FONT_SIZE
        pair = (Point(words[0], *dots[0], dots[0][1] + offset), Point(words[1], *dots[1], dots[1][1] - offset))
        box = _box(pair)
        if not ((boxes[:, :2] < box[2:] + _GAP) & (box[:2] < boxes[:, 2:] + _GAP)).all(axis=1).any():
            placed.append(pair)
            boxes = np.vstack([boxes, box])
    return placed


def _confident_pairs(entries: Sequence[Entry]) -> list[tuple[str, str]]:
    frequent = entries[min(_SKIPPED_WORDS, len(entries) // 10) : _FREQUENT_WORDS]
    firsts = [(entry.word, entry.candidates[0]) for entry in frequent if entry.candidates]
    firsts.sort(key=lambda pair: -(pair[1].score if pair[1].confidence is None else pair[1].confidence))
    pairs = [(word, first.word) for word, first in firsts if word.lower() != first.word.lower()]
    return [pair for pair in pairs if max(map(len, pair)) <= _LONGEST_WORD][:_PROJECTED_PAIRS]


def _pixels(pairs: Floats) -> Floats:
    """Project (pairs, 2, dim) vectors to (pairs, 2, 2) positions that fill the picture."""
    middles = pairs.mean(axis=1)
    axes = np.linalg.svd(middles - middles.mean(axis=0), full_matrices=False)[2][:2]
    flat = np.pad(pairs @ axes.T, ((0, 0), (0, 0), (0, 2 - len(axes))))
    low, high = flat.min(axis=(0, 1)), flat.max(axis=(0, 1))
    shares = (flat - low) / np.maximum(high - low, 1e-6)
    return np.asarray(_MARGINS + shares * ((WIDTH, HEIGHT) - 2 * _MARGINS), np.float32)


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
