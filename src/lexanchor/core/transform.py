"""Plain-data steps that move vectors into another space."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from lexanchor.core.types import Floats

_BLOCK_VALUES = 1 << 22


def unit_rows(matrix: Floats) -> Floats:
    """Return the rows scaled to length 1. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    lengths[lengths == 0] = 1
    return np.asarray(matrix / lengths[:, None], np.float32)


@dataclass(frozen=True, eq=False)
class Unit:
    """Scale each row to length 1."""

    def __call__(self, rows: Floats) -> Floats:
        return unit_rows(rows)


@dataclass(frozen=True, eq=False)
class Subtract:
    """Subtract a stored (dim,) mean."""

    array: Floats

    def __call__(self, rows: Floats) -> Floats:
        return rows - self.array.astype(np.float32, copy=False)


@dataclass(frozen=True, eq=False)
class Multiply:
    """Multiply rows by a (dim in, dim out) matrix."""

    array: Floats

    def __call__(self, rows: Floats) -> Floats:
        return rows @ self.array.astype(np.float32, copy=False)


Step: TypeAlias = Unit | Subtract | Multiply


@dataclass(frozen=True, eq=False)
class Transform:
    """Ordered steps; with none, the identity."""

    steps: tuple[Step, ...] = ()

    def then(self, *steps: Step) -> "Transform":
        """Return this transform followed by more steps."""
        return Transform(self.steps + steps)

    def apply(self, matrix: Floats) -> Floats:
        """Return the moved rows. Works in blocks, so it needs little memory beyond the result."""
        if not self.steps:
            return matrix
        moved = np.empty((len(matrix), self._move(matrix[:0]).shape[1]), np.float32)
        block = max(1, _BLOCK_VALUES // matrix.shape[1])
        for start in range(0, len(matrix), block):
            moved[start : start + block] = self._move(matrix[start : start + block])
        return moved

    def _move(self, rows: Floats) -> Floats:
        for step in self.steps:
            rows = step(rows)
        return rows
