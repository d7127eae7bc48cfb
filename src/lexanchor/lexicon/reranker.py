"""Reading a reranker's stored lists."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.alignment import DIRECTIONS, REASON_UNIT, Alignment, Reranker
from lexanchor.core.errors import InputError
from lexanchor.core.run import ALL_CORES
from lexanchor.core.types import Floats

_fitted_on_demand: WeakKeyDictionary[Alignment, Reranker | None] = WeakKeyDictionary()


def _reranker(alignment: Alignment) -> Reranker:
    if alignment.reranker is None and alignment not in _fitted_on_demand:
        # Imported here, since look-ups in a fitted model need neither Numba nor SciPy.
        from lexanchor.evidence.reranker import plain_sources, reranked

        _fitted_on_demand[alignment] = reranked(alignment, plain_sources(alignment, ALL_CORES), ALL_CORES).reranker
    return alignment.reranker or _fitted_on_demand[alignment]  # type: ignore[return-value]


def reranked_lists(alignment: Alignment, reverse: bool) -> tuple[NDArray[np.int32], Floats]:
    """Return each searchable word's candidates, best first and padded with -1, and their confidences."""
    arrays, name = _reranker(alignment).arrays, DIRECTIONS[reverse]
    return arrays[f"{name}-candidates"], arrays[f"{name}-confidences"]


def reasons(alignment: Alignment, row: int, column: int, reverse: bool) -> dict[str, float]:
    """Return the log odds by which each kind of evidence favours a candidate, strongest first; none if unlisted."""
    reranker = _reranker(alignment)
    if "reasons" not in reranker.parameters:
        raise InputError("This model's reranker has not kept its reasons. Fit it again with lexanchor rerank.")
    places = np.flatnonzero(reranked_lists(alignment, reverse)[0][row : row + 1] == column)
    if not len(places):
        return {}
    values = reranker.arrays[f"{DIRECTIONS[reverse]}-reasons"][row, places[0]].tolist()
    named = sorted(zip(reranker.parameters["reasons"], values, strict=True), key=lambda each: -abs(each[1]))
    return {name: round(value * REASON_UNIT, 1) for name, value in named if value}
