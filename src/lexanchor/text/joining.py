"""Adding one text's sentences and words to a corpus, or its words to finished vectors."""

import tempfile
from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lexanchor.core.corpus import MAX_PIECE_TOKENS, Corpus
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.transform import unit_rows
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors
from lexanchor.text.finder import WordFinder

_IDS_AT_ONCE = 1 << 22


def joined_corpus(corpus: Corpus | None, more: Corpus, min_count: int, max_vocab: int | None) -> Corpus:
    """Return both texts as one. Of the words that only `more` has, those within the two limits join."""
    own = corpus.counts if corpus else {}
    counts = Counter(own)
    counts.update({word: count for word, count in more.counts.items() if word in own})
    counts.update(_new_words(more, corpus, min_count, max_vocab))
    ordered = dict(counts.most_common())
    index = {word: row for row, word in enumerate(ordered)}
    offsets = [np.zeros(1, np.int64)]
    with tempfile.TemporaryFile() as file:
        for part in filter(None, (corpus, more)):
            ids = np.array([index.get(word, -1) for word in part.words], np.int32)
            # A corpus has no unknown words, so its ends hold. Those of `more` move up by the words left out.
            ends = np.asarray(part.offsets[1:]) if part is corpus else _piece_ends(part, ids >= 0)
            offsets.append(ends + file.tell() // 4)
            for start in range(0, len(part.tokens), _IDS_AT_ONCE):
                block = ids[part.tokens[start : start + _IDS_AT_ONCE]]
                file.write(block[block >= 0].data)
        file.flush()
        tokens = np.memmap(file, np.int32, "r")
    first = corpus or more
    return Corpus(ordered, tokens, np.concatenate(offsets), _with_lemmas(first.text, more.text), first.examples)


def joined_vectors(vectors: Vectors, more: Corpus, min_count: int, max_vocab: int | None) -> Vectors:
    """Return the vectors and, after them, new words of `more`, each at the mean of the words that it occurs with."""
    new = _new_words(more, vectors, min_count, max_vocab)
    if not new:
        return vectors
    rows = _rows(more, vectors)
    # Common words say little of a sentence's subject.
    known = unit_rows(vectors.matrix[rows]) * ((rows >= 0) * np.log1p(np.maximum(rows, 0) / 100))[:, None]
    holds = sparse.csr_array(
        (np.ones(len(more.tokens), np.float32), more.tokens, more.offsets), (len(more.offsets) - 1, len(rows))
    )
    holds = holds[np.flatnonzero(holds @ (rows < 0))]
    means = unit_rows(holds[:, [more.index[word] for word in new]].T @ (holds @ known.astype(np.float32)))
    means *= np.median(np.linalg.norm(vectors.matrix[-1000:], axis=1))
    counts, outputs = vectors.counts, vectors.outputs
    return replace(
        vectors,
        words=[*vectors.words, *new],
        matrix=np.concatenate([vectors.matrix, means]),
        counts=None if counts is None else np.append(counts, np.minimum(list(new.values()), np.min(counts))),
        outputs=None if outputs is None else np.concatenate([outputs, np.zeros_like(means)]),
        text=_with_lemmas(vectors.text, more.text),
    )


def moved_up(vectors: Vectors, more: Corpus, first: int) -> tuple[Vectors, int]:
    """Move the words of `more` that stand after the `first` rows up to just after those, and say how many they are."""
    rows = _rows(more, vectors)
    wanted = np.isin(np.arange(len(vectors)), rows)[first:]
    if wanted[: wanted.sum()].all():
        return vectors, int(wanted.sum())
    order = np.concatenate([np.arange(first), first + np.argsort(~wanted, kind="stable")])
    arrays = {name: getattr(vectors, name) for name in ("matrix", "counts", "outputs")}
    arrays = {name: array[order] for name, array in arrays.items() if array is not None}
    return replace(vectors, words=[vectors.words[row] for row in order], **arrays), int(wanted.sum())


def _rows(more: Corpus, vectors: Vectors) -> Ints:
    return np.array([-1 if row is None else row for row in map(WordFinder(vectors).find, more.words)])


def _new_words(more: Corpus, known: Corpus | Vectors | None, min_count: int, max_vocab: int | None) -> dict[str, int]:
    has = WordFinder(known).find if known else lambda word: None
    new = ((word, count) for word, count in more.counts.items() if count >= min_count and has(word) is None)
    return dict(islice(new, max_vocab))


def _piece_ends(part: Corpus, is_kept: NDArray[np.bool_]) -> Ints:
    kept = np.concatenate([[0], is_kept[part.tokens].cumsum()])[part.offsets]
    long = np.flatnonzero(np.diff(kept) > MAX_PIECE_TOKENS)
    cuts = [np.arange(kept[at], kept[at + 1], MAX_PIECE_TOKENS) for at in long]
    return np.unique(np.concatenate([kept, *cuts]))[1:]


def _with_lemmas(text: TextSettings, more: TextSettings) -> TextSettings:
    return replace(text, lemma_table={**more.lemma_table, **(text.lemma_table or {})}) if more.lemma_table else text
