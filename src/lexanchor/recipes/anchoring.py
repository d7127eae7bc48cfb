"""The recipe `anchoring`, the paper's method, and the stages that `tuned-1` shares with it."""

import warnings
from collections.abc import Callable
from dataclasses import asdict, dataclass, fields, replace

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.corpus import Corpus
from lexanchor.core.devices import current_device
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError, InputWarning
from lexanchor.core.events import Callback, Note
from lexanchor.core.transform import Transform, Unit
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.evaluation.bli import evaluate
from lexanchor.kernels.sweep import products_per_sweep
from lexanchor.mapping.vecmap import vecmap
from lexanchor.recipes.train_settings import Init, TrainSettings
from lexanchor.retrieval.induction import Induced, Inducer, mutual_pairs
from lexanchor.retrieval.seeds import known_pairs, no_pairs, rejected_pairs, seed_pairs, to_dictionary
from lexanchor.training import resources
from lexanchor.training.anchoring import SelfLearning, anchor_source, source_epochs
from lexanchor.training.checkpoints import Checkpoints
from lexanchor.training.settings import AnchoringSettings, SkipGramSettings
from lexanchor.training.skipgram import train_skipgram


@dataclass(frozen=True, kw_only=True)
class Task:
    """The inputs of a recipe, and the means to run it."""

    source: Corpus
    target: Corpus | Vectors
    dictionary: Dictionary
    keep_dictionary: bool
    monitor: Dictionary | None
    threads: int
    seed: int
    checkpoints: Checkpoints
    callback: Callback

    def skipgram(self, corpus: Corpus, settings: SkipGramSettings, stage: str, seed_offset: int = 0) -> Vectors:
        """Train one language on its own."""
        return train_skipgram(
            corpus,
            settings,
            stage=stage,
            threads=self.threads,
            seed=self.seed + seed_offset,
            checkpoints=self.checkpoints,
            callback=self.callback,
        )

    def target_vectors(self, settings: SkipGramSettings) -> Vectors:
        """Return the given target vectors, or train them."""
        return self.target if isinstance(self.target, Vectors) else self.skipgram(self.target, settings, "target")

    def first_pairs(self, init: Init) -> Ints:
        """Return the seed that needs no training, and so fails early."""
        return seed_pairs(self.source, self.target, "none" if init == "mapping" else init, self.dictionary)

    def self_learning(self, target: Vectors, induce: Callable[[Floats, Ints], Induced]) -> SelfLearning:
        """Return `induce`, bound by the user's dictionary and watched by their monitor."""
        return SelfLearning(
            induce=induce,
            kept=known_pairs(self.dictionary.pairs, self.source, target) if self.keep_dictionary else no_pairs(),
            rejected=rejected_pairs(self.dictionary, self.source, target),
            monitor=_monitor(self.monitor, target),
        )

    def remembered(self, name: str, compute: Callable[[], Ints]) -> Ints:
        """Return pairs from the checkpoint `name`, computing and keeping them if there is none."""
        state = self.checkpoints.load(name)
        if state is None:
            state = {"pairs": compute()}
            self.checkpoints.save(name, state)
        return np.asarray(state["pairs"])


@dataclass(frozen=True)
class Plan:
    """A recipe's settings, all decided. `skipgram.epochs` is the target's."""

    init: Init
    skipgram: SkipGramSettings
    anchoring: AnchoringSettings

    def source_skipgram(self) -> SkipGramSettings:
        """Return the settings with the source's epochs."""
        return replace(self.skipgram, epochs=self.anchoring.src_epochs or self.skipgram.epochs)

    def describe(self) -> str:
        """Return the main settings in words."""
        skipgram, anchoring = self.skipgram, self.anchoring
        return (
            f"Settings: --dim {skipgram.dim} --window {skipgram.window} --sample {skipgram.sample:g} "
            f"--epochs {skipgram.epochs:g} --src-epochs {self.source_skipgram().epochs:.3g} --init {self.init} "
            f"--runs {anchoring.effective_runs} --reinductions {anchoring.reinductions}"
        )

    def operations(self, task: Task, induced_words: int | None = None) -> list[float]:
        """Return the work of each stage, for the estimate of time."""
        runs = self.anchoring.effective_runs
        sizes = [min(len(side.words), induced_words or len(side.words)) for side in (task.source, task.target)]
        source_run = resources.training_operations(task.source, self.skipgram, self.source_skipgram().epochs)
        per_term = 2 * products_per_sweep()  # a multiplication and an addition
        work = [
            source_run * (runs + (self.init == "mapping")),
            per_term * sizes[0] * sizes[1] * self.skipgram.dim * runs * self.anchoring.reinductions,
            # The CSLS terms, and the reranker's candidates.
            2 * per_term * len(task.source.words) * len(task.target.words) * self.skipgram.dim,
        ]
        if isinstance(task.target, Corpus):
            work.append(resources.training_operations(task.target, self.skipgram, self.skipgram.epochs))
        return work


def inherited(defaults: SkipGramSettings, target: Corpus | Vectors | None) -> SkipGramSettings:
    """Return the defaults, or for saved target vectors the settings that they were trained with."""
    if not isinstance(target, Vectors):
        return defaults
    recorded = {field.name: target.settings[field.name] for field in fields(defaults) if field.name in target.settings}
    return replace(defaults, **recorded | {"dim": target.dim})  # type: ignore[arg-type]


def choose_init(settings: TrainSettings, dictionary: Dictionary) -> Init:
    """With neither `init` nor a dictionary to start from, the method's unsupervised mode is the mapping."""
    return "mapping" if settings.init == "none" and not dictionary.pairs else settings.init or "identical"


def plan_anchoring(settings: TrainSettings, task: Task) -> Plan:
    """Fill in the paper's settings."""
    skipgram = settings.over(inherited(SkipGramSettings(), task.target))
    epochs = source_epochs(task.source, task.target, skipgram.epochs)
    return Plan(choose_init(settings, task.dictionary), skipgram, settings.over(AnchoringSettings(src_epochs=epochs)))


def run_anchoring(task: Task, plan: Plan) -> Alignment:
    """Run Algorithm 1 of the anchoring paper."""
    pairs = task.first_pairs(plan.init)
    target = task.target_vectors(plan.skipgram)
    if plan.init == "mapping":
        pairs = np.concatenate([pairs, task.remembered("mapped-pairs", lambda: mapped_pairs(task, plan, target))])
    if current_device() == "cuda":
        from lexanchor.retrieval.gpu_induction import GpuInduction

        return anchor(task, plan, target, pairs, GpuInduction(target.matrix))
    inducer = Inducer(target.matrix, task.threads)
    return anchor(task, plan, target, pairs, lambda source, _: inducer(source))


def mapped_pairs(task: Task, plan: Plan, target: Vectors) -> Ints:
    """Train the source on its own, map it with VecMap, and induce a dictionary there."""
    source = task.skipgram(task.source, plan.skipgram, "unaligned source", seed_offset=1)
    mapped = vecmap(source, target, None, seed=task.seed, threads=task.threads, callback=task.callback)
    source_unit = mapped.source_transform.then(Unit()).apply(source.matrix)
    return mutual_pairs(source_unit, mapped.target_transform.then(Unit()).apply(target.matrix), task.threads).pairs


def anchor(
    task: Task, plan: Plan, target: Vectors, pairs: Ints, induce: Callable[[Floats, Ints], Induced]
) -> Alignment:
    """Anchor the source to the target from the seed `pairs`, renewing the dictionary by `induce`."""
    seed_size = len(pairs)
    task.callback(Note(f"The seed dictionary has {seed_size:,} pairs."))
    source, pairs, history = anchor_source(
        task.source,
        target,
        pairs,
        plan.source_skipgram(),
        plan.anchoring,
        task.self_learning(target, induce),
        threads=task.threads,
        seed=task.seed,
        checkpoints=task.checkpoints,
        callback=task.callback,
    )
    return Alignment(
        source,
        target,
        pivot_transform=Transform(),
        search_vocab=max(len(source), len(target)),
        dictionary=to_dictionary(pairs, source, target),
        settings={"init": plan.init, "seed_pairs": seed_size, **asdict(plan.skipgram), **asdict(plan.anchoring)},
        history=history,
    )


def check_monitor(task: Task) -> None:
    """Refuse a gold dictionary that covers no word, before any training."""
    if task.monitor is not None and not len(known_pairs(task.monitor.pairs, task.source, task.target)):
        raise InputError(
            "No pair of the --monitor dictionary has both its words in the vocabularies. "
            "Give one with the source language in its first column."
        )


def _monitor(gold: Dictionary | None, target: Vectors) -> Callable[[Vectors], float] | None:
    if gold is None:
        return None

    def score(source: Vectors) -> float:
        with warnings.catch_warnings(action="ignore", category=InputWarning):
            return evaluate(Alignment(source, target), gold, retrieval="csls").p_at_1

    return score
