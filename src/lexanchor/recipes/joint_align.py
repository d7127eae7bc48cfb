"""Joint_Align (Wang et al., 2020): one subword model for both corpora, vocabulary reallocation, then a mapping."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_integer, thread_count
from lexanchor.core.corpus import Corpus
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError
from lexanchor.core.events import Callback, ignore
from lexanchor.core.transform import Transform, unit_rows
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors
from lexanchor.mapping.diagnosis import check_alignment
from lexanchor.mapping.muse import MuseSettings, muse
from lexanchor.mapping.normalization import normalized
from lexanchor.mapping.rcsls import RcslsSettings, rcsls
from lexanchor.mapping.selection import MappedSpace
from lexanchor.retrieval.seeds import seed_pairs
from lexanchor.training.checkpoints import Checkpoints
from lexanchor.training.joint import train_jointly
from lexanchor.training.settings import JointAlignSettings

_FIRST_DICTIONARY_WORDS = 10_000


def joint_align(
    source: Corpus,
    target: Corpus,
    settings: JointAlignSettings,
    *,
    dictionary: Dictionary | None = None,
    threads: int | None = None,
    seed: int = 0,
    checkpoints: Checkpoints | None = None,
    callback: Callback = ignore,
) -> Alignment:
    """Train both languages in one space, and map the words that only the source has onto those of the target.

    The mapping is RCSLS with a dictionary, and otherwise MUSE's refinement of the joint space.
    """
    check_integer("seed", seed, 0)
    split = reallocate(source, target, settings.gamma)
    pairs = None if dictionary is None else own_pairs(dictionary, source, target, split)
    vectors = train_jointly(
        source,
        target,
        settings,
        threads=thread_count(threads),
        seed=seed,
        checkpoints=checkpoints or Checkpoints(),
        callback=callback,
    )
    alignment = map_own_words(*vectors, split, pairs, threads=threads, callback=callback)
    return replace(
        alignment,
        seed=dictionary or Dictionary(),
        settings={**asdict(settings), "seed": seed, **alignment.settings},
    )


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


def own_pairs(dictionary: Dictionary, source: Corpus, target: Corpus, split: Reallocation) -> Ints:
    """Return the dictionary's pairs of unshared words, as (pairs, 2) positions in `split.own`."""
    pairs = seed_pairs(source, target, "none", dictionary)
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
    *,
    threads: int | None,
    callback: Callback,
) -> Alignment:
    """Map the source's own words onto the target's, from `own_pairs` or from none. Shared words stay where they are."""
    own_source, own_target = _rows_of(source, split.own[0]), _rows_of(target, split.own[1])
    if pairs is None:
        # Shared words have drawn the two languages together already, but each keeps a mean of its own.
        x, z = (normalized(side.matrix[:_FIRST_DICTIONARY_WORDS]) for side in (own_source, own_target))
        first_pairs = MappedSpace(x, z, threads).mutual_pairs(_FIRST_DICTIONARY_WORDS)
        mapped = muse(own_source, own_target, first_pairs, MuseSettings(), threads=threads, callback=callback)
    else:
        mapped = rcsls(own_source, own_target, pairs, RcslsSettings(), threads=threads, callback=callback)
    matrix = source.matrix.copy()
    matrix[split.own[0]] = mapped.source_transform.apply(own_source.matrix)
    return Alignment(
        _rows_of(replace(source, matrix=unit_rows(matrix)), split.kept[0]),
        _rows_of(target, split.kept[1]),
        pivot_transform=Transform(),
        dictionary=mapped.dictionary,
        method="joint-align",
        # Judged on the mapped words alone: a shared word always finds itself.
        settings={"mapping": mapped.method, "dictionary_free_score": check_alignment(mapped, threads=threads)},
        history=mapped.history,
    )


def _rows_of(vectors: Vectors, rows: Ints) -> Vectors:
    counts = None if vectors.counts is None else vectors.counts[rows]
    return replace(vectors, words=[vectors.words[row] for row in rows], matrix=vectors.matrix[rows], counts=counts)
