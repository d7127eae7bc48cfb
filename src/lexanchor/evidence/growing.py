"""Self-learning on fixed vectors, from several starts."""

from collections.abc import Iterable

import numpy as np

from lexanchor.core.transform import unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.scoring import Engine, ScoredGraph
from lexanchor.mapping.diagnosis import SAMPLE_WORDS, preserved
from lexanchor.mapping.normalization import normalized
from lexanchor.mapping.procrustes import orthogonal_map
from lexanchor.retrieval.graph import firsts_of_both
from lexanchor.retrieval.spelling import soundalikes

GROWN_WORDS = 12_000
_ROUNDS = 3
_DEPTH = 10
_SIFTINGS = 2
_DEVIATIONS = 6
# Self-learning makes even a wrong dictionary agree with itself a little, but preserves fewer neighbours than this.
_LEAST_PRESERVED = 0.17
_FAR_MORE = 1.5


def best_grown(engine: Engine, x: Floats, z: Floats, starts: Iterable[Ints]) -> Ints:
    """Grow each (n, 2) start into a dictionary, and return the best.

    A later one wins if it has not failed, and either has more agreement or preserves far more neighbours.
    """

    def grown(pairs: Ints) -> ScoredGraph:
        for _ in range(_ROUNDS):
            rotated = unit_rows(x @ orthogonal_map(x[pairs[:, 0]], z[pairs[:, 1]]))
            scored = engine.score(rotated, z, pairs, _DEPTH)
            pairs = scored.graph.pairs(scored.surest)
        return scored

    def intact(scored: ScoredGraph) -> float:
        pairs = scored.graph.pairs(scored.graph.mutual(scored.graph.csls))
        return preserved([x, z], pairs[(pairs < (SAMPLE_WORDS, 2 * SAMPLE_WORDS)).all(axis=1)], engine.run)

    best, *others = map(grown, filter(len, map(engine.within, starts)))
    for other in others:
        least = 0 if other.agreement > best.agreement else _FAR_MORE * intact(best)
        if intact(other) >= max(least, _LEAST_PRESERVED):
            best = other
    return best.graph.pairs(best.surest)


def loans(engine: Engine, x: Floats, z: Floats) -> Ints:
    """Return likely loans and names: of the pairs that sound alike, those that the others' map would bring close."""
    source, target = engine.sources.source, engine.sources.target
    spellings, sounds = (
        [getattr(side, trait)[: engine.words] for side in (source, target)] for trait in ("spellings", "sounds")
    )
    pairs = soundalikes(spellings[0], spellings[1], sounds[0], sounds[1])
    if not _are_related(x, z, firsts_of_both(pairs)):
        return pairs[:0]
    for _ in range(_SIFTINGS):
        left, right = x[pairs[:, 0]], z[pairs[:, 1]]
        support = np.einsum("ij,ij->i", left @ (left.T @ right), right)
        pairs = pairs[np.argsort(-support, kind="stable")[: len(pairs) // 2]]
    return pairs


def _are_related(x: Floats, z: Floats, pairs: Ints) -> bool:
    """Say whether the pairs' vectors vary together more than when shuffled. Chance likenesses only dilute a seed."""
    if len(pairs) < 2:
        return False
    left, right = normalized(x[pairs[:, 0]]), normalized(z[pairs[:, 1]])
    found, chance = (np.square(left.T @ rows).sum() for rows in (right, np.random.default_rng(0).permutation(right)))
    # By chance the ratio of two sums of dim² squares has a deviation of about 2 / dim.
    return bool(found > (1 + _DEVIATIONS * 2 / x.shape[1]) * chance)
