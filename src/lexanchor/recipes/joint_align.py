"""Joint_Align (Wang et al., 2020): one subword model for both corpora, vocabulary reallocation, then a mapping.

Heavy modules are imported where they are used, so that the settings load quickly.
"""

import tempfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import MAX_DIMENSION, check_integer, check_number, thread_count
from lexanchor.core.corpus import Corpus
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError, TrainingError, import_extra
from lexanchor.core.events import Callback, Progress, ignore
from lexanchor.core.transform import Transform, unit_rows
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors

_FIRST_DICTIONARY_WORDS = 10_000


@dataclass(frozen=True, kw_only=True)
class JointAlignSettings:
    """Settings of Joint_Align: fastText's defaults, with the paper's 300 dimensions.

    Attributes:
        dim: The length of each vector.
        window: The largest distance from a word to its context.
        negatives: Noise words for each pair.
        sample: The sub-sampling threshold; 0 keeps every token.
        epochs: Passes over the joint corpus.
        buckets: Rows for hashed character 3- to 6-grams.
        gamma: A word of both languages goes to the one that has this share of its relative frequency.
    """

    dim: int = 300
    window: int = 5
    negatives: int = 5
    sample: float = 1e-4
    epochs: int = 5
    buckets: int = 2_000_000
    gamma: float = 0.9

    def __post_init__(self) -> None:
        check_integer("dim", self.dim, 1, MAX_DIMENSION)
        for name in ("window", "negatives", "epochs", "buckets"):
            check_integer(name, getattr(self, name), 1, 2**31 - 1)
        check_number("sample", self.sample, 0, 0.999)
        check_number("gamma", self.gamma, 0.51, 1)


def joint_align(
    source: Corpus,
    target: Corpus,
    settings: JointAlignSettings,
    *,
    dictionary: Dictionary | None = None,
    threads: int | None = None,
    seed: int = 0,
    callback: Callback = ignore,
) -> Alignment:
    """Train both languages in one space, and map the words that only the source has onto those of the target.

    The mapping is RCSLS with a dictionary, and otherwise MUSE's refinement of the joint space.
    """
    check_integer("seed", seed, 0)
    split = reallocate(source, target, settings.gamma)
    pairs = None if dictionary is None else own_pairs(dictionary, source, target, split)
    vectors = train_jointly(source, target, settings, threads=threads, seed=seed, callback=callback)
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
    from lexanchor.retrieval.seeds import seed_pairs

    pairs = seed_pairs(source, target, "none", dictionary)
    pairs = pairs[np.isin(pairs[:, 0], split.own[0]) & np.isin(pairs[:, 1], split.own[1])]
    if not len(pairs):
        raise InputError(
            "Every pair of the dictionary has a word that both corpora share, and joint-align maps only the others. "
            "Give more pairs, or no dictionary."
        )
    return np.column_stack([np.searchsorted(rows, words) for rows, words in zip(split.own, pairs.T, strict=True)])


def train_jointly(
    source: Corpus, target: Corpus, settings: JointAlignSettings, *, threads: int | None, seed: int, callback: Callback
) -> tuple[Vectors, Vectors]:
    """Return both vocabularies' vectors from one fastText skip-gram model, in which equal strings are one word."""
    import_extra("gensim", "joint-align", "The joint-align recipe")
    from gensim.models import FastText
    from gensim.models.callbacks import CallbackAny2Vec

    class Reporter(CallbackAny2Vec):
        epochs = 0

        def on_epoch_begin(self, model: object) -> None:
            callback(Progress("Training both languages", self.epochs, settings.epochs))
            self.epochs += 1

    with tempfile.TemporaryDirectory(prefix="lexanchor-") as folder:
        path = Path(folder, "joint.txt")
        _write_joint_corpus(source, target, path, np.random.default_rng(seed), callback)
        model = FastText(
            corpus_file=str(path),
            sg=1,
            vector_size=settings.dim,
            window=settings.window,
            negative=settings.negatives,
            sample=settings.sample,
            epochs=settings.epochs,
            bucket=settings.buckets,
            alpha=0.05,
            min_alpha=0,
            ns_exponent=0.5,
            min_count=1,  # the corpora hold only the words that are wanted
            workers=thread_count(threads),
            seed=seed % 2**32,
            callbacks=[Reporter()],
        )
    callback(Progress("Training both languages", settings.epochs, settings.epochs))
    first, second = (
        Vectors(side.words, model.wv[_tokens(side)], side.count_array, text=side.text, examples=side.examples)
        for side in (source, target)
    )
    if not (np.isfinite(first.matrix).all() and np.isfinite(second.matrix).all()):
        raise TrainingError("The joint training diverged. Try fewer --threads, or a lower --sample.")
    return first, second


def _tokens(corpus: Corpus) -> list[str]:
    """Return the vocabulary as gensim can read it: a lemma may hold a space."""
    return ["_".join(word.split()) for word in corpus.words]


def _write_joint_corpus(
    source: Corpus, target: Corpus, path: Path, rng: np.random.Generator, callback: Callback
) -> None:
    """Write the target's lines and as many of the source's, sampled or repeated, in random order."""
    count = len(target.offsets) - 1
    lines = (np.resize(rng.permutation(len(source.offsets) - 1), count), np.arange(count))
    sides = [
        (np.array(_tokens(corpus), object), np.asarray(corpus.tokens), np.asarray(corpus.offsets))
        for corpus in (source, target)
    ]
    with path.open("w", encoding="utf-8") as file:
        for done, choice in enumerate(rng.permutation(2 * count)):
            (words, tokens, offsets), line = sides[choice % 2], lines[choice % 2][choice // 2]
            file.write(" ".join(words[tokens[offsets[line] : offsets[line + 1]]]) + "\n")
            if done % 50_000 == 0 or done == 2 * count - 1:
                callback(Progress("Joining the corpora", done + 1, 2 * count))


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
    from lexanchor.mapping.diagnosis import check_alignment
    from lexanchor.mapping.muse import MuseSettings, muse
    from lexanchor.mapping.normalization import normalized
    from lexanchor.mapping.rcsls import RcslsSettings, rcsls
    from lexanchor.mapping.selection import MappedSpace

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
