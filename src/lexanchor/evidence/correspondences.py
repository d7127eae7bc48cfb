"""Evidence from the dictionary so far: which stems, beginnings and endings go together, as -ción and -tion do."""

from collections.abc import Callable

import numpy as np

from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.vocabulary import Vocabulary, numbered
from lexanchor.retrieval.seeds import no_pairs

_TABLE_BITS = 21
_PRIOR_PAIRS = 0.5
_PARTS: dict[str, Callable[[str], str]] = {
    "stem": lambda word: word[: 5 if len(word) > 4 else max(1, len(word) - 1)],
    "first letter": lambda word: word[:1],
    "first three": lambda word: word[:3],
    "last letter": lambda word: word[-1:],
    "last two": lambda word: word[-2:],
    "last three": lambda word: word[-3:],
}


class Correspondences:
    """Scores how often the dictionary pairs parts of two words."""

    proposals = no_pairs()

    def __init__(self, source: Vocabulary, target: Vocabulary, run: Run) -> None:
        self._classes = {
            name: (numbered(map(part, source.lowered)), numbered(map(part, target.lowered)))
            for name, part in _PARTS.items()
        }

    def columns(self, pairs: Ints, dictionary: Ints) -> dict[str, Floats]:
        return {name: correspondence(*classes, pairs, dictionary) for name, classes in self._classes.items()}


def correspondence(source_classes: Ints, target_classes: Ints, pairs: Ints, dictionary: Ints) -> Floats:
    """Return the log of how much more often than by chance a one-to-one dictionary joins each pair's two classes.

    The entries of a pair's own two words are left out, or it would vouch for itself.
    """
    sources, targets = source_classes[dictionary[:, 0]], target_classes[dictionary[:, 1]]
    table = np.zeros(1 << _TABLE_BITS, np.float32)
    np.add.at(table, _slots(sources, targets), np.float32(1))
    partner, partners_class = np.full((2, len(source_classes)), -1)
    partner[dictionary[:, 0]], partners_class[dictionary[:, 0]] = dictionary[:, 1], targets
    claimants_class = np.full(len(target_classes), -1)
    claimants_class[dictionary[:, 1]] = sources

    rows, columns = pairs.T
    left, right = source_classes[rows], target_classes[columns]
    counts = table[_slots(left, right)]
    counts -= partners_class[rows] == right
    counts -= (claimants_class[columns] == left) & (partner[rows] != columns)
    totals = np.bincount(sources, minlength=len(source_classes)).astype(np.float32)
    shares = np.bincount(targets, minlength=len(target_classes)).astype(np.float32) / max(len(dictionary), 1)
    return np.asarray(np.log((counts + _PRIOR_PAIRS) / (totals[left] * shares[right] + _PRIOR_PAIRS)), np.float32)


def _slots(left: Ints, right: Ints) -> Ints:
    return ((left * 1_000_003 + right) * 0x1E3779B97F4A7C15 >> 40) & ((1 << _TABLE_BITS) - 1)
