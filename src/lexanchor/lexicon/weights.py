"""Weighing the evidence without gold.

The pairs on which the vectors alone agree stand in for a dictionary. A feature gets weight as far as it tells those
pairs from their words' other candidates, so spelling counts for much between related languages and fades for others.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from lexanchor.core.types import Floats, Ints
from lexanchor.lexicon.features import Features
from lexanchor.retrieval.graph import CandidateGraph

_EXAMPLES = 3000
_WRONG_SHARE = 0.3
_RIDGE = 2e-4


def fit_weights(graph: CandidateGraph, features: Features) -> dict[str, float]:
    """Return each feature's weight."""
    agreed = graph.mutual(graph.csls)
    edges = np.flatnonzero(agreed)
    confident = edges[np.argsort(-graph.csls[edges], kind="stable")[: min(_EXAMPLES, len(edges) // 2 + 1)]]
    chosen = np.isin(graph.sources.words, graph.sources.words[confident]) & (graph.near | agreed)
    names, columns = zip(*features(*graph.pairs(chosen).T), strict=True)
    weights = fit_choices(np.array(columns, np.float32).T, graph.sources.words[chosen], agreed[chosen])
    return dict(zip(names, weights.tolist(), strict=True))


def fit_choices(options: Floats, groups: Ints, picked: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Fit a softmax over each group's options to the one that was picked, allowing that some picks are random.

    Args:
        options: (n, features).
        groups: (n,) sorted.
        picked: (n,), true once in each group.
    """
    _, starts, group, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    values = options.astype(np.float64)

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        scores = values @ weights
        chances = np.exp(scores - np.maximum.reduceat(scores, starts)[group])
        chances /= np.add.reduceat(chances, starts)[group]
        meant = (1 - _WRONG_SHARE) * chances[picked]
        likelihood = meant + _WRONG_SHARE / sizes
        gradient = ((chances - picked) * (meant / likelihood)[group]) @ values / len(starts)
        return float(_RIDGE * weights @ weights / 2 - np.log(likelihood).mean()), gradient + _RIDGE * weights

    start = np.zeros(options.shape[1])
    return np.asarray(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 40}).x)
