"""The running lists of a neighbour sweep, and the order in which tiles of the product reach them."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import NamedTuple, TypeAlias

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexanchor.core.errors import InputError
from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.simd import aligned_zeros
from lexanchor.kernels.threads import run_jobs

Lock: TypeAlias = AbstractContextManager[bool]

_PADDING = 64
_EMPTY = np.iinfo(np.int32).max
NOT_FINITE = "Some vectors are not finite, so they have no neighbours. Remove them, or train again."


class Neighbours(NamedTuple):
    """(n, k) indices and scores, best first; ties go to the lower index."""

    indices: NDArray[np.int32]
    scores: Floats


class Lists(NamedTuple):
    """One side's running lists. `floors` and `penalties` are padded, so whole vectors can be read at their ends."""

    indices: NDArray[np.int32]  # (n, k)
    scores: Floats  # (n, k)
    depths: Ints  # (n,)
    floors: Floats  # (n + padding,) the score that a newcomer must reach
    penalties: Floats  # (n + padding,) what this side's members lose in the other side's lists


def start_lists(count: int, others: int, k: int | Ints, penalty: Floats | None) -> Lists:
    """Return empty lists for `count` members, who choose among `others`."""
    depths = np.minimum(np.broadcast_to(k, count), others).astype(np.int64)
    shape = (count, min(int(np.max(k, initial=0)), others))
    floors, penalties = aligned_zeros(2, count + _PADDING)
    floors[:] = np.inf
    floors[:count][depths > 0] = -np.inf
    if penalty is not None:
        penalties[:count] = penalty
    return Lists(np.full(shape, _EMPTY, np.int32), np.full(shape, -np.inf, np.float32), depths, floors, penalties)


# The sweep's kernels allocate nothing, and reference counts on arrays that threads share would cost more than the work.
@njit(cache=True, nogil=True, _nrt=False)
def offer(lists: Lists, owner: int, index: int, score: float) -> None:
    """Put `index` in its place in the owner's list, if it has one."""
    indices, scores = lists.indices[owner], lists.scores[owner]
    last = lists.depths[owner] - 1
    place = last + 1
    while place > 0 and (score > scores[place - 1] or (score == scores[place - 1] and index < indices[place - 1])):
        if place <= last:
            indices[place], scores[place] = indices[place - 1], scores[place - 1]
        place -= 1
    if place <= last:
        indices[place], scores[place] = index, score
        if scores[last] > lists.floors[owner]:
            lists.floors[owner] = scores[last]


def finished(lists: Lists) -> Neighbours:
    """Return the lists, which must be full."""
    # A product that is not a number enters no list, and callers index arrays, also in kernels, with what is returned.
    members = np.flatnonzero(lists.depths)
    if (lists.indices[members, lists.depths[members] - 1] == _EMPTY).any():
        raise InputError(NOT_FINITE)
    return Neighbours(lists.indices, lists.scores)


def walk_tiles(work: Callable[[int, int, Lock, Lock], None], tops: range, lefts: range, threads: int) -> None:
    """Call `work` with each tile's corner, and the locks on its rows' and its columns' lists."""
    row_locks = {top: threading.Lock() for top in tops}
    column_locks = {left: threading.Lock() for left in lefts}
    # Walking the diagonals keeps tiles that run together on different locks.
    corners = ((top, lefts[(shift + i) % len(lefts)]) for shift in range(len(lefts)) for i, top in enumerate(tops))
    run_jobs(lambda corner: work(*corner, row_locks[corner[0]], column_locks[corner[1]]), corners, threads)
