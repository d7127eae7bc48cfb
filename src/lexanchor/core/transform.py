"""Plain-data steps that move vectors into another space."""

from dataclasses import dataclass
from typing import TypeAlias, get_args

import numpy as np

from lexanchor.core.errors import InputError
from lexanchor.core.types import Floats

_BLOCK_VALUES = 1 << 22


def unit_rows(matrix: Floats) -> Floats:
    """Return the rows scaled to length 1. A zero row stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
    lengths[lengths == 0] = 1
    return np.asarray(matrix / lengths[:, None], np.float32)


def _check_array(step: str, array: object, axes: int) -> None:
    if not isinstance(array, np.ndarray) or array.dtype.kind not in "fiu":
        found = f"one of {array.dtype}" if isinstance(array, np.ndarray) else type(array).__name__
        raise InputError(f"{step} needs a NumPy array of real numbers, not {found}.")
    if array.ndim != axes or not array.size:
        raise InputError(f"{step} needs a {'matrix' if axes == 2 else 'vector'}, not an array of shape {array.shape}.")
    if not np.abs(array).max() <= np.finfo(np.float32).max:
        raise InputError(f"{step} needs finite float32 values, and this array has NaN or larger ones.")


@dataclass(frozen=True, eq=False)
class Unit:
    """Scale each row to length 1."""

    def __call__(self, rows: Floats) -> Floats:
        return unit_rows(rows)


@dataclass(frozen=True, eq=False)
class Subtract:
    """Subtract a stored (dim,) mean."""

    array: Floats

    def __post_init__(self) -> None:
        _check_array("Subtract", self.array, 1)

    def __call__(self, rows: Floats) -> Floats:
        return rows - np.asarray(self.array, np.float32)


@dataclass(frozen=True, eq=False)
class Multiply:
    """Multiply rows by a (dim in, dim out) matrix."""

    array: Floats

    def __post_init__(self) -> None:
        _check_array("Multiply", self.array, 2)

    def __call__(self, rows: Floats) -> Floats:
        return rows @ np.asarray(self.array, np.float32)


Step: TypeAlias = Unit | Subtract | Multiply


@dataclass(frozen=True, eq=False)
class Transform:
    """Ordered `Unit`, `Subtract` and `Multiply` steps; with none, the identity.

    Raises:
        InputError: A step is of another kind, which could not be saved, or does not fit the step before it.
    """

    steps: tuple[Step, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.steps, tuple):
            raise InputError(
                f"A Transform takes a tuple of steps, such as (Unit(), Multiply(matrix)), "
                f"not {type(self.steps).__name__}."
            )
        for step in self.steps:
            if type(step) not in get_args(Step):
                raise InputError(
                    f"A step of type {type(step).__name__} cannot be saved. "
                    "Use Unit(), Subtract(mean) and Multiply(matrix)."
                )
        self.output_dim(next((len(step.array) for step in self.steps if not isinstance(step, Unit)), 0))

    def output_dim(self, dim: int) -> int:
        """Return the length of a moved vector of length `dim`, or refuse a step that does not fit it."""
        for step in self.steps:
            if not isinstance(step, Unit):
                if len(step.array) != dim:
                    raise InputError(
                        f"{type(step).__name__} has an array of shape {step.array.shape}, which does not fit vectors "
                        f"of {dim} dimensions. Its first axis must have that length."
                    )
                dim = step.array.shape[-1]
        return dim

    def then(self, *steps: Step) -> "Transform":
        """Return this transform followed by more steps."""
        return Transform(self.steps + steps)

    def apply(self, matrix: Floats) -> Floats:
        """Return the moved rows. Works in blocks, so it needs little memory beyond the result."""
        if not self.steps:
            return matrix
        moved = np.empty((len(matrix), self.output_dim(matrix.shape[1])), np.float32)
        block = max(1, _BLOCK_VALUES // matrix.shape[1])
        for start in range(0, len(matrix), block):
            moved[start : start + block] = self._move(matrix[start : start + block])
        return moved

    def _move(self, rows: Floats) -> Floats:
        for step in self.steps:
            rows = step(rows)
        return rows
