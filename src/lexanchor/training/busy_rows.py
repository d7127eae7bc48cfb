"""Private copies of the commonest words' output rows, which would otherwise bounce between the cores' caches."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.types import Floats
from lexanchor.kernels.simd import aligned_zeros

# More gain no speed.
_MOST_ROWS = 128
# A row is left with about one thread's share of its updates, which must still be plenty.
_LEAST_UPDATES = 1000
# What the threads' shares add up to. One job is enough to fit such a row, so whole changes would overshoot: delayed
# corrections swing ever wider from pi / 2 on. A plain mean leaves the rows short, and costs accuracy.
_GAIN = 1.5


def busy_row_count(updates: NDArray[np.float64], threads: int) -> int:
    """Return how many of the first rows are worth copying, given how often the run trains on each word."""
    if threads == 1:
        return 0
    return int(np.logical_and.accumulate(updates[:_MOST_ROWS] >= _LEAST_UPDATES * threads).sum())


@contextmanager
def borrowed(rows: Floats, threads: int) -> Iterator[Floats]:
    """Lend a copy of `rows` for one job, then add this thread's share of its change."""
    copy, start = aligned_zeros(*rows.shape), rows.copy()
    copy[:] = start
    yield copy
    with np.errstate(over="ignore", invalid="ignore"):  # a diverged run is reported by its trainer
        copy -= start
        copy *= _GAIN / threads
        rows += copy
