"""Weighing columns of evidence by examples of right pairs, some of which are wrong.

A column gets weight as far as it tells a word's example from the word's other candidates. So spelling counts for much
between related languages, and an encoder that does not know the language for nothing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from lexanchor.core.types import Floats, Ints

Weights = NDArray[np.float64]
_ITERATIONS = 40


@dataclass(frozen=True, eq=False)
class Examples:
    """The choices of one judge.

    Attributes:
        options: (n, columns). The columns that the judge went by are zero, so that it cannot vouch for itself.
        groups: (n,) sorted: the word whose candidate each option is.
        picked: (n,), true at least once in each group.
        wrong: The least and the most of its picks that may be random. The share is fitted within those bounds, so a
            judge whose picks nothing else explains has no say.
    """

    options: Floats
    groups: Ints
    picked: NDArray[np.bool_]
    wrong: tuple[float, float]


def weigh(judges: Sequence[Examples], prior: Weights, firmness: Weights) -> Weights:
    """Return the weights of a softmax over each group's options that best explains all picks.

    Args:
        judges: The examples.
        prior: (columns,) the weights when there are none.
        firmness: (columns,) the precision of the prior, in examples.
    """
    terms = [_Likelihood(examples) for examples in judges if len(examples.groups)]
    count = max(1, sum(len(term.starts) for term in terms))

    def loss(point: Weights) -> tuple[float, Weights]:
        weights, gradient = point[: len(prior)], np.zeros_like(point)
        gradient[: len(prior)] = firmness * (weights - prior)
        total = float(gradient[: len(prior)] @ (weights - prior)) / 2
        for place, term in enumerate(terms, len(prior)):
            value, by_weights, gradient[place] = term(weights, point[place])
            total += value
            gradient[: len(prior)] += by_weights
        return total / count, gradient / count

    start = np.concatenate([prior, [term.wrong[0] for term in terms]])
    bounds = [(None, None)] * len(prior) + [term.wrong for term in terms]
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": _ITERATIONS})
    return np.asarray(found.x[: len(prior)])


class _Likelihood:
    """The negative log likelihood of one judge's picks, with its gradients."""

    def __init__(self, examples: Examples) -> None:
        self._options, self._picked, self.wrong = examples.options, examples.picked, examples.wrong
        _, self.starts, self._group = np.unique(examples.groups, return_index=True, return_inverse=True)
        self._by_chance = np.bincount(self._group, self._picked) / np.bincount(self._group)

    def __call__(self, weights: Weights, wrong: float) -> tuple[float, Weights, float]:
        scores = (self._options @ weights.astype(np.float32)).astype(np.float64)
        chances = np.exp(scores - np.maximum.reduceat(scores, self.starts)[self._group])
        chances /= np.add.reduceat(chances, self.starts)[self._group]
        meant = np.add.reduceat(chances * self._picked, self.starts)
        likelihood = (1 - wrong) * meant + wrong * self._by_chance
        by_scores = chances * (meant[self._group] - self._picked) * ((1 - wrong) / likelihood)[self._group]
        by_wrong = float(((meant - self._by_chance) / likelihood).sum())
        return -float(np.log(likelihood).sum()), by_scores.astype(np.float32) @ self._options, by_wrong
