"""Finding a user's word in a vocabulary."""

import unicodedata
from dataclasses import replace
from functools import cached_property

from lexanchor.core.corpus import Corpus
from lexanchor.core.vectors import Vectors
from lexanchor.text.normalize import word_normalizer


class WordFinder:
    """Looks words up after normalising them as the vocabulary was."""

    def __init__(self, vocabulary: Vectors | Corpus) -> None:
        self._vocabulary = vocabulary
        self.normalize = word_normalizer(vocabulary.text)
        self._fold = word_normalizer(replace(vocabulary.text, case="lower", lemmatizer=None))

    def find(self, word: str) -> int | None:
        """Return the word's row, or None."""
        index = self._vocabulary.index
        # Vector files keep their case, so the spelling as typed comes first. In lemmas it could be another word.
        if self._vocabulary.text.lemmatizer is None:
            row = index.get(unicodedata.normalize("NFC", word))
            if row is not None:
                return row
        normal = self.normalize(word)
        return index[normal] if normal in index else self._folded.get(self._fold(normal))

    @cached_property
    def _folded(self) -> dict[str, int]:
        """Lower-cased word to the row of its most frequent casing, for words that hold a capital."""
        rows: dict[str, int] = {}
        for row, word in enumerate(self._vocabulary.words):
            if word != word.lower():
                rows.setdefault(self._fold(word), row)
        return rows
