"""Stand-ins for words that are not in the vocabulary."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from lexanchor.core.entries import Fallback
from lexanchor.core.vectors import Vectors
from lexanchor.retrieval.spelling import skeleton
from lexanchor.text.finder import WordFinder
from lexanchor.text.stems import lemma_function

# Below these, a lookalike in the word's own language, or in the other, is more often another word.
_OWN_SIMILARITY = 0.85
_OTHER_SIMILARITY = 0.8
_SHARED_LETTERS = 3


class StandIn(NamedTuple):
    """A known word to translate in the unknown one's place or, if `is_translation`, to offer as its translation."""

    kind: Fallback
    row: int
    similarity: float
    is_translation: bool = False


class StandIns:
    """Finds another form of the word's lemma, or else the word that is spelled most like it in either language."""

    def __init__(self, queries: Vectors, targets: Vectors) -> None:
        self._queries, self._targets = queries, targets
        self._finder = WordFinder(queries)

    @cached_property
    def _lemma(self) -> Callable[[str], str]:
        return lemma_function(self._queries.text)

    @cached_property
    def _spellings(self) -> tuple[list[str], list[str]]:
        return list(map(skeleton, self._queries.words)), list(map(skeleton, self._targets.words))

    def find(self, word: str) -> StandIn | None:
        """Return the stand-in for an unknown word, if there is a likely one."""
        word = self._finder.normalize(word).lower()
        if not any(map(str.isalpha, word)):
            return None
        row = self._same_lemma(word)
        if row is not None:
            return StandIn("lemma", row, 1)
        found = []
        for is_translation, least in ((False, _OWN_SIMILARITY), (True, _OTHER_SIMILARITY)):
            spellings = self._spellings[is_translation]
            if best := process.extractOne(skeleton(word), spellings, scorer=Indel.normalized_similarity):
                found += [StandIn("spelling", best[2], best[1], is_translation)] if best[1] >= least else []
        return max(found, key=lambda stand_in: stand_in.similarity, default=None)

    def _same_lemma(self, word: str) -> int | None:
        lemma = self._lemma(word)
        row = self._finder.find(lemma)
        if row is not None:
            return row
        start = lemma[:_SHARED_LETTERS]
        forms = enumerate(self._queries.words)
        return next((row for row, form in forms if form.startswith(start) and self._lemma(form) == lemma), None)
