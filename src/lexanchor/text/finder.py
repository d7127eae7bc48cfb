"""Finding a user's word in a vocabulary."""

import unicodedata
from dataclasses import replace
from functools import cached_property

from lexanchor.core.corpus import Corpus
from lexanchor.core.vectors import Vectors
from lexanchor.text.normalize import spelling_normalizer, word_normalizer


class WordFinder:
    """Looks words up after normalising them as the vocabulary was."""

    def __init__(self, vocabulary: Vectors | Corpus) -> None:
        self._vocabulary = vocabulary
        self.normalize = word_normalizer(vocabulary.text)
        self._spell = spelling_normalizer(vocabulary.text)
        self._fold = spelling_normalizer(replace(vocabulary.text, case="lower"))

    def find(self, word: str) -> int | None:
        """Return the word's row, or None."""
        index = self._vocabulary.index
        # An entry finds itself: vector files keep their case, and a lemmatiser may change a word that is a lemma.
        for spelling in (unicodedata.normalize("NFC", word), self._spell(word)):
            if spelling in index:
                return index[spelling]
        normal = self.normalize(word)
        return index[normal] if normal in index else self._folded.get(self._fold(normal))

    def entry(self, word: str) -> str:
        """Return the word as the vocabulary spells it, or would."""
        row = self.find(word)
        return self.normalize(word) if row is None else self._vocabulary.words[row]

    @cached_property
    def _folded(self) -> dict[str, int]:
        """Lower-cased word to the row of its most frequent casing, for words that hold a capital."""
        rows: dict[str, int] = {}
        for row, word in enumerate(self._vocabulary.words):
            if word != word.lower():
                rows.setdefault(self._fold(word), row)
        return rows
