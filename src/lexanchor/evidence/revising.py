"""Learning from a round of verdicts on a reranker's stored lists, without a new search.

The lists as they were fitted stay stored beside the revised ones, and each round starts from those and from all
verdicts so far. So verdicts that come in two rounds teach the same as in one.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.alignment import DIRECTIONS, REASON_UNIT, Alignment, Reranker
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence import direction
from lexanchor.evidence.confidence import Quality, list_confidences
from lexanchor.evidence.diagnosis import FAILED_CONFIDENCE
from lexanchor.evidence.judging import Columns, pulled_weights, users_choices
from lexanchor.evidence.ranking import REJECTION, users_pairs
from lexanchor.evidence.reranker import vocabularies
from lexanchor.evidence.vocabulary import Vocabulary
from lexanchor.retrieval.seeds import pair_keys

REASON = "verdicts"
# In log odds: the lead that a candidate needs to take the first place, so that near ties stay as a reviewer saw them.
_LEAD = 0.6
# The gain of a pair that was accepted for another form of the word, and the loss of one that was rejected.
_OTHER_FORM = 1.0
# The share of the weights' fitted change that is made. All of it gains no more on average, and loses more at worst.
_STEP = 0.5


def revised(alignment: Alignment) -> Alignment:
    """Return the alignment with its lists reordered by all its verdicts and word lists."""
    old = alignment.reranker
    assert old
    names = [name for name in old.parameters["reasons"] if name != REASON]
    source, target = vocabularies(alignment)
    right, wrong = users_pairs(alignment)
    sides = [_Lists(old, DIRECTIONS[0], names, source, target), _Lists(old, DIRECTIONS[1], names, target, source)]
    changes = _learned(sides[0], right, wrong)
    arrays = dict(old.arrays)
    for lists, order in zip(sides, (slice(None), slice(None, None, -1)), strict=True):
        arrays |= lists.reordered(changes, right[:, order], wrong[:, order])
    reranker = Reranker({**old.parameters, "reasons": [*names, REASON]}, arrays)
    most = FAILED_CONFIDENCE if alignment.diagnosis and alignment.diagnosis.failed else 1
    quality = Quality(*(old.parameters[name] for name in Quality._fields))
    arrays |= {name: np.minimum(found, np.float32(most)) for name, found in list_confidences(reranker, quality).items()}
    return replace(alignment, reranker=reranker)


class _Lists:
    """One direction's (words, listed) candidates, with their scores before any revision."""

    def __init__(self, reranker: Reranker, name: str, parts: list[str], asked: Vocabulary, offered: Vocabulary) -> None:
        self._name, self._parts, self._asked, self._offered = name, parts, asked, offered
        arrays = reranker.arrays
        self.candidates = np.asarray(arrays[f"{name}-candidates"])
        self.shares = np.asarray(arrays.get(f"{name}-fitted-shares", arrays[f"{name}-shares"]), np.float32)
        self._reasons = np.asarray(arrays[f"{name}-reasons"])[:, :, : len(parts)]

    def pairs(self) -> Ints:
        """Return the (n, 2) listed pairs, word by word."""
        return np.column_stack([np.nonzero(self.candidates >= 0)[0], self.candidates[self.candidates >= 0]])

    def columns(self, chosen: NDArray[np.bool_]) -> Columns:
        """Return the parts of the chosen entries' scores, and the columns that make up the part "direction"."""
        parts = self._reasons[chosen].T * np.float32(REASON_UNIT)
        by_vectors = parts[self._parts.index("vectors")]
        found = direction.direction_columns(
            self._asked, self._offered, np.nonzero(chosen)[0], self.candidates[chosen], by_vectors
        )
        columns = {("parts", name): values for name, values in zip(self._parts, parts, strict=True)}
        return columns | {("direction", name): values for name, values in zip(direction.WEIGHTS, found, strict=True)}

    def reordered(self, changes: dict[tuple[str, str], float], right: Ints, wrong: Ints) -> dict[str, NDArray[Any]]:
        """Return the arrays that a reranker stores, once the weights have changed and the verdicts apply."""
        listed, pairs = self.candidates >= 0, self.pairs()
        gains = np.zeros_like(self.shares)
        gains[listed] = self._by_other_forms(pairs, right, wrong) - REJECTION * _among(pairs, wrong)
        for key, values in self.columns(listed).items() if changes else ():
            gains[listed] += np.float32(changes[key]) * values
        # Candidates past the end of a list keep their share of the chances.
        chances = np.exp(self.shares - self.shares.max(axis=1, keepdims=True), dtype=np.float64)
        gains -= (chances * gains).sum(axis=1, keepdims=True) / chances.sum(axis=1, keepdims=True)
        shares = self.shares + gains
        shares += (_log_total(self.shares) - _log_total(shares))[:, None]
        best = shares.max(axis=1)
        shares[:, 0] = np.where(shares[:, 0] > best - _LEAD, best, shares[:, 0])
        gains -= (gains * listed).sum(axis=1, keepdims=True) / listed.sum(axis=1, keepdims=True)
        reasons = np.dstack([self._reasons, np.clip(np.rint(gains * listed / REASON_UNIT), -127, 127).astype(np.int8)])
        order = np.arange(len(shares))[:, None], np.argsort(-shares, axis=1, kind="stable")
        arrays = {
            "candidates": self.candidates,
            "shares": shares.astype(np.float16),
            "fitted-shares": self.shares.astype(np.float16),
            "reasons": reasons,
        }
        return {f"{self._name}-{name}": array[order] for name, array in arrays.items()}

    def _by_other_forms(self, pairs: Ints, right: Ints, wrong: Ints) -> Floats:
        asked, offered = self._asked.lemma_ids, self._offered.lemma_ids
        accepted = _among(*(np.column_stack([asked[of[:, 0]], offered[of[:, 1]]]) for of in (pairs, right)))
        # A rejection may be meant for the candidate's form alone.
        rejected = _among(*(np.column_stack([asked[of[:, 0]], of[:, 1]]) for of in (pairs, wrong)))
        return np.where(accepted, np.float32(_OTHER_FORM), np.float32(-_OTHER_FORM) * rejected)


def _learned(lists: _Lists, right: Ints, wrong: Ints) -> dict[tuple[str, str], float]:
    """Return by how much the verdicts change the weight of each column."""
    pairs, chosen = lists.pairs(), lists.candidates >= 0
    ruled, picked = users_choices(pairs[:, 0], _among(pairs, right), _among(pairs, wrong))
    if not ruled.any():
        return {}
    chosen[chosen] = ruled
    columns = lists.columns(chosen)
    weights = {"parts": {name: 1.0 for owner, name in columns if owner == "parts"}, "direction": {}}
    rest = lists.shares[chosen] - sum(values for (owner, _), values in columns.items() if owner == "parts")
    pulled = pulled_weights(weights, columns, rest, pairs[ruled, 0], picked[ruled])
    return {(owner, name): _STEP * (pulled[owner][name] - weights[owner].get(name, 0)) for owner, name in columns}


def _among(pairs: Ints, others: Ints) -> NDArray[np.bool_]:
    found = np.isin(pairs[:, 0], others[:, 0])
    found[found] = np.isin(pair_keys(pairs[found]), pair_keys(others))
    return found


def _log_total(shares: Floats) -> Floats:
    return np.asarray(np.logaddexp.reduce(shares, axis=1), np.float32)


def unlisted(reranker: Reranker, pairs: Ints) -> Ints:
    """Return those of the (n, 2) pairs that the forward lists do not hold."""
    candidates = reranker.arrays[f"{DIRECTIONS[0]}-candidates"]
    pairs = pairs[pairs[:, 0] < len(candidates)]
    return pairs[~(candidates[pairs[:, 0]] == pairs[:, 1:]).any(axis=1)]
