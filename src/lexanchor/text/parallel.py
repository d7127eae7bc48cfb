"""Translated sentences as token ids."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.corpus import Corpus
from lexanchor.core.events import Progress
from lexanchor.core.run import Run
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.corpora.plain import as_shown
from lexanchor.formats.parallel.files import parallel_sources
from lexanchor.text.blocks import BLOCK_CHARACTERS
from lexanchor.text.encode import shuffled_singles
from lexanchor.text.finder import WordFinder
from lexanchor.text.spacing import with_segmenter
from lexanchor.text.variants import leading_variants
from lexanchor.text.words import FIRST_WORD, NEWLINE, WordTable

# A pair costs the product of its lengths, so one with more words on a side is linked in parts.
LONGEST_SENTENCE = 250
# So many pairs, of sentences with at most so many characters, are kept as they were written.
_QUOTES, _QUOTE_SIZE = 50_000, 250


@dataclass(frozen=True)
class Origin:
    """A file or a pair of files, and the sentences that came from it."""

    name: str
    sentences: range


@dataclass(frozen=True, eq=False)
class ParallelText:
    """Sentence pairs. Piece i of each corpus is sentence i, whole, and every word is kept.

    Attributes:
        source: The sentences in the source language.
        target: Their translations.
        origins: The files, in order.
        places: For each sentence, its line or a label such as "JAS 1:3".
        quotes: Short sentences, each to its translation, for examples.
    """

    source: Corpus
    target: Corpus
    origins: Sequence[Origin] = ()
    places: Sequence[int | str] = field(default=(), repr=False)
    quotes: Mapping[str, Sequence[str]] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.source.offsets) - 1

    def place(self, sentence: int) -> str:
        """Name a sentence's file, and its place there."""
        origin = self.origins[bisect_right(self.origins, sentence, key=lambda origin: origin.sentences.stop)]
        return f"{origin.name}, {self.position(sentence)}"

    def position(self, sentence: int) -> str:
        """Name a sentence's place in its file."""
        place = self.places[sentence]
        return place if isinstance(place, str) else f"line {place}"


def read_parallel(
    files: Sequence[PathLike],
    file_pairs: Sequence[tuple[PathLike, PathLike]],
    source_text: TextSettings,
    target_text: TextSettings,
    encoding: str,
    run: Run,
    known: Sequence[Corpus | Vectors | None] = (None, None),
) -> ParallelText:
    """Read files that hold both languages, and pairs of files that hold one each.

    Of a word's accepted spellings, the one in that side's `known` vocabulary is taken.
    """
    source, target = _Side(source_text), _Side(target_text)
    origins: list[Origin] = []
    places: list[int | str] = []
    quotes: dict[str, tuple[str]] = {}
    for name, pairs in parallel_sources(files, file_pairs, (source_text.language, target_text.language), encoding):
        first = len(places)
        for pair in pairs:
            places.append(pair.place)
            source.add(pair.source)
            target.add(pair.target)
            if len(quotes) < _QUOTES and max(len(pair.source), len(pair.target)) <= _QUOTE_SIZE:
                quotes.setdefault(" ".join(pair.source.split()), (" ".join(pair.target.split()),))
            if not len(places) % 10_000:
                run.callback(Progress("Reading parallel text", len(places), None))
        origins.append(Origin(name, range(first, len(places))))
    return ParallelText(source.corpus(known[0]), target.corpus(known[1]), origins, places, quotes)


class _Side:
    """Encodes one language's sentences, a block at a time."""

    def __init__(self, text: TextSettings) -> None:
        self._text = text
        self._blocks: list[NDArray[np.int32]] = [np.zeros(0, np.int32)]
        self._held: list[str] = []
        self._size = 0

    def add(self, sentence: str) -> None:
        self._held.append(" ".join(as_shown(sentence).splitlines()))
        self._size += len(sentence) + 1
        if self._size >= BLOCK_CHARACTERS:
            self._encode()

    @cached_property
    def _table(self) -> WordTable:
        """Made when the first block is at hand, which tells whether the text needs segmenting."""
        text = with_segmenter(self._text, lambda: "\n".join(self._held))
        return WordTable(replace(text, split_sentences=False), "The parallel text")

    def _encode(self) -> None:
        if self._held:
            self._blocks.append(self._table.encode("\n".join(self._held) + "\n")[1])
        self._held, self._size = [], 0

    def corpus(self, known: Corpus | Vectors | None) -> Corpus:
        self._encode()
        ids = np.concatenate(self._blocks)
        self._blocks.clear()
        words, text = self._table.words, self._table.portable_settings()
        leaders, counts = leading_variants(words, np.bincount(ids, minlength=len(words)), text)
        if known is not None:
            words = list(map(WordFinder(known).variant, words))
        order = np.argsort(-counts[FIRST_WORD:], kind="stable") + FIRST_WORD
        order = shuffled_singles(order[counts[order] > 0], counts, words)
        renumbering = np.zeros(len(words), np.int32)
        renumbering[order] = np.arange(len(order))
        others = np.flatnonzero(ids < FIRST_WORD)
        ends = (others - np.arange(len(others)))[ids[others] == NEWLINE]
        return Corpus(
            counts={words[word]: count for word, count in zip(order.tolist(), counts[order].tolist(), strict=True)},
            tokens=renumbering[leaders][ids[ids >= FIRST_WORD]],
            offsets=np.concatenate([[0], ends]),
            text=replace(text, split_sentences=self._text.split_sentences),
        )
