"""The recipe `tuned-1`: context anchoring with fitted settings, more evidence in self-learning, and a reranker."""

from dataclasses import replace

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.events import Progress
from lexanchor.core.transform import Multiply, unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.lexicon.reranker import fit_reranker
from lexanchor.lexicon.scoring import PairScorer, ScoredGraph
from lexanchor.mapping.diagnosis import diagnosed
from lexanchor.mapping.normalization import normalized, normalized_rows, normalizer
from lexanchor.mapping.procrustes import orthogonal_map
from lexanchor.mapping.reweighting import reweighting_maps
from lexanchor.mapping.vecmap import VecMapSettings, vecmap
from lexanchor.recipes import anchoring_steps as steps
from lexanchor.recipes.anchoring_steps import Plan
from lexanchor.recipes.task import Task
from lexanchor.recipes.train_settings import TrainSettings
from lexanchor.retrieval.induction import Induced
from lexanchor.retrieval.seeds import known_pairs
from lexanchor.training.anchoring import token_count
from lexanchor.training.settings import AnchoringSettings, SkipGramSettings

INDUCED_WORDS = 20_000
_DEPTH = 10
# The first dictionary comes from a mapping of this many words, found in this many principal dimensions.
_FIRST_WORDS = 4000
_FIRST_DIMENSIONS = 48
_FIRST_ROUNDS = 3


def _epochs(tokens: int) -> int:
    return round(float(np.clip(40 * (tokens / 8e5) ** -0.42, 5, 100)))


def first_guess(settings: TrainSettings, tokens: int, target: Vectors | None) -> SkipGramSettings:
    """Return skip-gram settings for corpora of which the smaller has `tokens` tokens."""
    tokens = max(tokens, 1)
    fitted = SkipGramSettings(
        dim=16 * round(float(np.clip(6 * (tokens / 5e5) ** 0.17, 2, 19))),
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
    return Plan(steps.choose_init(settings, bool(task.seed)), skipgram, settings.over(anchoring))


def align(task: Task, settings: TrainSettings) -> Alignment:
    """Find a first dictionary by mapping, anchor with it, re-weight both sides, and fit the reranker."""
    plan = _plan(settings, task)
    steps.announce(task, plan, INDUCED_WORDS)
    seed = steps.first_pairs(task, plan.init)
    target = steps.target_vectors(task, plan.skipgram)
    first = task.run.checkpoints.remembered("first-pairs", lambda: {"pairs": _first_pairs(task, plan, target, seed)})[
        "pairs"
    ]
    scorer = PairScorer(task.source, target, INDUCED_WORDS, task.run)

    def induce(source: Floats, pairs: Ints) -> Induced:
        scored = scorer.score(*scorer.prepare(source, target.matrix), pairs, _DEPTH)
        return Induced(scored.graph.pairs(scored.mutual), scored.graph.cosines[scored.mutual])

    given = known_pairs(task.seed.pairs, task.source, target)
    alignment = steps.anchor(task, plan, target, np.concatenate([given, first]), induce)
    task.run.callback(Progress("Fitting the reranker", 0, 1))
    alignment = fit_reranker(
        replace(reweighted(alignment), method="tuned-1"), threads=task.run.threads, device=task.run.device
    )
    task.run.callback(Progress("Fitting the reranker", 1, 1))
    return diagnosed(alignment, task.run)


def reweighted(alignment: Alignment) -> Alignment:
    """Whiten and re-weight both sides on the alignment's dictionary. The vectors, and so the pivot space, stay."""
    sides = alignment.sides()
    pairs = known_pairs(alignment.dictionary.pairs, *sides)
    centred = [normalizer(side.matrix, "center") for side in sides]
    matrices = reweighting_maps(*(normalized_rows(sides[i].matrix, pairs[:, i], centred[i]) for i in (0, 1)))
    source, target = (each.then(Multiply(matrix)) for each, matrix in zip(centred, matrices, strict=True))
    return replace(alignment, source_transform=source, target_transform=target)


def _first_pairs(task: Task, plan: Plan, target: Vectors, seed: Ints) -> Ints:
    """Grow the seed into a dictionary on a source that is trained alone, where a round costs a second, not an epoch.

    VecMap's noise finds the alignment from a weak seed, as between distant languages, but can wash out a good seed
    when text is scarce. So both starts are grown, and the one with the better dictionary-free score goes on.
    """
    settings = plan.source_skipgram()
    brief = replace(settings, epochs=max(settings.epochs / 2, min(settings.epochs, 1)))
    source = steps.unaligned_source(task, brief)
    scorer = PairScorer(source, target, 2 * _FIRST_WORDS, task.run)
    x, z = scorer.prepare(source.matrix, target.matrix)
    seed = seed[(seed < scorer.words).all(axis=1)]

    def grown(pairs: Ints) -> ScoredGraph:
        for _ in range(_FIRST_ROUNDS):
            rotated = unit_rows(x @ orthogonal_map(x[pairs[:, 0]], z[pairs[:, 1]]))
            scored = scorer.score(rotated, z, pairs, _DEPTH)
            pairs = scored.graph.pairs(scored.mutual)
        return scored

    left, right = (Vectors(side.words[: scorer.words], _principal(rows)) for side, rows in ((source, x), (target, z)))
    schedule = VecMapSettings(vocabulary=_FIRST_WORDS, noisy_vocabulary=_FIRST_WORDS // 2)
    start = None if plan.init == "mapping" else seed
    mapped = vecmap(left, right, start, schedule, task.run)
    starts = [pairs for pairs in (known_pairs(mapped.dictionary.pairs, left, right), seed) if len(pairs)]
    best = max(map(grown, starts), key=lambda scored: scored.agreement)
    return best.graph.pairs(best.mutual)


def _principal(rows: Floats) -> Floats:
    frequent = rows[:_FIRST_WORDS]
    return normalized(rows @ np.linalg.eigh(frequent.T @ frequent)[1][:, -_FIRST_DIMENSIONS:])
