"""Evidence from the shape of words: their lemmas, inflection and length, and whether they are words at all."""

import numpy as np

from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.correspondences import correspondence
from lexanchor.evidence.vocabulary import Vocabulary, numbered
from lexanchor.retrieval.seeds import no_pairs


class Morphology:
    """Scores whether other forms of two lemmas translate each other, and whether two words are built alike."""

    proposals = no_pairs()

    def __init__(self, source: Vocabulary, target: Vocabulary, run: Run) -> None:
        self._source, self._target = source, target
        self._inflections = [
            numbered(
                word[-1:] if word != lemma else None for word, lemma in zip(side.lowered, side.lemmas, strict=True)
            )
            for side in (source, target)
        ]
        self._signs = [
            np.array([2 * any(map(str.isdigit, word)) + any(map(str.isalpha, word)) for word in side.words], np.int8)
            for side in (source, target)
        ]

    def columns(self, pairs: Ints, dictionary: Ints) -> dict[str, Floats]:
        source, target = self._source, self._target

        def length_gaps(of: Ints) -> Floats:
            return source.log_lengths[of[:, 0]] - target.log_lengths[of[:, 1]]

        return {
            "lemma": correspondence(source.lemma_ids, target.lemma_ids, pairs, dictionary),
            "inflection": correspondence(self._inflections[0], self._inflections[1], pairs, dictionary),
            "length": np.abs(length_gaps(pairs) - length_gaps(dictionary).sum() / max(len(dictionary), 1)),
            "word, number or mark": (self._signs[0][pairs[:, 0]] != self._signs[1][pairs[:, 1]]).astype(np.float32),
        }
