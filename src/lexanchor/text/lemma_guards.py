"""Repairs for what lemmatisers are known to do to a word: stray marks, added negation and changed case."""

import re
import unicodedata
from collections.abc import Callable

from lexanchor.core.errors import InputError

_NEGATIONS = ("ne", "nie", "не", "un", "in", "im", "non", "eba", "epä")
# Treebanks and morphological analysers put these between the parts of a compound.
_COMPOUND_MARK = re.compile(r"(?<=[^\W\d_])[#_=+|*](?=[^\W\d_])")
_STEM_LETTERS = 3
# In Czech: the negation, after any mark of the superlative; and the end of an infinitive.
_NEGATED = re.compile(r"(?:nej)?ne(.+)")
_INFINITIVE = re.compile(r"(?<!os)t$|ci$")


def guarded(lemmatize: Callable[[str], str | None]) -> Callable[[str], str]:
    """Return a lemmatiser whose results are repaired. A word that gets no usable lemma stays as it is."""

    def lemma_of(word: str) -> str:
        lemma = lemmatize(word) if word else None
        return word if lemma is None or lemma == word else repair(word, lemma)

    return lemma_of


def repair(word: str, lemma: str) -> str:
    """Return the lemma without marks or a negation that the word lacks, in the word's case."""
    if not isinstance(lemma, str):
        raise InputError(f"The lemmatiser returned {lemma!r} for {word!r}. It must take a word and return a string.")
    lemma, folded = unicodedata.normalize("NFC", lemma.lower()), word.lower()
    if not lemma.isalpha():
        lemma = _without_stray_marks(folded, lemma)
    if lemma.startswith(_NEGATIONS):
        lemma = _without_added_negation(folded, lemma)
    if not lemma or lemma == folded:
        return word
    return lemma if word == folded else _in_case_of(word, lemma)


def with_negation(word: str, lemma: str) -> str:
    """Give a Czech lemma back the negation of its word. A verb's is only inflection, and stays off.

    Czech treebanks, and so the lemmatisers, take "nebezpečný" (dangerous) for a form of "bezpečný" (safe).
    """
    word, folded = word.lower(), lemma.lower()
    if (negated := _NEGATED.match(word)) is None or _INFINITIVE.search(folded):
        return lemma
    dropped = shared_prefix(negated[1], folded) > shared_prefix(f"ne{negated[1]}", folded)
    return f"ne{folded}" if dropped and shared_prefix(negated[1], folded) >= 2 else lemma


def shared_prefix(first: str, second: str) -> int:
    """Return how many characters two words share at their start."""
    differing = (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _without_stray_marks(word: str, lemma: str) -> str:
    stray = "".join(mark for mark in lemma if unicodedata.category(mark)[0] in "PSZC" and mark not in word)
    lemma = _COMPOUND_MARK.sub(lambda mark: "" if mark[0] in stray else mark[0], lemma.strip(stray))
    # A vocabulary entry is one token.
    return word if any(map(str.isspace, stray)) and len(lemma.split()) > 1 else lemma


def _without_added_negation(word: str, lemma: str) -> str:
    # The word may begin with the same letters: "nechať" (let) is not negated, and "nenechať" is.
    shared = shared_prefix(word, lemma)
    for prefix in filter(lemma.startswith, _NEGATIONS):
        rest = lemma.removeprefix(prefix)
        if rest == word or shared_prefix(word, rest) >= max(shared + 1, _STEM_LETTERS):
            return rest
    return lemma


def _in_case_of(word: str, lemma: str) -> str:
    if len(word) > 1 and word.isupper():
        return lemma.upper()
    shared = shared_prefix(word.lower(), lemma)
    if shared == 0 and word[0].isupper():
        return lemma.capitalize()
    return word[:shared] + lemma[shared:]
