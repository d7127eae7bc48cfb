"""Joint_Align (Wang et al., 2020): one subword model for both corpora, vocabulary reallocation, then a mapping."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.corpus import Corpus
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError, import_extra, warn
from lexanchor.core.run import Run
from lexanchor.core.transform import Transform, unit_rows
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors
from lexanchor.core.verdicts import Verdicts
from lexanchor.mapping.diagnosis import diagnosed
from lexanchor.mapping.muse import MuseSettings, muse
from lexanchor.mapping.normalization import normalized
from lexanchor.mapping.rcsls import RcslsSettings, rcsls
from lexanchor.mapping.selection import MappedSpace
from lexanchor.recipes.task import Task
from lexanchor.recipes.train_settings import TrainSettings
from lexanchor.retrieval.seeds import seed_pairs
from lexanchor.training.joint import train_jointly
from lexanchor.training.resources import training_operations
from lexanchor.training.settings import JointAlignSettings, SkipGramSettings

_FIRST_DICTIONARY_WORDS = 10_000


def first_guess(settings: TrainSettings, tokens: int, target: Vectors | None) -> SkipGramSettings:
    """Return the vocabularies' settings, and refuse what gensim cannot do."""
    import_extra("gensim", "joint-align", "The recipe joint-align")
    if settings.epochs is not None and settings.epochs % 1:
        raise InputError(f"joint-align needs a whole number of epochs, not {settings.epochs}.")
    return settings.over(SkipGramSettings())


def align(task: Task, settings: TrainSettings) -> Alignment:
    """Run `joint_align` with fastText's defaults for what the user left open."""
    assert isinstance(task.target, Corpus)
    joint = replace(settings, epochs=settings.epochs and int(settings.epochs)).over(JointAlignSettings())
    alike = SkipGramSettings(dim=joint.dim, window=joint.window, negatives=joint.negatives, sample=joint.sample)
    # fastText keeps one matrix of subword rows, and takes some thirty times as long over both texts.
    task.announce(joint.dim, [training_operations(task.target, alike, 30 * joint.epochs)], joint.buckets)
    if task.run.device == "cuda":
        warn("joint-align trains with gensim, on the CPU. --device cuda speeds up only its neighbour searches.")
    return joint_align(task.source, task.target, joint, task.seed, task.verdicts, task.run)


def joint_align(
    source: Corpus, target: Corpus, settings: JointAlignSettings, seed: Dictionary, verdicts: Verdicts, run: Run
) -> Alignment:
    """Train both languages in one space, and map the words that only the source has onto those of the target.

    The mapping is RCSLS with a dictionary, and otherwise MUSE's refinement of the joint space.
    """
    split = reallocate(source, target, settings.gamma)
    pairs = own_pairs(seed, verdicts, source, target, split) if seed else None
    alignment = map_own_words(*train_jointly(source, target, settings, run), split, pairs, run)
    recorded = {**asdict(settings), "seed": run.seed, **alignment.settings}
    return replace(alignment, seed=seed, verdicts=verdicts, settings=recorded)


@dataclass(frozen=True)
class Reallocation:
    """For the source and the target, the sorted rows of the words that are its own, and of those that it keeps."""

    own: tuple[Ints, Ints]
    kept: tuple[Ints, Ints]


def reallocate(source: Corpus, target: Corpus, gamma: float) -> Reallocation:
    """Give each word to the language that has a share `gamma` of its relative frequency, or else to both."""
    own, kept = [], []
    for name, corpus, other in (("source", source, target), ("target", target, source)):
        here = corpus.count_array / corpus.count_array.sum()
        there = np.array([other.counts.get(word, 0) for word in corpus.words]) / other.count_array.sum()
        own.append(np.flatnonzero(here / (here + there) >= gamma))
        kept.append(np.flatnonzero(there / (here + there) < gamma))
        if not len(own[-1]):
            raise InputError(f"The {name} corpus has no words of its own to map. Are both corpora in one language?")
    return Reallocation((own[0], own[1]), (kept[0], kept[1]))


def own_pairs(seed: Dictionary, verdicts: Verdicts, source: Corpus, target: Corpus, split: Reallocation) -> Ints:
    """Return the dictionary's pairs of unshared words, as (pairs, 2) positions in `split.own`."""
    pairs = seed_pairs(source, target, "none", seed, verdicts)
    pairs = pairs[np.isin(pairs[:, 0], split.own[0]) & np.isin(pairs[:, 1], split.own[1])]
    if not len(pairs):
        raise InputError(
            "Every pair of the dictionary has a word that both corpora share, and joint-align maps only the others. "
            "Give more pairs, or no dictionary."
        )
    return np.column_stack([np.searchsorted(rows, words) for rows, words in zip(split.own, pairs.T, strict=True)])


def map_own_words(
    source: Vectors,
    target: Vectors,
    split: Reallocation,
    pairs: Ints | None,
    run: Run,
) -> Alignment:
    """Map the source's own words onto the target's, from `own_pairs` or from none. Shared words stay where they are."""
    own_source, own_target = _rows_of(source, split.own[0]), _rows_of(target, split.own[1])
    if pairs is None:
        # Shared words have drawn the two languages together already, but each keeps a mean of its own.
        x, z = (normalized(side.matrix[:_FIRST_DICTIONARY_WORDS]) for side in (own_source, own_target))
        first_pairs = MappedSpace(x, z, run).mutual_pairs(_FIRST_DICTIONARY_WORDS)
        mapped = muse(own_source, own_target, first_pairs, MuseSettings(), run=run)
    else:
        mapped = rcsls(own_source, own_target, pairs, RcslsSettings(), run=run)
    mapped = diagnosed(mapped, run)  # on the mapped words alone: a shared word always finds itself
    matrix = source.matrix.copy()
    matrix[split.own[0]] = mapped.source_transform.apply(own_source.matrix)
    return Alignment(
        _rows_of(replace(source, matrix=unit_rows(matrix)), split.kept[0]),
        _rows_of(target, split.kept[1]),
        pivot_transform=Transform(),
        dictionary=mapped.dictionary,
        method="joint-align",
        diagnosis=mapped.diagnosis,
        settings={"mapping": mapped.method, "dictionary_free_score": mapped.settings["dictionary_free_score"]},
        history=mapped.history,
    )


def _rows_of(vectors: Vectors, rows: Ints) -> Vectors:
    counts = None if vectors.counts is None else vectors.counts[rows]
    return replace(vectors, words=[vectors.words[row] for row in rows], matrix=vectors.matrix[rows], counts=counts)
