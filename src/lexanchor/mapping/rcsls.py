"""RCSLS (Joulin et al., 2018): gradient descent on a relaxed CSLS loss, starting from Procrustes."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from itertools import count
from typing import get_args

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice, check_integer, check_number
from lexanchor.core.events import Note, Progress
from lexanchor.core.run import ALL_CORES, Run
from lexanchor.core.transform import Multiply
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.kernels.sweep import sweep
from lexanchor.mapping.normalization import Normalization, normalized_rows, normalizer, pivot_of
from lexanchor.mapping.procrustes import orthogonal_map
from lexanchor.mapping.selection import JUDGED_WORDS, MappedSpace, hold_out
from lexanchor.retrieval.csls import NEIGHBOURHOOD
from lexanchor.retrieval.seeds import to_dictionary

_RATES = (1.0, 10.0, 25.0, 50.0)


@dataclass(frozen=True, kw_only=True)
class RcslsSettings:
    """Settings of RCSLS.

    Attributes:
        normalize: "unit" length, or "center": unit length, zero mean and unit length again.
        rate: The step size. None chooses among 1, 10, 25 and 50.
        steps: Full-batch steps. The authors' 10 iterations make 11.
        vocabulary: Neighbours come from this many frequent words of each side.
        max_pairs: Of a larger seed, only this many pairs of frequent words are used.
        spectral: Clip the map's singular values to 1 after each step.
    """

    normalize: Normalization = "unit"
    rate: float | None = None
    steps: int = 11
    vocabulary: int = 200_000
    max_pairs: int = 20_000
    spectral: bool = False

    def __post_init__(self) -> None:
        check_choice("normalize", self.normalize, [name for name in get_args(Normalization) if name != "none"])
        check_number("rate", self.rate, 0, 1000)
        check_choice("spectral", self.spectral, (True, False))
        for name in ("steps", "vocabulary", "max_pairs"):
            check_integer(name, getattr(self, name), 1)


def rcsls(
    source: Vectors,
    target: Vectors,
    seed_pairs: Ints,
    settings: RcslsSettings,
    *,
    validation: Ints | None = None,
    run: Run = ALL_CORES,
) -> Alignment:
    """Map the source onto the target. The step size is chosen on `validation`, or else on part of the seed."""
    if len(seed_pairs) > settings.max_pairs:
        run.callback(Note(f"RCSLS uses the {settings.max_pairs:,} most frequent of {len(seed_pairs):,} seed pairs."))
        seed_pairs = seed_pairs[np.argsort(seed_pairs.max(axis=1), kind="stable")[: settings.max_pairs]]
    to_x, to_z = normalizer(source.matrix, settings.normalize), normalizer(target.matrix, settings.normalize)
    x, z = to_x.apply(source.matrix[: settings.vocabulary]), to_z.apply(target.matrix[: settings.vocabulary])
    trials = _RATES if settings.rate is None else ()
    done = count(1)

    def fit(pairs: Ints, rate: float, words: int) -> Floats:
        loss = RelaxedCsls(
            normalized_rows(source.matrix, pairs[:, 0], to_x),
            normalized_rows(target.matrix, pairs[:, 1], to_z),
            x[:words],
            z[:words],
            run,
        )
        total = (len(trials) + 1) * settings.steps
        return _descend(loss, rate, settings, lambda: run.callback(Progress("Descending", next(done), total)))

    training, validation = hold_out(seed_pairs) if validation is None else (seed_pairs, validation)
    history, merits = [], {}
    for rate in trials:
        space = MappedSpace(x[:JUDGED_WORDS] @ fit(training, rate, JUDGED_WORDS), z[:JUDGED_WORDS], run)
        quality = space.quality(validation)
        merits[rate] = max(quality.values())
        history.append({"rate": rate, **quality})
    rate = max(merits, key=merits.__getitem__) if settings.rate is None else settings.rate
    moved = to_x.then(Multiply(fit(seed_pairs, rate, settings.vocabulary)))
    return Alignment(
        source,
        target,
        moved,
        to_z,
        pivot_transform=pivot_of(moved, to_z),
        dictionary=to_dictionary(seed_pairs, source, target),
        method="rcsls",
        settings={**asdict(settings), "rate": rate},
        history=history,
    )


class RelaxedCsls:
    """The loss over the seed's (pairs, dim) vectors, whose neighbours are sought in x and z."""

    def __init__(self, x_pairs: Floats, z_pairs: Floats, x: Floats, z: Floats, run: Run) -> None:
        self.x_pairs, self.z_pairs, self.x, self.z, self.run = x_pairs, z_pairs, x, z, run
        # A word with several translations needs its neighbours only once.
        self.sources, self.source_counts = np.unique(x_pairs, axis=0, return_counts=True)
        self.targets, self.target_counts = np.unique(z_pairs, axis=0, return_counts=True)

    def __call__(self, matrix: Floats) -> tuple[float, Floats]:
        """Return the loss of a map and its gradient."""
        near_sources = self._neighbour_means(self.sources @ matrix, self.z) * self.source_counts[:, None]
        # (x W)·z = x·(z Wᵀ), so the source vocabulary is never mapped.
        near_targets = self._neighbour_means(self.targets @ matrix.T, self.x) * self.target_counts[:, None]
        gradient = self.sources.T @ near_sources + near_targets.T @ self.targets - 2 * self.x_pairs.T @ self.z_pairs
        gradient /= len(self.x_pairs)
        # With the neighbours fixed, the loss is linear in the map.
        return float((gradient * matrix).sum()), gradient.astype(np.float32)

    def _neighbour_means(self, queries: Floats, words: Floats) -> Floats:
        nearest = sweep(queries, words, row_k=NEIGHBOURHOOD, column_k=0, run=self.run)[0].indices
        return np.asarray(sum(words[column] for column in nearest.T) / nearest.shape[1], np.float32)


def _descend(loss: RelaxedCsls, rate: float, settings: RcslsSettings, on_step: Callable[[], None]) -> Floats:
    """Take full-batch steps, halving the rate whenever the loss is above its lowest value so far."""
    matrix, lowest = orthogonal_map(loss.x_pairs, loss.z_pairs), np.inf
    for _ in range(settings.steps):
        value, gradient = loss(matrix)
        matrix = matrix - rate * gradient
        if settings.spectral:
            u, singular_values, vt = np.linalg.svd(matrix)
            matrix = (u * np.minimum(singular_values, 1)) @ vt
        rate, lowest = (rate / 2, lowest) if value > lowest else (rate, value)
        on_step()
    return matrix
