"""From a candidate's standing among its rivals to the chance that it is right."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from lexanchor.core.alignment import DIRECTIONS, REASON_UNIT, Alignment, Reranker
from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.scoring import enough_pairs, reweighted
from lexanchor.mapping.diagnosis import distinctness_of, preservation

# One logistic regression for all languages, on the columns of `signals`. benchmarks/calibration.py fits it.
COEFFICIENTS = (-1.73, 2.93, -0.09, 0.03, 0.21, 0.61, 1.36, 0.78)
_BLOCK_WORDS = 20_000


class Quality(NamedTuple):
    """The two measures of how well the vectors are aligned. Too few words have no distinctness."""

    distinctness: float | None
    preservation: float


def quality_of(alignment: Alignment, pairs: Ints, run: Run) -> Quality:
    """Measure the vectors as a reranker sees them, re-weighted on its (n, 2) pairs."""
    if enough_pairs(pairs, alignment.source.dim):
        alignment = reweighted(alignment, pairs)
    return Quality(distinctness_of(alignment, run), preservation(alignment, run))


def signals(reranker: Reranker, quality: Quality, direction: str, rows: Ints) -> Floats:
    """Return (rows, listed, 8): what the confidence of some words' candidates is computed from."""
    parameters: Mapping[str, Any] = reranker.parameters
    shares = np.maximum(reranker.arrays[f"{direction}-shares"][rows].astype(np.float32), -30)
    unit = np.float32(REASON_UNIT / parameters["weights"]["vectors"]["csls"])
    vectors, spelling = (
        unit * reranker.arrays[f"{direction}-reasons"][rows, :, parameters["reasons"].index(name)]
        for name in ("vectors", "spelling")
    )
    columns = (
        1,
        np.exp(shares),
        shares,
        np.log(rows[:, None] + 30) - 8,
        vectors,
        np.log1p(np.maximum(spelling, 0)),
        np.log(np.clip(quality.distinctness or 0, 0.9, 2.5)),
        np.log(np.clip(quality.preservation, 0, 0.5) + 0.02),
    )
    return np.stack(np.broadcast_arrays(*columns), axis=-1, dtype=np.float32)


def confidences(found: Floats, coefficients: Any = COEFFICIENTS) -> Floats:
    """Return each candidate's chance of being right, given its `signals`. None is likelier than an earlier one."""
    return np.asarray(np.minimum.accumulate(expit(found @ np.array(coefficients, np.float32)), axis=1), np.float32)


def list_confidences(reranker: Reranker, quality: Quality, coefficients: Any = COEFFICIENTS) -> dict[str, Floats]:
    """Return the confidences of both directions' lists, under the names by which a reranker stores them."""
    found = {}
    for name in DIRECTIONS:
        listed = reranker.arrays[f"{name}-candidates"] >= 0
        blocks = np.array_split(np.arange(len(listed)), len(listed) // _BLOCK_WORDS + 1)
        chances = [confidences(signals(reranker, quality, name, rows), coefficients) for rows in blocks]
        found[f"{name}-confidences"] = np.where(listed, np.concatenate(chances), np.float32(0))
    return found
