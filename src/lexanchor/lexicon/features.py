"""Evidence for a translation pair that does not come from the vectors."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import Floats, Ints
from lexanchor.lexicon.fallback import lemma_function
from lexanchor.retrieval.spelling import Strings, similarities, skeletons

_STEM_LETTERS = 5
_TABLE_BITS = 21
_PRIOR_PAIRS = 0.5


def _ids(values: Iterable[object]) -> Ints:
    numbering: dict[object, int] = {}
    return np.array([numbering.setdefault(value, len(numbering)) for value in values], np.int64)


def _stem(word: str) -> str:
    return word[: _STEM_LETTERS if len(word) > 4 else max(1, len(word) - 1)]


@dataclass(frozen=True, eq=False)
class Traits:
    """What is known of one side's words, an array for each trait. `classes` groups words that share some part."""

    words: Sequence[str]
    spellings: Strings
    log_lengths: Floats
    log_ranks: Floats
    kinds: Ints
    inflected: NDArray[np.bool_]
    classes: dict[str, Ints]


def word_traits(words: Sequence[str], text: TextSettings) -> Traits:
    """Describe a vocabulary that is sorted by falling frequency."""
    words = [word.lower() for word in words]
    spellings = skeletons(words)
    lemmas = list(map(lemma_function(text), words))
    # Another word's lemma is a dictionary form, although a lemmatiser may read "buch" as a form of "buchen".
    dictionary_forms = set(lemmas)
    classes = {
        "lemma": _ids(lemmas),
        "lemma: inflection": _ids(
            word[-1:] if word != lemma else None for word, lemma in zip(words, lemmas, strict=True)
        ),
        "letters: stem": _ids(map(_stem, words)),
        "letters: first": _ids(word[:1] for word in words),
        "letters: first three": _ids(word[:3] for word in words),
        "letters: last": _ids(word[-1:] for word in words),
        "letters: last two": _ids(word[-2:] for word in words),
        "letters: last three": _ids(word[-3:] for word in words),
    }
    return Traits(
        words,
        spellings,
        np.log([max(1, len(spelling)) for spelling in spellings], dtype=np.float32),
        np.log(np.arange(len(words)) + 30, dtype=np.float32),
        np.array([2 * any(map(str.isdigit, word)) + any(map(str.isalpha, word)) for word in words], np.int64),
        np.array([word not in dictionary_forms for word in words], bool),
        classes,
    )


class Correspondence:
    """How much more often than by chance a dictionary pairs one class of source words with one of target words."""

    def __init__(self, source_classes: Ints, target_classes: Ints, pairs: Ints) -> None:
        self._source, self._target = source_classes, target_classes
        left, right = source_classes[pairs[:, 0]], target_classes[pairs[:, 1]]
        self._counts = np.bincount(self._slots(left, right), minlength=1 << _TABLE_BITS).astype(np.float32)
        self._source_totals = np.bincount(left, minlength=len(source_classes)).astype(np.float32)
        self._target_shares = np.bincount(right, minlength=len(target_classes)).astype(np.float32) / max(len(pairs), 1)
        self._partner_of_source = np.full(len(source_classes), -1)
        self._partner_of_source[pairs[:, 0]] = pairs[:, 1]
        self._class_of_source_partner = np.full(len(source_classes), -1)
        self._class_of_source_partner[pairs[:, 0]] = right
        self._class_of_target_partner = np.full(len(target_classes), -1)
        self._class_of_target_partner[pairs[:, 1]] = left

    @staticmethod
    def _slots(left: Ints, right: Ints) -> Ints:
        return ((left * 1_000_003 + right) * 0x1E3779B97F4A7C15 >> 40) & ((1 << _TABLE_BITS) - 1)

    def __call__(self, rows: Ints, columns: Ints) -> Floats:
        """Return the log ratio for each pair. Its own two words' entries are left out, or it would vouch for itself."""
        left, right = self._source[rows], self._target[columns]
        counts = self._counts[self._slots(left, right)]
        counts -= self._class_of_source_partner[rows] == right
        counts -= (self._class_of_target_partner[columns] == left) & (self._partner_of_source[rows] != columns)
        expected = self._source_totals[left] * self._target_shares[right]
        return np.asarray(np.log((counts + _PRIOR_PAIRS) / (expected + _PRIOR_PAIRS)), np.float32)


class Features:
    """The evidence for pairs of words, given a one-to-one dictionary to learn correspondences from."""

    def __init__(
        self, source: Traits, target: Traits, pairs: Ints, threads: int, ignored: tuple[str, ...] = ()
    ) -> None:
        self._source, self._target, self._threads, self._ignored = source, target, threads, ignored
        self._tables = {name: Correspondence(ids, target.classes[name], pairs) for name, ids in source.classes.items()}
        self._length_offset = float(np.mean(source.log_lengths[pairs[:, 0]] - target.log_lengths[pairs[:, 1]]))

    def __call__(self, rows: Ints, columns: Ints) -> Iterator[tuple[str, Floats | NDArray[np.bool_]]]:
        """Yield each feature's name, and its values for the pairs."""
        return (feature for feature in self._all(rows, columns) if not feature[0].startswith(self._ignored))

    def _all(self, rows: Ints, columns: Ints) -> Iterator[tuple[str, Floats | NDArray[np.bool_]]]:
        source, target = self._source, self._target
        spelling = similarities(source.spellings[rows], target.spellings[columns], self._threads)
        lengths = source.log_lengths[rows], target.log_lengths[columns]
        # Short words look alike by accident.
        length = np.minimum(np.minimum(*lengths), 2) / 2
        for threshold in (0.3, 0.5, 0.7):
            yield f"spelling over {threshold}", np.maximum(spelling - threshold, 0) * length
        yield "spelling identical", spelling == 1
        rank_gap = np.abs(source.log_ranks[rows] - target.log_ranks[columns])
        yield "frequency", np.sqrt(rank_gap**2 + 0.25)
        yield "spelling identical, by frequency", rank_gap * (spelling == 1)
        yield "length", np.abs(lengths[0] - lengths[1] - self._length_offset)
        yield "kind", source.kinds[rows] != target.kinds[columns]
        for name, table in self._tables.items():
            yield name, table(rows, columns)
