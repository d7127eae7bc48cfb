"""Telling a language's words from numbers, marks and the strings that both corpora merely hold."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.entries import Entry
from lexanchor.lexicon.lemmas import Lemmas
from lexanchor.lexicon.usage import Usage

# A word that both vocabularies have is this language's own if it ranks this many times better here.
_OWN_RATIO = 3
# A single letter is a word only among so many of the commonest.
_COMMONEST = 50
# A translation is withheld only on stronger grounds than a headword: under this share of uses beside an own word.
_QUOTED_BELOW = 1 / 3


def has_letters(word: str) -> bool:
    """Whether every part of a phrase has letters and is no number, such as "1990s"."""
    return all(any(map(str.isalpha, part)) and not part[0].isdigit() for part in word.split() or [""])


class Copies:
    """Judges the headwords of one side, given the other side's vocabulary."""

    def __init__(self, usage: Usage, others: Lemmas) -> None:
        self._usage, self._others = usage, others
        self._ours, self._theirs = usage.vectors.index, others.vectors.index

    def is_word(self, entry: Entry) -> bool:
        """Whether an entry's headword belongs in a dictionary of the language."""
        word, commonest = entry.word, next(iter(entry.forms))
        if not has_letters(word) or not entry.candidates or self._is_ending(commonest):
            return False
        is_letter = len(word) == 1 and word.upper() != word.lower() and self._ours[commonest] >= _COMMONEST
        if is_letter or any(letter.isdigit() or letter == "_" for letter in word):
            return word not in self._theirs  # Some orthographies write tones as digits.
        if not any(self._others.is_form_of(form, entry.candidates[0].word) for form in (word, commonest)):
            return True
        if any(part[1:] != part[1:].lower() for part in (entry.written or word).split()):  # as in HTML or MsgBox
            return False
        # A loan such as "hotel" stands among the language's own words, and a quotation or a program does not.
        return entry.is_name or self._is_own(commonest) or self._has_own_neighbours(commonest)

    def is_quoted(self, word: str) -> bool:
        """Whether a word is the other language's, and stands here only among foreign ones, as in a program."""
        ours, theirs = self._ours.get(word), self._theirs.get(word)
        is_theirs = ours is not None and theirs is not None and _OWN_RATIO * (theirs + 1) <= ours
        return is_theirs and not self._has_own_neighbours(word, _QUOTED_BELOW)

    def _is_ending(self, word: str) -> bool:
        """Whether it is what the tokeniser cut off at an apostrophe, as the s of "king's" is."""
        concordance = self._usage.concordance
        if len(word) > 2 or not len(places := concordance.find(word)):
            return False
        return bool(
            np.mean([concordance.words[each] in ("'", "’") for each in concordance.ids[places[:200] - 1]]) > 0.8
        )

    def _is_own(self, word: str) -> bool:
        theirs = self._theirs.get(word)
        return theirs is None or _OWN_RATIO * (self._ours.get(word, len(self._ours)) + 1) <= theirs

    @cached_property
    def _own_words(self) -> NDArray[np.bool_]:
        return np.array([word[:1].isalpha() and self._is_own(word) for word in self._usage.concordance.words])

    def _has_own_neighbours(self, word: str, share: float = 2 / 3) -> bool:
        concordance = self._usage.concordance
        places, size = concordance.find(word), len(concordance.tokens_of(word))
        before, after = (self._own_words[concordance.ids[places + step]] for step in (-1, size))
        # Without a sentence to go by, nothing speaks against the word.
        return not len(places) or bool((before | after).mean() >= share)
