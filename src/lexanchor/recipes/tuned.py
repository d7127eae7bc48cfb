"""The recipe `tuned-1`: context anchoring with fitted settings, more evidence in self-learning, and a reranker."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.events import Note
from lexanchor.core.transform import unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.evidence.kinds import Sources, gather
from lexanchor.evidence.reranker import reranked
from lexanchor.evidence.scoring import Engine, reweighted
from lexanchor.evidence.vocabulary import vocabulary_of
from lexanchor.mapping.diagnosis import SAMPLE_WORDS, diagnosed, distinctness
from lexanchor.mapping.procrustes import orthogonal_map
from lexanchor.recipes import anchoring_steps as steps
from lexanchor.recipes.anchoring_steps import Plan
from lexanchor.recipes.first_dictionary import first_pairs
from lexanchor.recipes.task import Task
from lexanchor.recipes.train_settings import TrainSettings
from lexanchor.retrieval.induction import Induced
from lexanchor.retrieval.seeds import known_pairs
from lexanchor.training.anchoring import token_count
from lexanchor.training.settings import AnchoringSettings, SkipGramSettings

INDUCED_WORDS = 20_000
_DEPTH = 10
# The share of the epochs for the unaligned source, and for a run that is not the last.
_EARLY_SHARE = 0.5
# From this distinctness on, the first dictionary has settled. One run then goes on from the unaligned source.
_SETTLED_FROM = 1.5
# Settings at some numbers of tokens. Between those, their logarithms are interpolated.
_EPOCHS = {9e4: 100, 5e5: 49, 4e6: 20, 14e6: 10, 3e7: 6, 1e8: 5}
_DIM = {1e3: 32, 5e5: 96, 4e6: 144, 2e7: 144, 1e9: 304}


def _fitted(points: Mapping[float, int], tokens: int) -> float:
    return float(np.exp(np.interp(np.log(max(tokens, 1)), np.log([*points]), np.log([*points.values()]))))


def _epochs(tokens: int) -> int:
    return round(_fitted(_EPOCHS, tokens))


def first_guess(settings: TrainSettings, tokens: int, target: Vectors | None) -> SkipGramSettings:
    """Return skip-gram settings for corpora of which the smaller has `tokens` tokens."""
    tokens = max(tokens, 1)
    fitted = SkipGramSettings(
        dim=16 * round(_fitted(_DIM, tokens) / 16),
        sample=float(f"{np.clip(1e-4 * (tokens / 2e7) ** -0.5, 1e-5, 1e-4 * max(1, 3e5 / tokens)):.1g}"),
        epochs=_epochs(tokens),
        learning_rate=0.05 if tokens < 2e8 else 0.025,
        min_count=3 if tokens < 5e7 else 5,
        max_vocab=100_000 if tokens < 2e8 else 200_000,
    )
    # Anchoring needs the objective that the target was trained with; the source's vocabulary is its own affair.
    return settings.over(
        replace(steps.inherited(fitted, target), min_count=fitted.min_count, max_vocab=fitted.max_vocab)
    )


def _plan(settings: TrainSettings, task: Task) -> Plan:
    """Fit the settings that the user left open to the sizes of the corpora."""
    source_tokens, target_tokens = token_count(task.source), token_count(task.target)
    saved = task.target if isinstance(task.target, Vectors) else None
    skipgram = first_guess(settings, min(source_tokens, target_tokens), saved)
    skipgram = replace(skipgram, epochs=settings.epochs or _epochs(target_tokens))
    src_epochs = _epochs(source_tokens) * skipgram.epochs / _epochs(target_tokens)
    anchoring = AnchoringSettings(runs=2, reinductions=4 if source_tokens < 5e7 else 10, src_epochs=src_epochs)
    return Plan(
        steps.choose_init(settings, bool(task.seed or task.evidence)), skipgram, settings.over(anchoring), _EARLY_SHARE
    )


def align(task: Task, settings: TrainSettings) -> Alignment:
    """Find a first dictionary by mapping, anchor with it, re-weight both sides, and fit the reranker."""
    plan = _plan(settings, task)
    steps.announce(task, plan, INDUCED_WORDS)
    seed = steps.seed(task, plan.init, required=settings.init is not None and not task.evidence)
    vocabularies = vocabulary_of(task.source), vocabulary_of(task.target)
    sources = gather(*vocabularies, task.evidence.prepared(*vocabularies, task.run), task.run)
    target = steps.target_vectors(task, plan.skipgram)
    alignment = _anchored(task, plan, sources, target, seed, may_settle=settings.runs is None)
    alignment = reweighted(alignment, known_pairs(alignment.dictionary.pairs, *alignment.sides()))
    return reranked(diagnosed(alignment, task.run), sources, task.run)


def _anchored(task: Task, plan: Plan, sources: Sources, target: Vectors, seed: Ints, may_settle: bool) -> Alignment:
    whole = plan.source_skipgram()
    brief = replace(whole, epochs=max(whole.epochs * _EARLY_SHARE, min(whole.epochs, 1)))
    source = steps.unaligned_source(task, brief)
    first = task.run.checkpoints.remembered(
        "first-pairs", lambda: {"pairs": first_pairs(task, plan, sources, source, target, seed)}
    )
    pairs = np.concatenate([known_pairs(task.seed.pairs, task.source, target), first["pairs"]])
    source = _rotated(source, target, first["pairs"])
    found = distinctness(source.matrix[:SAMPLE_WORDS], target.matrix[:SAMPLE_WORDS], task.run) or 0
    if not may_settle or found < _SETTLED_FROM:
        del source
        return steps.anchor(task, plan, target, pairs, _inducer(task, sources, target))
    task.run.callback(Note("The first dictionary has settled, so one run of anchoring is enough."))
    plan = replace(plan, anchoring=replace(plan.anchoring, runs=1))
    return steps.anchor(task, plan, target, pairs, _inducer(task, sources, target), source)


def _rotated(source: Vectors, target: Vectors, pairs: Ints) -> Vectors:
    """Turn the source towards the target. Inputs and outputs turn together, so they still predict each other."""
    assert source.outputs is not None
    assert target.outputs is not None
    left = unit_rows(np.concatenate([source.matrix[pairs[:, 0]], source.outputs[pairs[:, 0]]]))
    right = unit_rows(np.concatenate([target.matrix[pairs[:, 1]], target.outputs[pairs[:, 1]]]))
    rotation = orthogonal_map(left, right)
    return replace(source, matrix=source.matrix @ rotation, outputs=source.outputs @ rotation)


def _inducer(task: Task, sources: Sources, target: Vectors) -> Callable[[Floats, Ints], Induced]:
    engine = Engine(sources, INDUCED_WORDS, task.run)
    z = engine.blended(1, target.matrix)

    def induce(source: Floats, pairs: Ints) -> Induced:
        scored = engine.score(engine.blended(0, source), z, pairs, _DEPTH)
        return Induced(scored.graph.pairs(scored.surest), scored.graph.cosines[scored.surest])

    return induce
