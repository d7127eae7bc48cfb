"""The reranker: each word's best candidates by all the evidence, with their confidence.

A model stores the finished lists. Look-ups only read them, and a later release's features cannot change them.
"""

from collections.abc import Collection
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.alignment import Alignment, Reranker
from lexanchor.core.run import ALL_CORES, Device, Run, start_run
from lexanchor.core.types import Floats

_LISTED = 20
_DIRECTIONS = {False: "forward", True: "reverse"}
_fitted_on_demand: WeakKeyDictionary[Alignment, Reranker] = WeakKeyDictionary()


def fit_reranker(alignment: Alignment, *, threads: int | None = None, device: Device = "cpu") -> Alignment:
    """Return the alignment with a reranker, which is fitted on its own confident pairs and needs no dictionary."""
    return replace(alignment, reranker=build_reranker(alignment, start_run(threads, device)))


def build_reranker(alignment: Alignment, run: Run, ignored: Collection[str] = ()) -> Reranker:
    """Fit a reranker. `ignored` is as for `PairScorer`."""
    # Imported here, since look-ups in a fitted model need neither Numba nor SciPy.
    from lexanchor.lexicon.confidence import confidences
    from lexanchor.lexicon.scoring import score_alignment

    scored = score_alignment(alignment, run, ignored)
    ends = (scored.graph.sources, scored.graph.targets)
    arrays: dict[str, NDArray[np.int32] | Floats] = {}
    for reverse, name in _DIRECTIONS.items():
        edges = ends[reverse].top(scored.shares[reverse], _LISTED)
        arrays[f"{name}-candidates"] = np.where(edges < 0, -1, ends[not reverse].words[edges]).astype(np.int32)
        chances = np.where(edges < 0, 0, confidences(scored, reverse)[edges])
        arrays[f"{name}-confidences"] = np.minimum.accumulate(chances, axis=1)
    return Reranker({"weights": scored.weights, "agreement": scored.agreement}, arrays)


def reranked_lists(alignment: Alignment, reverse: bool) -> tuple[NDArray[np.int32], Floats]:
    """Return each searchable word's candidates, best first and padded with -1, and their confidences."""
    reranker = alignment.reranker or _fitted_on_demand.get(alignment)
    if reranker is None:
        reranker = _fitted_on_demand[alignment] = build_reranker(alignment, ALL_CORES)
    name = _DIRECTIONS[reverse]
    return reranker.arrays[f"{name}-candidates"], reranker.arrays[f"{name}-confidences"]
