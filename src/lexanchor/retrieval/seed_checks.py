"""Refusing a dictionary that is swapped or in another language. docs/file-formats.md gives the measured margins.

Large vocabularies quote each other, so a word's being in one proves little. Its rank there does.
"""

import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np
import regex
from numpy.typing import NDArray

from lexanchor.core.corpus import Corpus
from lexanchor.core.dictionary import Pair
from lexanchor.core.errors import InputError
from lexanchor.core.vectors import Vectors
from lexanchor.text.finder import WordFinder

Values: TypeAlias = NDArray[np.float64]

_SAMPLED_PAIRS, _SPELLED_WORDS = 20_000, 1000
_WORD = regex.compile(r"[\p{L}\p{M}]+")
# A common word belongs to the language in which its rank is this many times better.
_LEAN = 4
# A swapped stretch has this many pairs in which both words belong to the other side, beyond a share that may by chance.
_SWAPPED_PAIRS, _STRAY_SHARE = 10, 0.02
# The translation of one of the first tenth of these words is nearly always among them.
_COMMON_WORDS = 20_000
_LEAST_WORDS, _LEAST_VOCABULARY = 20, 2000
_FEW, _MOST = 0.4, 0.7
# The mean share of a vocabulary's own words that are spelled more typically than a column's; 0.5 for its like.
_UNUSUAL, _ALIEN, _OTHER_SCRIPT = 0.68, 0.87, 0.99


def check_languages(pairs: Sequence[Pair], source: Vectors | Corpus, target: Vectors | Corpus) -> None:
    """Refuse pairs that would mislead. Words that are merely rare, or unknown in their dictionary form, pass."""
    pairs = [pair for pair in pairs[:: 1 + len(pairs) // _SAMPLED_PAIRS] if pair[0].lower() != pair[1].lower()]
    if not pairs:
        return
    languages = _Language(source), _Language(target)
    columns = [_Column([pair[side] for pair in pairs], languages[side], languages[1 - side]) for side in (0, 1)]
    _check_order(pairs, columns[0].leans, columns[1].leans)
    if min(len(source.words), len(target.words)) < _LEAST_VOCABULARY:
        return
    for side, name in enumerate(("source", "target")):
        column, partner = columns[side], columns[1 - side]
        if _is_foreign(column, partner):
            by_frequency = np.argsort(partner.ranks, kind="stable")
            strange = [column.words[at] for at in by_frequency if column.ranks[at] > column.language.common]
            raise InputError(
                f"The dictionary's {name} words are not in the language of the {name}: words such as "
                f"{', '.join(map(repr, list(dict.fromkeys(strange or column.words))[:3]))} are rare or missing "
                "there, and are spelled unlike its words. Check that it is the right file, in the same script and "
                "encoding, with the source language in its first column."
            )


def _check_order(pairs: Sequence[Pair], first: Values, second: Values) -> None:
    """Look for the worst stretch, since several files may have been joined."""
    swapped = (first < 0) & (second < 0)
    totals = np.concatenate([[0], (swapped - 3 * (first + second > 0) - _STRAY_SHARE).cumsum()])
    rises = totals - np.minimum.accumulate(totals)
    if rises.max() >= np.clip(len(pairs) / 3, 1.5, _SWAPPED_PAIRS):
        stop = int(rises.argmax())
        start = int(totals[:stop].argmin())
        word, translation = pairs[start + int(swapped[start:].argmax())]
        raise InputError(
            f"The dictionary's columns are swapped, as in {word!r} – {translation!r}: {word!r} is a word of the "
            "target language. Put the source language first, or add a first line that names the columns "
            "'target' and 'source'."
        )


def _is_foreign(column: "_Column", partner: "_Column") -> bool:
    # Each frequent word of the other side counts once, by its commonest translation: a large dictionary lists many.
    best: dict[float, float] = {}
    for frequent, rank in zip(partner.ranks.tolist(), column.ranks.tolist(), strict=True):
        if 10 * frequent <= min(partner.language.common, column.language.common):
            best[frequent] = min(rank, best.get(frequent, rank))
    if _surely_over(np.array(list(best.values())) > column.language.common, 1 - _FEW) or _surely_over(
        column.leans < 0, _MOST
    ):
        return _surely_over(column.oddities, _UNUSUAL)
    # With no frequent word to go by, as when both columns are foreign, the spelling must leave no doubt.
    return _surely_over(np.isinf(column.ranks), 1 - _FEW) and (
        _surely_over(column.oddities, _OTHER_SCRIPT)
        or (_surely_over(column.oddities, _ALIEN) and _surely_over(partner.oddities, _ALIEN))
    )


def _belongs(ranks: Values, others: Values) -> Values:
    return ((ranks <= _COMMON_WORDS) & (_LEAN * ranks < others)).astype(float)


def _surely_over(values: NDArray[np.generic], limit: float) -> bool:
    """Say whether the mean is over the limit by two standard errors."""
    return len(values) >= _LEAST_WORDS and bool(values.mean() - 2 * values.std() / math.sqrt(len(values)) > limit)


class _Language:
    def __init__(self, vocabulary: Vectors | Corpus) -> None:
        self._words = vocabulary.words
        self.finder = WordFinder(vocabulary)
        self.common = min(_COMMON_WORDS, len(vocabulary.words))

    def rank(self, entry: str) -> float:
        """Return the rank from 1, or infinity. A phrase, or a stem such as "-soma", has that of its rarest word."""
        row = self.finder.find(entry)
        if row is None and (words := _WORD.findall(entry)) not in ([], [entry]):
            return max(map(self.rank, words))
        return math.inf if row is None else row + 1

    def oddities(self, words: Sequence[str]) -> Values:
        """Return, for each word, the share of the vocabulary's less common words that are spelled more typically."""
        own = [word.lower() for word in self._words[: _COMMON_WORDS // 2] if _WORD.fullmatch(word)]
        held_out = set(own[len(own) // 2 :: 5])
        if len(held_out) < _LEAST_WORDS:
            return np.zeros(0)
        surprise = _spelling_model([word for word in own if word not in held_out])
        return np.sort([*map(surprise, held_out)]).searchsorted([*map(surprise, words)]) / len(held_out)


class _Column:
    """One side of the pairs. `leans` is 1 where a word belongs to its own language, and -1 where to the other."""

    def __init__(self, words: list[str], language: _Language, other: _Language) -> None:
        self.words, self.language = words, language
        self.ranks, others = (np.array([*map(each.rank, words)], float) for each in (language, other))
        self.leans = _belongs(self.ranks, others) - _belongs(others, self.ranks)

    @cached_property
    def oddities(self) -> Values:
        entries = list(dict.fromkeys(self.words))
        entries = entries[:: 1 + len(entries) // _SPELLED_WORDS]
        words = (word for entry in entries for word in _WORD.findall(self.language.finder.entry(entry).lower()))
        return self.language.oddities(list(dict.fromkeys(words)))


def _spelling_model(words: list[str]) -> Callable[[str], float]:
    """Return a word's mean surprise at each letter, given the two before it."""
    runs = [run for word in words for run in _runs(word)]
    counts = Counter(run[start:] for run in runs for start in range(3))
    contexts = Counter(run[start:2] for run in runs for start in range(2))

    def surprise(word: str) -> float:
        total = 0.0
        for run in (own := _runs(word)):
            chance = (counts[run[2]] + 0.01) / len(runs)
            for start in (1, 0):  # Each longer context backs off to the shorter one.
                chance = (counts[run[start:]] + 5 * chance) / (contexts[run[start:2]] + 5)
            total -= math.log(chance)
        return total / len(own)

    return surprise


def _runs(word: str) -> list[str]:
    letters = f" {unicodedata.normalize('NFD', word)} "  # which parts Korean syllables into letters
    return [letters[at : at + 3] for at in range(len(letters) - 2)]
