"""Telling, without a dictionary, whether two spaces were aligned at all.

Raw similarities cannot show that: they grow with whitening and re-weighting, shrink with the dimension, and
self-learning raises them even on unrelated vectors. So two other measures are each compared with a null.
*Distinctness* is high where a word has one partner that stands out, as between close languages. *Preservation* tells a
weak alignment from a failed one: if pairs are translations, a word's neighbours are paired with its partner's.
"""

from dataclasses import replace

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.diagnosis import Diagnosis, Outcome
from lexanchor.core.errors import warn
from lexanchor.core.run import ALL_CORES, Run
from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.sweep import sweep
from lexanchor.mapping.normalization import normalized
from lexanchor.mapping.procrustes import orthogonal_map
from lexanchor.retrieval.induction import mutual_pairs

_LEAST_PRESERVATION = 0.08
# The distinctness from which an alignment is good. Unrelated vectors get about 1.
_GOOD_FROM = 1.3
SAMPLE_WORDS = 3000
_LEAST_WORDS_PER_DIMENSION = 2
_NEIGHBOURS = 10
_FOLDS = 4
_REFITS = 5
_ADVICE = (
    "Give a seed dictionary or a larger one, use more text on similar subjects, or add translated sentences or an "
    "encoder with lexanchor rerank."
)


def diagnosed(alignment: Alignment, run: Run) -> Alignment:
    """Return the alignment with the diagnosis of its vectors, which is None for too few words."""
    score = distinctness_of(alignment, run)
    alignment = replace(alignment, settings={**alignment.settings, "dictionary_free_score": score})
    if score is None:
        warn(
            f"{min(len(alignment.source), len(alignment.target))} words are too few to tell whether vectors of "
            f"{alignment.source.dim} dimensions were aligned. Check some translations, or use more words."
        )
        return replace(alignment, diagnosis=None)
    failed = has_failed(score, preservation(alignment, run))
    outcome: Outcome = "failed" if failed else "good" if score >= _GOOD_FROM else "weak"
    return replace(alignment, diagnosis=Diagnosis(outcome, advice="" if outcome == "good" else _ADVICE))


def has_failed(distinctness: float, preservation: float) -> bool:
    """Say whether neither measure shows an alignment."""
    return distinctness < _GOOD_FROM and preservation < _LEAST_PRESERVATION


def preservation(alignment: Alignment, run: Run) -> float:
    """Return how much more than by chance the mutual pairs of frequent words have `preserved` their neighbours."""
    own = [normalized(side.matrix[: 2 * SAMPLE_WORDS]) for side in alignment.sides()]
    sides = zip(alignment.sides(), alignment.transforms(), (SAMPLE_WORDS, 2 * SAMPLE_WORDS), strict=True)
    x, z = (normalized(transform.apply(side.matrix[:words])) for side, transform, words in sides)
    found, chance = (preserved(own, mutual_pairs(rows, z, run).pairs, run) for rows in (x, _mirrored(x, z)))
    return found - chance


def preserved(sides: list[Floats], pairs: Ints, run: Run) -> float:
    """Return the share of a paired word's neighbours whose partners are its partner's neighbours."""
    if len(pairs) < 2:
        return 0
    paired = (side[rows] for side, rows in zip(sides, pairs.T, strict=True))
    left, right = (sweep(rows, rows, row_k=_NEIGHBOURS + 1, column_k=0, run=run)[0].indices[:, 1:] for rows in paired)
    return float((left[:, :, None] == right[:, None, :]).any(axis=2).mean())


def _mirrored(x: Floats, z: Floats) -> Floats:
    """Mirror every other principal axis, which destroys the pairs and keeps the spaces' shapes laid over each other."""
    axes = np.linalg.eigh(x.T @ x + z.T @ z)[1]
    return x @ ((axes * np.resize(np.array([1, -1], np.float32), len(axes))) @ axes.T)


def sample_rows(alignment: Alignment) -> tuple[Floats, Floats]:
    """Return the vectors of each side's `SAMPLE_WORDS` most frequent words, in the retrieval space."""
    sides = zip(alignment.sides(), alignment.transforms(), strict=True)
    x, z = (transform.apply(side.matrix[:SAMPLE_WORDS]) for side, transform in sides)
    return x, z


def distinctness_of(alignment: Alignment, run: Run = ALL_CORES) -> float | None:
    """Return the `distinctness` of an alignment's retrieval space."""
    return distinctness(*sample_rows(alignment), run)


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
    null = _mirrored(x, z)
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
