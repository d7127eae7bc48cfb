"""Searching for a first dictionary with no seed: repeated attempts on the leading principal components."""

from collections.abc import Callable, Iterator

import numpy as np

from lexanchor.core.events import Note, Progress
from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints
from lexanchor.mapping.diagnosis import distinctness
from lexanchor.mapping.procrustes import orthogonal_map

# Well above the score of a failure, so that a half-aligned attempt does not end the search.
_CLEARLY_ALIGNED = 1.5
_PART = 0.7
_SIGN_SEARCHES = 10


def principal_components(centred: Floats, count: int) -> Floats:
    """Return the rows on their leading `count` principal axes, scaled to a mean square of 1."""
    projected = centred @ _principal_axes(centred)[:, :count]
    return np.asarray(projected / (projected.std() or 1), np.float32)


def first_maps(x: Floats, z: Floats, rng: np.random.Generator) -> Iterator[Floats]:
    """Yield, without end, (dim, dim) rotations that lay the principal axes of x on those of z.

    All but the first come from a random part of the words, which mixes axes of nearly equal variance.
    """
    x_part, z_part = x, z
    while True:
        x_axes, z_axes = _principal_axes(x_part), _principal_axes(z_part)
        yield (x_axes * _agreeing_signs(x @ x_axes, z @ z_axes, rng)) @ z_axes.T
        x_part, z_part = (rows[rng.random(len(rows)) < _PART] for rows in (x, z))


def _principal_axes(centred: Floats) -> Floats:
    return np.asarray(np.linalg.eigh(centred.T @ centred)[1][:, ::-1], np.float32)


def _agreeing_signs(x: Floats, z: Floats, rng: np.random.Generator) -> Floats:
    """Return the (dim,) signs for x's axes under which its third moments agree best with z's, by local search."""
    agreement = _third_moments(x) * _third_moments(z)
    flips = 1 - 2 * np.eye(len(agreement) + 1, len(agreement), -1)  # (1 + dim, dim): no change, or one axis mirrored
    best, best_signs = -np.inf, flips[0]
    for signs in rng.choice([-1, 1], (_SIGN_SEARCHES, len(agreement))):
        while True:
            options = signs * flips
            merits = np.einsum("oij,oi,oj->o", np.tensordot(options, agreement, 1), options, options)
            if merits.max() <= merits[0] + 1e-9:
                break
            signs = options[merits.argmax()]
        if merits[0] > best:
            best, best_signs = merits[0], signs
    return best_signs.astype(np.float32)


def _third_moments(rows: Floats) -> Floats:
    return np.stack([(rows.T * column) @ rows for column in rows.T]) / len(rows)


def best_attempt(
    attempt: Callable[[], tuple[float, Ints]],
    x: Floats,
    z: Floats,
    restarts: int,
    run: Run,
) -> tuple[Ints, int]:
    """Repeat `attempt`, which returns its merit and (pairs, 2) rows of x and z, until one has clearly aligned them.

    Returns:
        The pairs of the best attempt, and the number of attempts.
    """
    best, best_pairs = -np.inf, np.empty((0, 2), np.int64)
    for attempts in range(1, restarts + 1):
        run.callback(Progress("Searching for a first dictionary", attempts - 1, restarts))
        merit, pairs = attempt()
        if merit > best:
            best, best_pairs = merit, pairs
            rotation = orthogonal_map(x[pairs[:, 0]], z[pairs[:, 1]])
            if (distinctness(x @ rotation, z, run) or 0) >= _CLEARLY_ALIGNED:
                run.callback(Note(f"Attempt {attempts} of at most {restarts} aligned the frequent words."))
                break
    run.callback(Progress("Searching for a first dictionary", restarts, restarts))
    return best_pairs, attempts
