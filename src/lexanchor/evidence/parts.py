"""Evidence from the parts of phrases and compounds: whether the dictionary so far translates them into each other."""

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.vocabulary import Vocabulary
from lexanchor.retrieval.seeds import no_pairs


class Parts:
    """Scores the pairs in which one side at least is a phrase. Between two vocabularies of words it has no columns."""

    proposals = no_pairs()

    def __init__(self, source: Vocabulary, target: Vocabulary, run: Run) -> None:
        self._sides = source, target

    def columns(self, pairs: Ints, dictionary: Ints) -> dict[str, Floats]:
        if not any(side.is_phrase.any() for side in self._sides):
            return {}
        phrases = [side.is_phrase[rows] for side, rows in zip(self._sides, pairs.T, strict=True)]
        chosen = phrases[0] | phrases[1]
        parts = [side.parts[rows] for side, rows in zip(self._sides, pairs[chosen].T, strict=True)]  # (n, most parts)
        matches = self._translates(parts, dictionary, 0) | self._translates(parts, dictionary, 1).transpose(0, 2, 1)
        shares = [
            (side.part_weights[rows] * matches.any(axis=axis)).sum(axis=1)
            for side, rows, axis in zip(self._sides, pairs[chosen].T, (2, 1), strict=True)
        ]
        several = (parts[0][:, 1] >= 0) & (parts[1][:, 1] >= 0)
        least = np.minimum(*shares)
        found = {
            "translated": several * least,
            "all translated": several * (least > 0.8),
            "a part alone": ~several * least,
        }
        columns = {name: np.zeros(len(pairs), np.float32) for name in found}
        for name, values in found.items():
            columns[name][chosen] = values
        return {**columns, "phrase and word": (phrases[0] != phrases[1]).astype(np.float32)}

    def _translates(self, parts: list[Ints], dictionary: Ints, at: int) -> NDArray[np.bool_]:
        """Mark (n, own parts, other parts) where the dictionary takes a part of side `at` to another part's lemma."""
        own, other = self._sides[at], self._sides[1 - at]
        words, partners = dictionary[:, at], dictionary[:, 1 - at]
        single = ~own.is_phrase[words] & ~other.is_phrase[partners]
        words, partners = words[single], other.lemma_ids[partners[single]]
        # A word without a partner takes that of its lemma's commonest form that has one.
        order = np.argsort(-words)
        of_lemma = np.full(len(own), -1, np.int32)
        of_lemma[own.lemma_ids[words[order]]] = partners[order]
        translation = np.append(of_lemma[own.lemma_ids], np.int32(-1))
        translation[words] = partners
        lemmas = np.append(other.lemma_ids, -2).astype(np.int32)
        return np.asarray(translation[parts[at]][:, :, None] == lemmas[parts[1 - at]][:, None, :])
