"""The neighbour sweep: the best entries of every row and column of a product that is never stored."""

import threading
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from lexanchor.core.checks import thread_count
from lexanchor.core.devices import current_device
from lexanchor.core.errors import InputError
from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.simd import LANES, at_least, load, lowest_bit, splat, subtract
from lexanchor.kernels.threads import run_jobs

# Large enough to hide BLAS's packing of its operands, small enough to be scanned from cache.
TILE_ROWS = 1024
TILE_COLUMNS = 768
_EMPTY = np.iinfo(np.int32).max


class Neighbours(NamedTuple):
    """(n, k) indices and scores, best first; ties go to the lower index."""

    indices: NDArray[np.int32]
    scores: Floats


class _Lists(NamedTuple):
    """One side's running lists. `floors` and `penalties` are padded, so whole vectors can be read at their ends."""

    indices: NDArray[np.int32]  # (n, k)
    scores: Floats  # (n, k)
    depths: Ints  # (n,)
    floors: Floats  # (n + LANES,) the score that a newcomer must reach
    penalties: Floats  # (n + LANES,) what this side's members lose in the other side's lists


def _start_lists(count: int, others: int, k: int | Ints, penalty: Floats | None) -> _Lists:
    depths = np.minimum(np.broadcast_to(k, count), others).astype(np.int64)
    shape = (count, min(int(np.max(k, initial=0)), others))
    floors = np.full(count + LANES, np.inf, np.float32)
    floors[:count][depths > 0] = -np.inf
    penalties = np.zeros(count + LANES, np.float32)
    if penalty is not None:
        penalties[:count] = penalty
    return _Lists(np.full(shape, _EMPTY, np.int32), np.full(shape, -np.inf, np.float32), depths, floors, penalties)


# These kernels allocate nothing, and reference counts on arrays that threads share would cost more than the work.
@njit(cache=True, nogil=True, _nrt=False)
def _offer(lists: _Lists, owner: int, index: int, score: float) -> None:
    indices, scores = lists.indices[owner], lists.scores[owner]
    last = lists.depths[owner] - 1
    place = last + 1
    while place > 0 and (score > scores[place - 1] or (score == scores[place - 1] and index < indices[place - 1])):
        if place <= last:
            indices[place], scores[place] = indices[place - 1], scores[place - 1]
        place -= 1
    if place <= last:
        indices[place], scores[place] = index, score
        lists.floors[owner] = scores[last]


@njit(cache=True, nogil=True, _nrt=False)
def _scan(tile: Floats, top: int, left: int, by_row: _Lists, by_column: _Lists) -> None:
    height, width = tile.shape
    column_floors = by_column.floors.ctypes.data + 4 * left
    column_penalties = by_column.penalties.ctypes.data + 4 * left
    for i in range(height):
        row = top + i
        address = tile.ctypes.data + 4 * i * width
        row_penalty = by_row.penalties[row]
        row_floor = splat(by_row.floors[row])
        for start in range(0, width, LANES):
            products = load(address, 4 * start)
            for_row = at_least(subtract(products, load(column_penalties, 4 * start)), row_floor)
            for_columns = at_least(subtract(products, splat(row_penalty)), load(column_floors, 4 * start))
            if for_row | for_columns:
                inside = (1 << min(LANES, width - start)) - 1
                for_row &= inside
                for_columns &= inside
                while for_row:
                    j = start + lowest_bit(for_row)
                    _offer(by_row, row, left + j, tile[i, j] - by_column.penalties[left + j])
                    for_row &= for_row - 1
                while for_columns:
                    j = start + lowest_bit(for_columns)
                    _offer(by_column, left + j, row, tile[i, j] - row_penalty)
                    for_columns &= for_columns - 1
                row_floor = splat(by_row.floors[row])


@cache
def _blas() -> ThreadpoolController:
    # Finding the loaded libraries takes longer than a small sweep.
    return ThreadpoolController().select(user_api="blas")


def sweep(
    rows: Floats,
    columns: Floats,
    *,
    row_k: int | Ints,
    column_k: int | Ints,
    row_penalty: Floats | None = None,
    column_penalty: Floats | None = None,
    threads: int | None = None,
) -> tuple[Neighbours, Neighbours]:
    """Return each row's best columns and each column's best rows, from one tiled product of finite vectors.

    Row i ranks `rows[i] @ columns[j] - column_penalty[j]`, and column j ranks `rows[i] @ columns[j] - row_penalty[i]`.
    A `k` is a depth for the whole side or an array of one for each member; 0 skips it. The result does not depend on
    the number of threads.
    """
    rows, columns = np.asarray(rows, np.float32), np.asarray(columns, np.float32)
    if current_device() == "cuda":
        from lexanchor.kernels.cuda.sweep import sweep_on_gpu

        return sweep_on_gpu(rows, columns, row_k, column_k, row_penalty, column_penalty)
    by_row = _start_lists(len(rows), len(columns), row_k, row_penalty)
    by_column = _start_lists(len(columns), len(rows), column_k, column_penalty)
    tops, lefts = range(0, len(rows), TILE_ROWS), range(0, len(columns), TILE_COLUMNS)
    row_locks = {top: threading.Lock() for top in tops}
    column_locks = {left: threading.Lock() for left in lefts}
    local = threading.local()

    def scan_tile(corner: tuple[int, int]) -> None:
        top, left = corner
        block, others = rows[top : top + TILE_ROWS], columns[left : left + TILE_COLUMNS]
        if not hasattr(local, "buffer"):
            local.buffer = np.empty(TILE_ROWS * TILE_COLUMNS + LANES, np.float32)
        tile = local.buffer[: len(block) * len(others)].reshape(len(block), len(others))
        np.matmul(block, others.T, out=tile)
        with row_locks[top], column_locks[left]:
            _scan(tile, top, left, by_row, by_column)

    # Walking the diagonals keeps tiles that run together on different locks.
    corners = ((top, lefts[(shift + i) % len(lefts)]) for shift in range(len(lefts)) for i, top in enumerate(tops))
    with _blas().limit(limits=1):
        run_jobs(scan_tile, corners, thread_count(threads))
    # A product that is not a number enters no list, and callers index arrays, also in kernels, with what is returned.
    for lists in (by_row, by_column):
        members = np.flatnonzero(lists.depths)
        if (lists.indices[members, lists.depths[members] - 1] == _EMPTY).any():
            raise InputError("Some vectors are not finite, so they have no neighbours. Remove them, or train again.")
    return Neighbours(by_row.indices, by_row.scores), Neighbours(by_column.indices, by_column.scores)
