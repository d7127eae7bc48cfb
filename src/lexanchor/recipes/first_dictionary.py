"""The dictionary with which `tuned-1` starts anchoring.

It is grown on a source that is trained alone, where a round of self-learning costs a second and not an epoch.
"""

import numpy as np

from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.evidence.growing import GROWN_WORDS, best_grown, loans
from lexanchor.evidence.kinds import Sources
from lexanchor.evidence.scoring import Engine
from lexanchor.mapping.normalization import normalized
from lexanchor.mapping.vecmap import VecMapSettings, vecmap
from lexanchor.recipes import anchoring_steps as steps
from lexanchor.recipes.task import Task
from lexanchor.retrieval.seeds import known_pairs, without

# VecMap's start is found among this many words, in this many principal dimensions.
_WORDS = 4000
_DIMENSIONS = 48


def first_pairs(task: Task, plan: steps.Plan, sources: Sources, source: Vectors, target: Vectors, seed: Ints) -> Ints:
    """Grow several starts, and return the best.

    VecMap's noise finds the alignment from a weak seed, as between distant languages, but can wash out a good seed
    when text is scarce.
    """
    engine = Engine(sources, GROWN_WORDS, task.run)
    x, z = engine.blended(0, source.matrix), engine.blended(1, target.matrix)
    seed = engine.within(seed)
    if plan.init == "identical":
        seed = np.concatenate([seed, without(loans(engine, x, z), seed)])
    left, right = (Vectors(side.words[: engine.words], _principal(rows)) for side, rows in ((source, x), (target, z)))
    schedule = VecMapSettings(vocabulary=_WORDS, noisy_vocabulary=_WORDS // 2)
    mapped = vecmap(left, right, seed if len(seed) and plan.init != "mapping" else None, schedule, task.run)
    picked = np.concatenate([*(kind.picks for kind in sources.kinds), seed])
    return best_grown(engine, x, z, [picked, known_pairs(mapped.dictionary.pairs, left, right)])


def _principal(rows: Floats) -> Floats:
    frequent = rows[:_WORDS]
    return normalized(rows @ np.linalg.eigh(frequent.T @ frequent)[1][:, -_DIMENSIONS:])
