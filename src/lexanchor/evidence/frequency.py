"""Evidence from frequency: a word and its translation are about equally common."""

import numpy as np

from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.vocabulary import Vocabulary, shared_numbers
from lexanchor.retrieval.seeds import no_pairs


class Frequency:
    """Scores the gap between two words' ranks. Words that are spelled alike but far apart are false friends."""

    proposals = no_pairs()

    def __init__(self, source: Vocabulary, target: Vocabulary, run: Run) -> None:
        self._source, self._target = source, target
        self._spellings = shared_numbers(source.spellings, target.spellings)

    def columns(self, pairs: Ints, dictionary: Ints) -> dict[str, Floats]:
        rows, columns = pairs.T
        gap = np.abs(self._source.log_ranks[rows] - self._target.log_ranks[columns])
        identical = self._spellings[0][rows] == self._spellings[1][columns]
        return {"rank gap": np.sqrt(gap**2 + 0.25), "rank gap, if identical": gap * identical}
