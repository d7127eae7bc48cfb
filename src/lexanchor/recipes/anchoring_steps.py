"""The steps that the recipes built on context anchoring share."""

import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace

from lexanchor.core.alignment import Alignment
from lexanchor.core.corpus import Corpus
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError, InputWarning
from lexanchor.core.events import Note
from lexanchor.core.transform import Transform
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.evaluation.bli import evaluate
from lexanchor.kernels.sweep import products_per_sweep
from lexanchor.recipes.task import Task
from lexanchor.recipes.train_settings import Init, TrainSettings
from lexanchor.retrieval.induction import Induced
from lexanchor.retrieval.seed_checks import check_languages
from lexanchor.retrieval.seeds import known_pairs, rejected_pairs, seed_pairs, to_dictionary
from lexanchor.training import resources
from lexanchor.training.anchoring import SelfLearning, anchor_source
from lexanchor.training.settings import AnchoringSettings, SkipGramSettings
from lexanchor.training.trainers import train_skipgram


@dataclass(frozen=True)
class Plan:
    """A recipe's settings, all decided. `skipgram.epochs` is the target's, and `early_share` is `SelfLearning`'s."""

    init: Init
    skipgram: SkipGramSettings
    anchoring: AnchoringSettings
    early_share: float = 1

    def source_skipgram(self) -> SkipGramSettings:
        """Return the settings with the source's epochs."""
        return replace(self.skipgram, epochs=self.anchoring.src_epochs or self.skipgram.epochs)


def inherited(defaults: SkipGramSettings, target: Corpus | Vectors | None) -> SkipGramSettings:
    """Return the defaults, or for saved target vectors the settings that they were trained with."""
    if not isinstance(target, Vectors):
        return defaults
    recorded = {field.name: target.settings[field.name] for field in fields(defaults) if field.name in target.settings}
    return replace(defaults, **recorded | {"dim": target.dim})  # type: ignore[arg-type]


def choose_init(settings: TrainSettings, has_seed: bool) -> Init:
    """With neither `init` nor a dictionary to start from, the method's unsupervised mode is the mapping."""
    return "mapping" if settings.init == "none" and not has_seed else settings.init or "identical"


def announce(task: Task, plan: Plan, induced_words: int | None = None) -> None:
    """Say what is about to be done and what it will take, or refuse a run that cannot fit or be monitored."""
    if task.monitor is not None and not len(known_pairs(task.monitor.pairs, task.source, task.target)):
        raise InputError(
            "No pair of the --monitor dictionary has both its words in the vocabularies. "
            "Give one with the source language in its first column."
        )
    if task.monitor is not None:
        check_languages(task.monitor.pairs, task.source, task.target)
    skipgram, runs, reinductions = plan.skipgram, plan.anchoring.effective_runs, plan.anchoring.reinductions
    source_epochs = plan.source_skipgram().epochs
    task.run.callback(
        Note(
            f"Settings: --dim {skipgram.dim} --window {skipgram.window} --sample {skipgram.sample:g} "
            f"--epochs {skipgram.epochs:g} --src-epochs {source_epochs:.3g} --init {plan.init} "
            f"--runs {runs} --reinductions {reinductions}"
        )
    )
    sizes = [min(len(side.words), induced_words or len(side.words)) for side in (task.source, task.target)]
    per_pair = 2 * products_per_sweep() * skipgram.dim  # a multiplication and an addition for each term
    operations = [
        resources.training_operations(task.source, skipgram, source_epochs)
        * (1 + (runs - 1) * plan.early_share + (plan.init == "mapping")),
        per_pair * sizes[0] * sizes[1] * runs * reinductions,
        # The CSLS terms, and the reranker's candidates.
        2 * per_pair * len(task.source.words) * len(task.target.words),
    ]
    if isinstance(task.target, Corpus):
        operations.append(resources.training_operations(task.target, skipgram, skipgram.epochs))
    task.announce(skipgram.dim, operations)


def seed(task: Task, init: Init, required: bool = True) -> Ints:
    """Return the seed that needs no training, and so fails early."""
    shared = "none" if init == "mapping" else init
    return seed_pairs(task.source, task.target, shared, task.seed, task.verdicts, required)


def target_vectors(task: Task, settings: SkipGramSettings) -> Vectors:
    """Return the given target vectors, or train them."""
    return (
        task.target if isinstance(task.target, Vectors) else train_skipgram(task.target, settings, "target", task.run)
    )


def unaligned_source(task: Task, settings: SkipGramSettings) -> Vectors:
    """Train the source on its own, with other random numbers than the target."""
    return train_skipgram(task.source, settings, "unaligned source", replace(task.run, seed=task.run.seed + 1))


def anchor(
    task: Task,
    plan: Plan,
    target: Vectors,
    pairs: Ints,
    induce: Callable[[Floats, Ints], Induced],
    start: Vectors | None = None,
) -> Alignment:
    """Anchor the source to the target from the seed `pairs`, renewing the dictionary by `induce`."""
    seed_size, verdicts = len(pairs), task.verdicts
    task.run.callback(Note(f"The seed dictionary has {seed_size:,} pairs."))
    learning = SelfLearning(
        induce=induce,
        kept=known_pairs(verdicts.accepted if verdicts.kept else [], task.source, target),
        rejected=rejected_pairs(verdicts, task.source, target),
        start=start,
        early_share=plan.early_share,
        monitor=_monitor(task.monitor, target),
    )
    source, pairs, history = anchor_source(
        task.source, target, pairs, plan.source_skipgram(), plan.anchoring, learning, task.run
    )
    return Alignment(
        source,
        target,
        pivot_transform=Transform(),
        search_vocab=max(len(source), len(target)),
        dictionary=to_dictionary(pairs, source, target),
        seed=task.seed,
        verdicts=verdicts,
        settings={"init": plan.init, "seed_pairs": seed_size, **asdict(plan.skipgram), **asdict(plan.anchoring)},
        history=history,
    )


def _monitor(gold: Dictionary | None, target: Vectors) -> Callable[[Vectors], float] | None:
    if gold is None:
        return None

    def score(source: Vectors) -> float:
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            return evaluate(Alignment(source, target), gold, retrieval="csls").p_at_1

    return score
