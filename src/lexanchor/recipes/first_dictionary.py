"""The dictionary with which `tuned-1` starts anchoring.

It is grown on a source that is trained alone, where a round of self-learning costs a second and not an epoch.
"""

from dataclasses import replace

import numpy as np

from lexanchor.core.transform import unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.evidence.kinds import Sources
from lexanchor.evidence.scoring import Engine, ScoredGraph
from lexanchor.mapping.normalization import normalized
from lexanchor.mapping.procrustes import orthogonal_map
from lexanchor.mapping.vecmap import VecMapSettings, vecmap
from lexanchor.recipes import anchoring_steps as steps
from lexanchor.recipes.task import Task
from lexanchor.retrieval.seeds import known_pairs

# VecMap's start is found among this many words, in this many principal dimensions.
_WORDS = 4000
_DIMENSIONS = 48
_ROUNDS = 3
_DEPTH = 10


def first_pairs(task: Task, plan: steps.Plan, sources: Sources, target: Vectors, seed: Ints) -> Ints:
    """Grow several starts, and return the one on which the vectors and the other evidence agree most.

    VecMap's noise finds the alignment from a weak seed, as between distant languages, but can wash out a good seed
    when text is scarce.
    """
    settings = plan.source_skipgram()
    brief = replace(settings, epochs=max(settings.epochs / 2, min(settings.epochs, 1)))
    source = steps.unaligned_source(task, brief)
    engine = Engine(sources, 2 * _WORDS, task.run)
    x, z = engine.blended(0, source.matrix), engine.blended(1, target.matrix)
    seed = engine.within(seed)

    def grown(pairs: Ints) -> ScoredGraph:
        for _ in range(_ROUNDS):
            rotated = unit_rows(x @ orthogonal_map(x[pairs[:, 0]], z[pairs[:, 1]]))
            scored = engine.score(rotated, z, pairs, _DEPTH)
            pairs = scored.graph.pairs(scored.surest)
        return scored

    left, right = (Vectors(side.words[: engine.words], _principal(rows)) for side, rows in ((source, x), (target, z)))
    schedule = VecMapSettings(vocabulary=_WORDS, noisy_vocabulary=_WORDS // 2)
    mapped = vecmap(left, right, seed if len(seed) and plan.init != "mapping" else None, schedule, task.run)
    picked = engine.within(np.concatenate([seed, *(kind.picks for kind in sources.kinds)]))
    starts = [pairs for pairs in (known_pairs(mapped.dictionary.pairs, left, right), picked) if len(pairs)]
    best = max(map(grown, starts), key=lambda scored: scored.agreement)
    return best.graph.pairs(best.surest)


def _principal(rows: Floats) -> Floats:
    frequent = rows[:_WORDS]
    return normalized(rows @ np.linalg.eigh(frequent.T @ frequent)[1][:, -_DIMENSIONS:])
