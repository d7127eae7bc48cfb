"""Searching for a first dictionary with no seed: repeated attempts on the leading principal components."""

from collections.abc import Callable

import numpy as np

from lexanchor.core.events import Callback, Note, Progress
from lexanchor.core.types import Floats, Ints
from lexanchor.mapping.diagnosis import distinctness
from lexanchor.mapping.procrustes import orthogonal_map

# Well above the score of a failure, so that a half-aligned attempt does not end the search.
_CLEARLY_ALIGNED = 1.5


def principal_components(centred: Floats, count: int) -> Floats:
    """Return the rows on their leading `count` principal axes, scaled to a mean square of 1."""
    projected = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :count]
    return np.asarray(projected / (projected.std() or 1), np.float32)


def random_signs(dim: int, rng: np.random.Generator) -> Floats:
    """Return a (dim, dim) map that mirrors a random half of the axes. A principal axis has no sign of its own."""
    return np.diag(rng.choice([-1, 1], dim)).astype(np.float32)


def best_attempt(
    attempt: Callable[[], tuple[float, Ints]],
    x: Floats,
    z: Floats,
    restarts: int,
    threads: int | None,
    callback: Callback,
) -> tuple[Ints, int]:
    """Repeat `attempt`, which returns its merit and (pairs, 2) rows of x and z, until one has clearly aligned them.

    Returns:
        The pairs of the best attempt, and the number of attempts.
    """
    best, best_pairs = -np.inf, np.empty((0, 2), np.int64)
    for attempts in range(1, restarts + 1):
        callback(Progress("Searching for a first dictionary", attempts - 1, restarts))
        merit, pairs = attempt()
        if merit > best:
            best, best_pairs = merit, pairs
            rotation = orthogonal_map(x[pairs[:, 0]], z[pairs[:, 1]])
            if (distinctness(x @ rotation, z, threads) or 0) >= _CLEARLY_ALIGNED:
                callback(Note(f"Attempt {attempts} of at most {restarts} aligned the frequent words."))
                break
    callback(Progress("Searching for a first dictionary", restarts, restarts))
    return best_pairs, attempts
