"""Finding words and phrases in a language's example sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from lexanchor.core.entries import Quotation
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors
from lexanchor.text.finder import WordFinder
from lexanchor.text.segmenters import CUT
from lexanchor.text.words import FIRST_WORD, NEWLINE, WordTable

_BATCH = 10_000


class Concordance:
    """Sentences, read again as their corpus was, so that a lemma is found by its forms and no word inside another.

    Attributes:
        words: The words by id.
        ids: (tokens,) word ids. Each sentence ends in a `NEWLINE`.
        spellings: (tokens,) numbers that are equal for tokens that are written alike.
        bounds: (sentences + 1,) where each sentence's tokens begin.
    """

    def __init__(self, sentences: Sequence[str], vocabulary: Vectors) -> None:
        self._table = table = WordTable(replace(vocabulary.text, split_sentences=False), "The text of the examples")
        self._lines: list[str] = []
        columns = [np.zeros((4, 0), np.int32)]
        for first in range(0, len(sentences), _BATCH):
            block = "".join(" ".join(each.splitlines()) + "\n" for each in sentences[first : first + _BATCH])
            tokens, ids = table.encode(block)
            is_end = ids == NEWLINE
            line_starts = np.append(0, tokens.ends[is_end])[is_end.cumsum() - is_end]
            columns.append(
                np.array([ids, tokens.forms, tokens.starts - line_starts, tokens.ends - line_starts], np.int32)
            )
            self._lines += tokens.text.split("\n")[:-1]
        self.ids, self.spellings, self._starts, self._ends = np.concatenate(columns, axis=1)
        # Of a word's accepted spellings, all are found as the vocabulary's.
        self.words = list(map(WordFinder(vocabulary).variant, table.words))
        self._index = {word: number for number, word in reversed(list(enumerate(self.words)))}
        self.ids = np.array([self._index[word] for word in self.words], np.int32)[self.ids]
        self.bounds = np.append(0, np.flatnonzero(self.ids == NEWLINE) + 1)
        self._places = np.argsort(self.ids, kind="stable")
        self._firsts = np.append(0, np.bincount(self.ids, minlength=len(self.words)).cumsum())

    def tokens_of(self, entry: str) -> list[str]:
        """Return a word or phrase as the sentences would hold it. A user's term may be cut at hyphens and the like."""
        words = entry.split(" ")
        if all(word in self._index for word in words):
            return words
        ids = self._table.encode(entry + "\n")[1]
        return max(words, [self._table.words[each] for each in ids[ids >= FIRST_WORD]], key=len)

    def find(self, word: str) -> Ints:
        """Return the places of the tokens at which a word or a phrase begins, in order."""
        parts = [self._index.get(part, -1) for part in self.tokens_of(word)]
        if min(parts) < 0:
            return self._places[:0]
        rarest = min(range(len(parts)), key=lambda at: self._firsts[parts[at] + 1] - self._firsts[parts[at]])
        places = self._places[self._firsts[parts[rarest]] : self._firsts[parts[rarest] + 1]] - rarest
        for at, part in enumerate(parts if len(parts) > 1 else ()):
            places = places[self.ids.take(places + at, mode="wrap") == part]
        return places

    def sentences_at(self, places: Ints) -> Ints:
        """Return the number of the sentence that holds each token."""
        return np.searchsorted(self.bounds, places, "right") - 1

    def written(self, places: Ints) -> Iterable[str]:
        """Return tokens as they were written."""
        spans = (each.tolist() for each in (self.sentences_at(places), self._starts[places], self._ends[places]))
        return (self._lines[line][start:end] for line, start, end in zip(*spans, strict=True))

    def quote(self, place: int, size: int) -> Quotation:
        """Return the sentence round `size` tokens."""
        line = self._lines[int(self.bounds.searchsorted(place, "right")) - 1]
        start, end = (len(line[:edge].replace(CUT, "")) for edge in (self._starts[place], self._ends[place + size - 1]))
        return Quotation(line.replace(CUT, ""), start, end)
