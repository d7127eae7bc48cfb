"""Evidence from spelling: related languages, loans and names have words that look alike."""

import numpy as np

from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.vocabulary import Vocabulary, shared_numbers
from lexanchor.retrieval.spelling import lookalikes, similarities, soundalikes


class Spelling:
    """Scores the similarity of two words in ASCII, and proposes each word's lookalikes."""

    def __init__(self, source: Vocabulary, target: Vocabulary, run: Run) -> None:
        self._source, self._target, self._threads = source, target, run.threads
        self.proposals = np.concatenate(
            [
                lookalikes(source.spellings, target.spellings),
                soundalikes(source.spellings, target.spellings, source.sounds, target.sounds),
            ]
        )
        self._sounds = shared_numbers(source.sounds, target.sounds)
        self._sound_lengths = np.array([min(len(key), 6) for key in source.sounds], np.float32)

    def columns(self, pairs: Ints, dictionary: Ints) -> dict[str, Floats]:
        source, target, (rows, columns) = self._source, self._target, pairs.T
        alike = similarities(source.spellings[rows], target.spellings[columns], self._threads)
        # Short words look alike by accident.
        length = np.minimum(np.minimum(source.log_lengths[rows], target.log_lengths[columns]), 2) / 2
        found = {f"alike over {least}": np.maximum(alike - least, 0) * length for least in (0.3, 0.5, 0.7)}
        same_sound = (self._sounds[0][rows] == self._sounds[1][columns]) * np.maximum(self._sound_lengths[rows] - 1, 0)
        return {**found, "identical": (alike == 1).astype(np.float32), "same consonants": same_sound * (alike < 1) / 4}
