"""The neighbour sweep: the best entries of every row and column of a product that is never stored."""

import threading
from functools import cache

import numpy as np
from numba import njit
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from lexanchor.core.run import ALL_CORES, Run
from lexanchor.core.types import Floats, Ints
from lexanchor.kernels import byte_products, screening_cost
from lexanchor.kernels.byte_products import ByteProducts
from lexanchor.kernels.neighbour_lists import Lists, Lock, finished, offer, start_lists, walk_tiles
from lexanchor.kernels.neighbour_lists import Neighbours as Neighbours
from lexanchor.kernels.quantization import Quantized, quantize
from lexanchor.kernels.screen_block import BLOCK_ROWS, DIMENSIONS
from lexanchor.kernels.screening import Side, raise_floors, screen
from lexanchor.kernels.simd import LANES, at_least, load, lowest_bit, splat, subtract

# Large enough to hide BLAS's packing of its operands, small enough to be scanned from cache.
TILE_ROWS = 1024
TILE_COLUMNS = 768


@njit(cache=True, nogil=True, _nrt=False)
def _scan(tile: Floats, top: int, left: int, by_row: Lists, by_column: Lists) -> None:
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
                    offer(by_row, row, left + j, tile[i, j] - by_column.penalties[left + j])
                    for_row &= for_row - 1
                while for_columns:
                    j = start + lowest_bit(for_columns)
                    offer(by_column, left + j, row, tile[i, j] - row_penalty)
                    for_columns &= for_columns - 1
                row_floor = splat(by_row.floors[row])


@cache
def _blas() -> ThreadpoolController:
    # Finding the loaded libraries takes longer than a small sweep.
    return ThreadpoolController().select(user_api="blas")


def _sweep_float32(rows: Floats, columns: Floats, by_row: Lists, by_column: Lists, threads: int) -> None:
    local = threading.local()

    def scan_tile(top: int, left: int, row_lock: Lock, column_lock: Lock) -> None:
        block, others = rows[top : top + TILE_ROWS], columns[left : left + TILE_COLUMNS]
        if not hasattr(local, "buffer"):
            local.buffer = np.empty(TILE_ROWS * TILE_COLUMNS + LANES, np.float32)
        tile = local.buffer[: len(block) * len(others)].reshape(len(block), len(others))
        np.matmul(block, others.T, out=tile)
        with row_lock, column_lock:
            _scan(tile, top, left, by_row, by_column)

    walk_tiles(scan_tile, range(0, len(rows), TILE_ROWS), range(0, len(columns), TILE_COLUMNS), threads)


class Sweeper:
    """Sweeps changing rows against columns that must not change.

    It keeps the columns' int8 codes, and starts from the last call's neighbours. That saves time, and never changes
    the result.
    """

    def __init__(self, columns: Floats) -> None:
        self._columns = np.asarray(columns, np.float32)
        self._quantized: Quantized | None = None
        self._earlier: list[NDArray[np.int32] | None] = [None, None]

    def __call__(
        self,
        rows: Floats,
        *,
        row_k: int | Ints,
        column_k: int | Ints,
        row_penalty: Floats | None = None,
        column_penalty: Floats | None = None,
        run: Run = ALL_CORES,
    ) -> tuple[Neighbours, Neighbours]:
        """Return what `sweep` does. The caller must not change the indices."""
        rows, columns = np.asarray(rows, np.float32), self._columns
        if run.device == "cuda":
            from lexanchor.kernels.cuda.sweep import sweep_on_gpu

            return sweep_on_gpu(rows, columns, row_k, column_k, row_penalty, column_penalty)
        threads, way = run.threads, byte_products.fastest()
        by_row = start_lists(len(rows), len(columns), row_k, row_penalty)
        by_column = start_lists(len(columns), len(rows), column_k, column_penalty)
        with _blas().limit(limits=1):
            if way and (sides := self._sides_for_int8(rows, by_row, by_column, way, threads)):
                for own, other, earlier in zip(sides, sides[::-1], self._earlier, strict=True):
                    if earlier is not None:
                        raise_floors(own, other, earlier, threads)
                screen(*sides, way, threads)
            else:
                _sweep_float32(rows, columns, by_row, by_column, threads)
        found = finished(by_row), finished(by_column)
        self._earlier = [side.indices for side in found]
        return found

    def _sides_for_int8(
        self, rows: Floats, by_row: Lists, by_column: Lists, way: ByteProducts, threads: int
    ) -> tuple[Side, Side] | None:
        """Return both sides with their codes, or None if the sweep must be, or is faster, in float32."""
        dim = rows.shape[1]
        if not (
            dim == self._columns.shape[1]
            and dim in DIMENSIONS
            and screening_cost.may_pay(by_row, by_column, dim, way)
            and all(np.isfinite(lists.penalties).all() for lists in (by_row, by_column))
        ):
            return None
        rows, columns = np.ascontiguousarray(rows), np.ascontiguousarray(self._columns)
        self._quantized = self._quantized or quantize(columns, way, way.panel, threads)
        quantized = quantize(rows, way, BLOCK_ROWS, threads, way.row_shift)
        if quantized is None or self._quantized is None:
            return None
        sides = Side(rows, quantized, by_row), Side(columns, self._quantized, by_column)
        return sides if screening_cost.pays(*sides, way) else None


def products_per_sweep() -> float:
    """Return about how long a large sweep takes, in bare float32 products."""
    way = byte_products.fastest()
    return way.cost if way else screening_cost.FLOAT32_COST


def sweep(
    rows: Floats,
    columns: Floats,
    *,
    row_k: int | Ints,
    column_k: int | Ints,
    row_penalty: Floats | None = None,
    column_penalty: Floats | None = None,
    run: Run = ALL_CORES,
) -> tuple[Neighbours, Neighbours]:
    """Return each row's best columns and each column's best rows, from one tiled product of finite vectors.

    Row i ranks `rows[i] @ columns[j] - column_penalty[j]`, and column j ranks `rows[i] @ columns[j] - row_penalty[i]`.
    A `k` is a depth for the whole side or an array of one for each member; 0 skips it. The result does not depend on
    the number of threads. Scores are float32 products, also where int8 is used to screen the pairs.
    """
    return Sweeper(columns)(
        rows, row_k=row_k, column_k=column_k, row_penalty=row_penalty, column_penalty=column_penalty, run=run
    )
