"""A gold dictionary, normalised as the two vocabularies were."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lexanchor.core.vectors import Vectors
from lexanchor.text.finder import WordFinder
from lexanchor.text.normalize import spelling_normalizer


def fold(word: str) -> str:
    """Return the spelling under which a word is the same in any language and under any text settings."""
    return unicodedata.normalize("NFC", word).lower()


class Side:
    """One language's vocabulary, as the strings on which hits are judged.

    Args:
        vectors: The vocabulary.
        limit: Only this many of its first words can be retrieved.
        lemmatize: Compare words by their lemmas.
    """

    def __init__(self, vectors: Vectors, limit: int, lemmatize: Callable[[str], str] | None = None) -> None:
        self._words = vectors.words
        self._limit = limit
        self._lemmatize = lemmatize
        self._finder = WordFinder(vectors)
        self.spelling = spelling_normalizer(vectors.text)

    def key(self, word: str) -> str:
        """Return the string that a gold word is compared by."""
        row = self._finder.find(word)
        return self._key_of_entry(self._finder.normalize(word) if row is None else self._words[row])

    def matches(self, word: str) -> set[str]:
        """Return the candidates that count as this gold word.

        Lemmatisers are not idempotent: "meetings" gives "meeting", and that gives "meet". A gold word may be a lemma
        already, so it counts both as written and as lemmatised.
        """
        return {self.key(word), self.spelling(word), self._finder.normalize(word)}

    def has(self, word: str) -> bool:
        """Return whether a gold word can be retrieved, as itself or as another word's lemma."""
        row = self._finder.find(word)
        if row is not None and row < self._limit:
            return True
        return self._lemmatize is not None and not self._lemmas.isdisjoint(self.matches(word))

    def _key_of_entry(self, word: str) -> str:
        return self.spelling(self._lemmatize(word) if self._lemmatize else word)

    @cached_property
    def _lemmas(self) -> frozenset[str]:
        return frozenset(map(self._key_of_entry, self._words[: self._limit]))


@dataclass
class GoldWord:
    """A normalised source word: how the dictionary writes it, and its normalised translations, each to one spelling."""

    key: str
    forms: dict[str, None] = field(default_factory=dict)
    translations: dict[str, str] = field(default_factory=dict)
    matches: set[str] = field(default_factory=set)
    covered: bool = False

    @property
    def query(self) -> str:
        """A form to look up. All of them lead to the same vector."""
        return next(iter(self.forms))


def group_gold(pairs: Iterable[tuple[str, str]], source: Side, target: Side, by_pair: bool) -> list[GoldWord]:
    """Gather the pairs under their normalised source words or, with `by_pair`, only those that become equal."""
    words: dict[tuple[str, str], GoldWord] = {}
    for form, translation in pairs:
        key, other = source.key(form), target.key(translation)
        word = words.setdefault((key, other if by_pair else ""), GoldWord(key))
        word.forms[form] = None
        word.translations.setdefault(other, translation)
        word.matches |= target.matches(translation)
        word.covered = word.covered or (source.has(form) and target.has(translation))
    return list(words.values())


def without_self_translations(pairs: Sequence[tuple[str, str]]) -> list[tuple[str, str]]:
    """Drop every pair of a source word that is listed as its own translation.

    This looks at the words as written, so that all models are tested on one list.
    """
    identical = {fold(form) for form, translation in pairs if fold(form) == fold(translation)}
    return [pair for pair in pairs if fold(pair[0]) not in identical]
