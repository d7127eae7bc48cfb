"""Putting what a reranker knows into the vectors, for programs that can only look for neighbours."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.transform import unit_rows
from lexanchor.core.types import Floats

# A stronger pull gains little more, and costs more of a word's neighbours in its own language.
_PULL = 0.5


def folded(x: Floats, z: Floats, lists: Mapping[str, NDArray[Any]]) -> tuple[Floats, Floats]:
    """Return both sides as unit vectors, each word drawn towards its first translation as far as that is sure."""
    x, z = unit_rows(x), unit_rows(z)
    return _drawn(x, z, lists, "forward"), _drawn(z, x, lists, "reverse")


def _drawn(rows: Floats, others: Floats, lists: Mapping[str, NDArray[Any]], direction: str) -> Floats:
    first = lists[f"{direction}-candidates"][:, 0]  # -1 where there is none; rare words have no list at all
    pulls = _PULL * np.sqrt(lists[f"{direction}-confidences"][:, 0], dtype=np.float32) * (first >= 0)
    moved = rows.copy()
    moved[: len(first)] = unit_rows(rows[: len(first)] + pulls[:, None] * others[first])
    return moved
