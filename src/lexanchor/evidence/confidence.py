"""From a candidate's standing among its rivals to the chance that it is right."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from lexanchor.core.types import Floats
from lexanchor.evidence.scoring import ScoredGraph

# One logistic regression for all languages, on the columns of `signals`. benchmarks/calibration.py fits it.
COEFFICIENTS = (-2.3, 0.09, 0.2, 4.12, -0.09, 2.53)


def signals(scored: ScoredGraph, reverse: bool) -> Floats:
    """Return (edges, 6): what the confidence of each edge is computed from, for one direction."""
    own, other = scored.shares[::-1] if reverse else scored.shares
    queries = scored.graph.targets if reverse else scored.graph.sources
    columns: tuple[ArrayLike, ...] = (
        1,
        np.maximum(own, -12),
        np.maximum(other, -12),
        np.exp(own),
        np.log(queries.words + 30) - 8,
        scored.agreement,
    )
    return np.stack([np.broadcast_to(column, len(own)) for column in columns], axis=1, dtype=np.float32)


def confidences(scored: ScoredGraph, reverse: bool) -> Floats:
    """Return each edge's chance of being a right translation."""
    return np.asarray(expit(signals(scored, reverse) @ np.array(COEFFICIENTS, np.float32)), np.float32)
