"""Telling, without a dictionary, whether two spaces were aligned at all.

In a true alignment a word has one partner that stands out from its other neighbours. Raw similarities cannot show
that: they grow with whitening and re-weighting, shrink with the dimension, and self-learning raises them even on
unrelated vectors. So the margin is compared with that of a null, and measured again on words held out of a refit.
"""

from dataclasses import replace

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.errors import warn
from lexanchor.core.run import ALL_CORES, Run
from lexanchor.core.types import Floats
from lexanchor.kernels.sweep import sweep
from lexanchor.mapping.normalization import normalized
from lexanchor.mapping.procrustes import orthogonal_map

FAILED_BELOW = 1.2
SAMPLE_WORDS = 3000
_LEAST_WORDS_PER_DIMENSION = 2
_NEIGHBOURS = 10
_FOLDS = 4
_REFITS = 5


def diagnosed(alignment: Alignment, run: Run) -> Alignment:
    """Return the alignment with its dictionary-free score and diagnosis, and warn if it failed."""
    return replace(alignment, settings={**alignment.settings, "dictionary_free_score": check_alignment(alignment, run)})


def check_alignment(alignment: Alignment, run: Run = ALL_CORES) -> float | None:
    """Return the alignment's `distinctness`, and warn if it says that the run failed."""
    score = distinctness(
        alignment.source_transform.apply(alignment.source.matrix[:SAMPLE_WORDS]),
        alignment.target_transform.apply(alignment.target.matrix[:SAMPLE_WORDS]),
        run,
    )
    if score is None:
        warn(
            f"{min(len(alignment.source), len(alignment.target))} words are too few to tell whether vectors of "
            f"{alignment.source.dim} dimensions were aligned. Check some translations, or use more words."
        )
    elif score < FAILED_BELOW:
        warn(
            f"The alignment probably failed, or is weak: its dictionary-free score is {score:.2f}, where "
            f"unrelated vectors get about 1 and a good alignment over {FAILED_BELOW}. Give a seed dictionary or a "
            "larger one, or use more text, on similar subjects in both languages."
        )
    return score


def distinctness_of(alignment: Alignment, run: Run = ALL_CORES) -> float | None:
    """Return the `distinctness` of an alignment's retrieval space."""
    sides = zip(alignment.sides(), alignment.transforms(), strict=True)
    x, z = (transform.apply(side.matrix[:SAMPLE_WORDS]) for side, transform in sides)
    return distinctness(x, z, run)


def distinctness(x: Floats, z: Floats, run: Run = ALL_CORES) -> float | None:
    """Return how far frequent words' best partners stand out, as a multiple of chance; None for too few words.

    Args:
        x: (words, dim) source vectors in the shared space, most frequent first.
        z: The same for the target.
        run: The means.
    """
    words = min(len(x), len(z), SAMPLE_WORDS)
    if words < max(min(_LEAST_WORDS_PER_DIMENSION * x.shape[1], SAMPLE_WORDS), 2 * _NEIGHBOURS):
        return None
    x, z = normalized(x[:SAMPLE_WORDS]), normalized(z[:SAMPLE_WORDS])
    rng = np.random.default_rng(0)
    # Mirroring every other principal axis destroys the pairs, and keeps the spaces' shapes laid over each other.
    axes = np.linalg.eigh(x.T @ x + z.T @ z)[1]
    null = x @ ((axes * np.resize(np.array([1, -1], np.float32), len(axes))) @ axes.T)
    folds = range(min(_FOLDS, SAMPLE_WORDS // len(x)))  # small vocabularies need more than one, and can afford it
    direct, held_out = np.transpose(
        [
            (_margin(rows, z, run), sum(_held_out_margin(rows, z, fold, rng, run) for fold in folds))
            for rows in (x, null)
        ]
    )
    return float(min(found / chance if chance > 0 else 0 for found, chance in (direct, held_out)))


def _margin(x: Floats, z: Floats, run: Run) -> float:
    """Return the mean lead of the nearest neighbour's cosine over those of the next nine."""
    cosines = sweep(x, z, row_k=_NEIGHBOURS, column_k=0, run=run)[0].scores
    return float(cosines[:, 0].mean() - cosines[:, 1:].mean())


def _held_out_margin(x: Floats, z: Floats, fold: int, rng: np.random.Generator, run: Run) -> float:
    """Return a fold's margin after refits on random halves of the other words, which forget what was overfitted."""
    held_out = np.arange(len(x)) % _FOLDS == fold
    others = x[~held_out]
    rotation = np.eye(x.shape[1], dtype=np.float32)
    for _ in range(_REFITS):
        half = rng.permutation(others)[: len(others) // 2]
        nearest = sweep(half @ rotation, z, row_k=1, column_k=0, run=run)[0].indices[:, 0]
        rotation = orthogonal_map(half, z[nearest])
    return _margin(x[held_out] @ rotation, z, run)
