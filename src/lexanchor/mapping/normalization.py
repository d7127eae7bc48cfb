"""Normalisations that come before a mapping, as transforms that can be applied to new words."""

from typing import Literal, TypeAlias

import numpy as np

from lexanchor.core.transform import Multiply, Subtract, Transform, Unit, unit_rows
from lexanchor.core.types import Floats, Ints

# "center" is VecMap's unit length, zero mean, unit length.
Normalization: TypeAlias = Literal["none", "unit", "center"]

_BLOCK_ROWS = 8192


def normalizer(matrix: Floats, normalization: Normalization) -> Transform:
    """Return the transform that normalises these vectors."""
    if normalization == "none":
        return Transform()
    if normalization == "unit":
        return Transform((Unit(),))
    total = np.zeros(matrix.shape[1])
    for start in range(0, len(matrix), _BLOCK_ROWS):
        total += unit_rows(matrix[start : start + _BLOCK_ROWS]).sum(axis=0, dtype=np.float64)
    return Transform((Unit(), Subtract((total / len(matrix)).astype(np.float32)), Unit()))


def normalized(matrix: Floats) -> Floats:
    """Return the rows at unit length, centred, and at unit length again."""
    return normalizer(matrix, "center").apply(matrix)


def normalized_rows(matrix: Floats, rows: Ints, transform: Transform) -> Floats:
    """Return `transform.apply(matrix[rows])` without holding a second copy of the rows."""
    gathered = matrix[rows]
    for start in range(0, len(rows), _BLOCK_ROWS):
        gathered[start : start + _BLOCK_ROWS] = transform.apply(gathered[start : start + _BLOCK_ROWS])
    return gathered


def pivot_of(source_transform: Transform, target_normalizer: Transform) -> Transform:
    """Return the transform that takes source vectors among the untouched target vectors, as cosines see them.

    Where the target was centred, that means putting its mean back.
    """
    means = [step.array for step in target_normalizer.steps if isinstance(step, Subtract)]
    if not means:
        return source_transform
    # Unit vectors with mean m lie at a root-mean-square distance of √(1 - |m|²) from it.
    spread = np.sqrt(max(0.0, 1 - float(means[0] @ means[0])))
    return source_transform.then(
        Unit(), Multiply(spread * np.eye(len(means[0]), dtype=np.float32)), Subtract(-means[0])
    )
