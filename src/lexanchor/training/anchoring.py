"""Context anchoring (Ormazabal et al. 2021, Algorithm 1): the source's skip-gram against frozen target outputs."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from lexanchor.core.corpus import Corpus
from lexanchor.core.events import Progress, Reinduction
from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.retrieval.induction import Induced
from lexanchor.retrieval.seeds import no_pairs, without
from lexanchor.training.settings import AnchoringSettings, SkipGramSettings
from lexanchor.training.skipgram import SkipGram
from lexanchor.training.trainers import new_skipgram

_CHECKPOINT = "anchoring"


class Anchored(NamedTuple):
    """The source's vectors, the last (n, 2) dictionary, and a record of each re-induction."""

    source: Vectors
    pairs: Ints
    history: list[dict[str, Any]]


@dataclass(frozen=True, kw_only=True)
class SelfLearning:
    """How the dictionary is renewed.

    Attributes:
        induce: From the source's input vectors and the present dictionary to a new one.
        kept: (n, 2) pairs that every dictionary holds.
        rejected: (n, 2) pairs that none holds.
        start: Vectors that the first run goes on from, already in the target's space.
        early_share: The share of the epochs for a run that is not the last, of which only the dictionary is kept.
        monitor: Scores the source's vectors, for the record only.
    """

    induce: Callable[[Floats, Ints], Induced]
    kept: Ints = field(default_factory=no_pairs)
    rejected: Ints = field(default_factory=no_pairs)
    start: Vectors | None = None
    early_share: float = 1
    monitor: Callable[[Vectors], float] | None = None

    def reviewed(self, pairs: Ints) -> Ints:
        """Return the kept pairs, then the allowed ones of all other source words."""
        return np.concatenate([self.kept, without(pairs[~np.isin(pairs[:, 0], self.kept[:, 0])], self.rejected)])


def source_epochs(source: Corpus, target: Corpus | Vectors, target_epochs: float) -> float:
    """Return the epochs that give the source as many tokens as the target's training read."""
    return float(np.clip(target_epochs * token_count(target) / token_count(source), 0.001, 1_000_000))


def token_count(side: Corpus | Vectors) -> int:
    """Return the tokens of a corpus, or of the corpus behind vectors that were trained here."""
    counts = side.count_array if isinstance(side, Corpus) else side.counts
    return 0 if counts is None else int(np.sum(counts, where=[" " not in word for word in side.words]))


def anchor_source(
    corpus: Corpus,
    target: Vectors,
    pairs: Ints,
    skipgram: SkipGramSettings,
    settings: AnchoringSettings,
    learning: SelfLearning,
    run: Run,
) -> Anchored:
    """Train the source's vectors in the target's space, from the (n, 2) seed `pairs` or the last checkpoint."""
    runs, steps = settings.effective_runs, settings.reinductions
    saved = run.checkpoints.load(_CHECKPOINT)
    state = saved or {"run": 1, "pairs": learning.reviewed(pairs), "history": []}
    pairs, history = state["pairs"], state["history"]

    def checkpoint(number: int, model: SkipGram) -> None:
        run.checkpoints.save(_CHECKPOINT, {**model.state(), "run": number, "pairs": pairs, "history": history})

    def report(number: int, length: int, done: int) -> None:
        shares = [learning.early_share] * (runs - 1) + [1]
        before = sum(shares[: number - 1]) + shares[number - 1] * done / length
        run.callback(Progress("Anchoring the source", before, sum(shares)))

    for number in range(state["run"], runs + 1):
        epochs = (
            skipgram.epochs if number == runs else max(skipgram.epochs * learning.early_share, min(skipgram.epochs, 1))
        )
        model = new_skipgram(corpus, replace(skipgram, epochs=epochs), run, number, target.outputs)
        if saved and number == saved["run"]:
            model.restore(saved)
        else:
            if learning.start and number == 1:
                model.start_from(learning.start)
            model.anchor(pairs)
        length, save = model.schedule.length, partial(checkpoint, number, model)
        advance = partial(model.advance, run=run, on_progress=partial(report, number, length), save=save)
        for step in range(len(history) - (number - 1) * steps + 1, steps + 1):
            advance(-(-length * step // steps))
            induced = model.reinduce(learning.induce, pairs)
            pairs = learning.reviewed(induced.pairs)
            model.anchor(pairs)
            similarity = float(induced.cosines.mean()) if len(induced.cosines) else 0.0
            score = learning.monitor(model.vectors(with_outputs=False)) if learning.monitor else None
            event = Reinduction(number, step, steps, len(pairs), similarity, score)
            history.append(asdict(event))
            run.callback(event)
            if run.checkpoints.due():
                save()
        advance(length)
        save()
        if number < runs:
            del model, save, advance  # or two runs' arrays would be alive at once
    return Anchored(model.vectors(with_outputs=False), pairs, history)
