"""The order in which a corpus is read, as numbered jobs. A job depends on its number alone, so a run can resume."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lexanchor.core.corpus import Corpus
from lexanchor.core.types import Ints

# Enough for the rate to fall smoothly.
_MIN_JOBS = 500
# Beyond this many pieces, neighbouring ones are shuffled together: memory stays flat, and disk reads stay long.
_MAX_SHUFFLED = 1 << 19


class Job(NamedTuple):
    """The pieces to train on, the share of the run that lies before them, and two seeds."""

    pieces: Ints
    elapsed: float
    seeds: tuple[np.uint64, np.uint64]


class Schedule:
    """Every piece once an epoch, in an order that is drawn anew for each epoch."""

    def __init__(self, corpus: Corpus, epochs: float, seed: tuple[int, ...], job_tokens: int) -> None:
        self._seed = seed
        self._pieces = len(corpus.offsets) - 1
        self._bundle = math.ceil(self._pieces / _MAX_SHUFFLED)
        self._bundles = math.ceil(self._pieces / self._bundle)
        wanted = max(len(corpus.tokens) / job_tokens, _MIN_JOBS / epochs)
        self._jobs_per_epoch = min(self._bundles, math.ceil(wanted))
        self.length = math.ceil(epochs * self._jobs_per_epoch)

    def jobs(self, start: int, stop: int) -> Iterator[Job]:
        """Yield the jobs numbered from `start` up to `stop`."""
        for number in range(start, stop):
            epoch, place = divmod(number, self._jobs_per_epoch)
            if number == start or place == 0:
                order = np.random.default_rng([*self._seed, 0, epoch]).permutation(self._bundles)
            pieces = (order[place :: self._jobs_per_epoch, None] * self._bundle + np.arange(self._bundle)).ravel()
            first, second = np.random.SeedSequence([*self._seed, 1, number]).generate_state(2, np.uint64)
            yield Job(pieces[pieces < self._pieces], number / self.length, (first, second))
