"""The recipe `anchoring`: Algorithm 1 of Ormazabal et al. (2021), with their settings."""

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.run import State
from lexanchor.core.transform import Unit
from lexanchor.core.vectors import Vectors
from lexanchor.mapping.diagnosis import diagnosed
from lexanchor.mapping.vecmap import VecMapSettings, vecmap
from lexanchor.recipes import anchoring_steps as steps
from lexanchor.recipes.task import Task
from lexanchor.recipes.train_settings import TrainSettings
from lexanchor.retrieval.induction import Inducer, mutual_pairs
from lexanchor.training.anchoring import source_epochs
from lexanchor.training.settings import AnchoringSettings, SkipGramSettings


def first_guess(settings: TrainSettings, tokens: int, target: Vectors | None) -> SkipGramSettings:
    """Return the paper's settings, or the saved target's, whatever the size of the text."""
    return settings.over(steps.inherited(SkipGramSettings(), target))


def align(task: Task, settings: TrainSettings) -> Alignment:
    """Train the target, and anchor the source to it."""
    skipgram = settings.over(steps.inherited(SkipGramSettings(), task.target))
    anchoring = settings.over(AnchoringSettings(src_epochs=source_epochs(task.source, task.target, skipgram.epochs)))
    plan = steps.Plan(steps.choose_init(settings, bool(task.seed)), skipgram, anchoring)
    steps.announce(task, plan)
    pairs = steps.seed(task, plan.init)
    target = steps.target_vectors(task, skipgram)
    if plan.init == "mapping":
        mapped = task.run.checkpoints.remembered("mapped-pairs", lambda: _mapped_pairs(task, skipgram, target))
        pairs = np.concatenate([pairs, mapped["pairs"]])
    if task.run.device == "cuda":
        from lexanchor.retrieval.gpu_induction import GpuInduction

        return diagnosed(steps.anchor(task, plan, target, pairs, GpuInduction(target.matrix)), task.run)
    return diagnosed(steps.anchor(task, plan, target, pairs, Inducer(target.matrix, task.run)), task.run)


def _mapped_pairs(task: Task, skipgram: SkipGramSettings, target: Vectors) -> State:
    """Train the source on its own, map it with VecMap, and induce a dictionary there."""
    mapped = vecmap(steps.unaligned_source(task, skipgram), target, None, VecMapSettings(), task.run)
    x, z = (
        transform.then(Unit()).apply(side.matrix)
        for side, transform in zip(mapped.sides(), mapped.transforms(), strict=True)
    )
    return {"pairs": mutual_pairs(x, z, task.run).pairs}
