"""Choosing, for each translation, a sentence in which the headword is likely to have that sense."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import sparse

from lexanchor.core.entries import Candidate, Entry, Quotation
from lexanchor.core.transform import Transform, Unit, unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.lexicon.usage import Usage

# So many of a word's forms are looked for, and so many of its sentences compared.
_FORMS, _SENTENCES = 8, 300
_BEST_TOKENS = 14
# Words past this rank make a sentence hard to read.
_FAMILIAR_WORDS = 20_000


class Quoter:
    """One side's sentences, each with the mean vector of its words in the space that both languages share."""

    def __init__(self, usage: Usage, transform: Transform, forms_of: Callable[[str], Sequence[str]]) -> None:
        self._usage, self._transform, self._forms_of = usage, transform, forms_of
        self._concordance = usage.concordance

    @cached_property
    def _matrix(self) -> Floats:
        return self._transform.then(Unit()).apply(self._usage.vectors.matrix)

    @cached_property
    def _rows(self) -> Ints:
        """(tokens,) rows in the vocabulary, or -1 for what is no word of it."""
        index = self._usage.vectors.index
        rows = [index.get(word, -1) if word[:1].isalpha() else -1 for word in self._concordance.words]
        return np.array(rows)[self._concordance.ids]

    @cached_property
    def _weights(self) -> Floats:
        """(tokens,) Common words say little of a sentence's subject."""
        return np.log1p(np.maximum(self._rows, 0) / 100).astype(np.float32)

    @cached_property
    def _sums(self) -> Floats:
        """(sentences, dim)"""
        bounds, shape = self._concordance.bounds, (len(self._concordance.bounds) - 1, len(self._matrix))
        return sparse.csr_array((self._weights, np.maximum(self._rows, 0), bounds), shape) @ self._matrix

    @cached_property
    def _ease(self) -> Floats:
        """(sentences,) On the scale of a cosine: less for a very short or long one, or for marks and rare words."""
        sizes = np.diff(self._concordance.bounds)
        is_hard = (self._rows < 0) | (self._rows > _FAMILIAR_WORDS)
        hard = np.add.reduceat(is_hard, self._concordance.bounds[:-1], dtype=np.float32) / sizes
        return np.asarray(-0.1 * np.abs(np.log(sizes / _BEST_TOKENS)) - 0.3 * hard, np.float32)

    def vector(self, word: str) -> Floats:
        """Return the direction of a word's forms, which is zero if it has none."""
        index = self._usage.vectors.index
        rows = [index[form] for form in self._forms_of(word)[:_FORMS] if form in index]
        return unit_rows(self._matrix[rows].sum(axis=0, keepdims=True))[0]

    def occurrences(self, word: str, translated: bool) -> Ints:
        """Return rows of (sentence, place, size in tokens) for the word's forms, one for each sentence."""
        found = [np.zeros((0, 3), np.int64)]
        for form in self._forms_of(word)[:_FORMS]:
            places = self._concordance.find(form)
            end = places.searchsorted(self._concordance.bounds[self._usage.translated])
            # Without sentences of a corpus, the translated ones serve as such.
            places = places[:end] if translated else places[end:][:_SENTENCES] if end < len(places) else places
            sizes = np.full(len(places), len(self._concordance.tokens_of(form)))
            found.append(np.column_stack([self._concordance.sentences_at(places), places, sizes]))
        rows = np.concatenate(found)
        return rows[np.unique(rows[:, 0], return_index=True)[1]]

    def fits(self, occurrences: Ints, senses: Floats) -> Floats:
        """Return (senses, occurrences): how well each sentence shows each sense and not the others, and reads."""
        sentences, places = occurrences[:, 0], occurrences[:, 1]
        contexts = unit_rows(self._sums[sentences] - self._weights[places, None] * self._matrix[self._rows[places]])
        cosines = senses @ contexts.T
        rivals = (cosines.sum(axis=0) - cosines) / max(1, len(senses) - 1)
        return cosines - 0.5 * rivals + self._ease[sentences]

    def quote(self, occurrence: Ints) -> Quotation:
        """Return the sentence of one of `occurrences`."""
        return self._concordance.quote(int(occurrence[1]), int(occurrence[2]))


def with_examples(entry: Entry, heads: Quoter, others: Quoter, with_usage: bool) -> Entry:
    """Give each candidate a sentence of its own, while they last. A translated one that has both words is best."""
    if not entry.candidates:
        return entry
    senses = np.array([others.vector(each.word) for each in entry.candidates])
    plain, translated = (heads.occurrences(entry.word, each) for each in (False, True))
    fits = heads.fits(plain, senses) if len(plain) else None
    candidates: list[Candidate] = []
    for sense, candidate in enumerate(entry.candidates):
        theirs = others.occurrences(candidate.word, True) if len(translated) else translated
        _, here, there = np.intersect1d(translated[:, 0], theirs[:, 0], assume_unique=True, return_indices=True)
        if len(here):
            best = heads.fits(translated[here[:_SENTENCES]], senses)[sense].argmax()
            quoted = heads.quote(translated[here[best]]), others.quote(theirs[there[best]])
            candidates.append(replace(candidate, example=quoted[0], example_translation=quoted[1]))
            continue
        if fits is not None:
            best = fits[sense].argmax()
            fits[:, best] -= 10
            candidate = replace(candidate, example=heads.quote(plain[best]))
        if with_usage and len(theirs := others.occurrences(candidate.word, False)):
            best = others.fits(theirs, heads.vector(entry.word)[None]).argmax()
            candidate = replace(candidate, usage=others.quote(theirs[best]))
        candidates.append(candidate)
    return replace(entry, candidates=tuple(candidates))
