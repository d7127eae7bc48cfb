"""Finding a user's word in a vocabulary."""

import re
import unicodedata
from dataclasses import replace
from functools import cached_property

from lexanchor.core.corpus import Corpus
from lexanchor.core.vectors import Vectors
from lexanchor.text.normalize import spelling_normalizer, word_normalizer
from lexanchor.text.orthographies import orthography_of
from lexanchor.text.spelling_rules import variant_key

_BETWEEN_WORDS = re.compile(r"\s+|(?<=[^\s_])_(?=[^\s_])")


class WordFinder:
    """Looks words up after normalising them as the vocabulary was."""

    def __init__(self, vocabulary: Vectors | Corpus) -> None:
        self._vocabulary = vocabulary
        self.normalize = word_normalizer(vocabulary.text)
        self._spell = spelling_normalizer(vocabulary.text)
        self._fold = spelling_normalizer(replace(vocabulary.text, case="lower"))
        self._variant_key = variant_key(orthography_of(vocabulary.text))

    def find(self, word: str) -> int | None:
        """Return the word's row, or None."""
        index = self._vocabulary.index
        # An entry finds itself: vector files keep their case, and a lemmatiser may change a word that is a lemma.
        for spelling in (unicodedata.normalize("NFC", word), self._spell(word)):
            if spelling in index:
                return index[spelling]
        # Vector files write a phrase with underscores.
        if len(parts := _BETWEEN_WORDS.split(word.strip())) > 1:
            entries = list(map(self.entry, parts))
            if found := [index[phrase] for joiner in " _" if (phrase := joiner.join(entries)) in index]:
                return found[0]
        normal = self.normalize(word)
        if normal in index:
            return index[normal]
        # A vector file's capitals may have been folded without the language's rules.
        keys = dict.fromkeys(map(self._loose, (normal, self.normalize(word.lower()))))
        return next((row for key in keys if (row := index.get(key, self._loosely.get(key))) is not None), None)

    def entry(self, word: str) -> str:
        """Return the word as the vocabulary spells it, or would."""
        row = self.find(word)
        return self.normalize(word) if row is None else self._vocabulary.words[row]

    def variant(self, word: str) -> str:
        """Return the vocabulary's own among the accepted spellings of a normalised word, or else the word."""
        if self._variant_key is None or word in self._vocabulary.index:
            return word
        entry = self.entry(word)
        return entry if self._variant_key(entry) == self._variant_key(word) else word

    def _loose(self, word: str) -> str:
        """Return what is left of a word without its capitals and its choice among variants."""
        word = self._fold(word)
        return unicodedata.normalize("NFC", self._variant_key(word)) if self._variant_key else word

    @cached_property
    def _loosely(self) -> dict[str, int]:
        """Loose form to the row of its most frequent spelling, for words that may differ from it."""
        # Words that were read here by these rules can differ only in their capitals, or as variants.
        spelled = self._variant_key is None and self._vocabulary.text.orthography != "default"
        rows: dict[str, int] = {}
        for row, word in enumerate(self._vocabulary.words):
            if word != word.lower() or not (spelled or (word.isascii() and word.isalnum())):
                rows.setdefault(self._loose(word), row)
        return rows
