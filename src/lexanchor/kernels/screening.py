"""The int8 sweep. An upper bound on each product screens out nearly all pairs, and float32 scores the rest.

With x = a u + r and z = b v + s, where u and v are the sides' common directions,

    x @ z = a (u @ s) + (x @ v) b + r @ s

The first two terms are exact. The last is the product of the codes, wrong by at most |error of r| |s| + |r| |error
of s|. No pair that belongs in a list is screened out, so the lists depend neither on the order of the tiles nor on the
floors that they start from.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexanchor.core.types import Floats
from lexanchor.kernels.byte_products import ByteProducts
from lexanchor.kernels.neighbour_lists import Lists, Lock, offer, walk_tiles
from lexanchor.kernels.pair_products import pair_products
from lexanchor.kernels.quantization import Quantized, projections
from lexanchor.kernels.screen_block import BLOCK_ROWS, exact_product, screen_block, variant
from lexanchor.kernels.simd import aligned_zeros, lowest_bit
from lexanchor.kernels.threads import run_jobs

# Tiles are whole blocks and panels. Their rows stay in the level 2 cache while panels pass through level 1.
TILE_UNIT = 192
TILE_COLUMNS = 16 * TILE_UNIT
_TILE_BYTES = 480_000
_ROUNDING = 2.0**-24
_FLOOR_JOB = 2048


class Side(NamedTuple):
    """The rows or the columns of a sweep. `vectors` is C-contiguous."""

    vectors: Floats
    quantized: Quantized
    lists: Lists


class _Operand(NamedTuple):
    vectors: int  # an address, so that read-only vectors need no second compilation
    codes: NDArray[np.int8]
    offsets: NDArray[np.int32]  # (1 or 2, n) for the rounding, and for columns what the sums start from
    terms: Floats  # (3 or 4, n) steps, two exact terms, and for rows the slack


def slack(own: Side, other: Side) -> Floats:
    """Return, for each member, more than float32's rounding can add to a score or take from its bound."""
    roundings = own.vectors.shape[1] / 16 + 48
    longest = max(other.quantized.lengths.max(), 1e-15)
    return np.asarray(roundings * _ROUNDING * longest * np.maximum(own.quantized.lengths, 1e-15), np.float32)


def _operands(rows: Side, columns: Side, way: ByteProducts, threads: int) -> tuple[_Operand, _Operand]:
    x, z = rows.quantized, columns.quantized
    x_on_v = projections(rows.vectors, z.direction, len(x.steps), threads)
    u_on_s = projections(columns.vectors, x.direction, len(z.steps), threads)
    u_on_s -= z.along * (x.direction.astype(np.float64) @ z.direction)
    row_offsets = np.ceil(z.error * x.code_lengths).astype(np.int32)[None]
    # The sums start as far below zero as the rows' shift will raise them. Halves wrap round meanwhile, and come back.
    starts = -way.row_shift * z.sums.astype(np.int32)
    starts = starts.astype(np.int16).view(np.int32)[:, 0] if way.halves else starts.sum(axis=1, dtype=np.int32)
    column_offsets = np.stack([np.ceil(x.error * z.code_lengths).astype(np.int32), starts])
    row_terms = np.stack([x.steps, x.along, x_on_v, slack(rows, columns)])
    column_terms = np.stack([z.steps, u_on_s, z.along], out=aligned_zeros(3, len(z.steps)))
    return (
        _Operand(rows.vectors.ctypes.data, x.codes, row_offsets, row_terms),
        _Operand(columns.vectors.ctypes.data, z.codes, column_offsets, column_terms),
    )


@njit(cache=True, nogil=True, _nrt=False)
def _screen_tile(
    like: tuple[int, ...],
    tile: tuple[int, int, int, int],
    dim: int,
    rows: _Operand,
    columns: _Operand,
    by_row: Lists,
    by_column: Lists,
    bounds: Floats,
    passed: NDArray[np.int64],
) -> None:
    top, bottom, left, right = tile
    _, quads, width, _ = columns.codes.shape
    row_stride, column_stride = rows.terms.strides[0], columns.terms.strides[0]
    for first_column in range(left, right, width):
        at = 4 * first_column
        terms = columns.terms.ctypes.data + at
        panel = (
            columns.codes.ctypes.data + at * quads,
            columns.offsets.ctypes.data + at,
            terms,
            terms + column_stride,
            terms + 2 * column_stride,
            by_column.penalties.ctypes.data + at,
            by_column.floors.ctypes.data + at,
            columns.offsets.ctypes.data + columns.offsets.strides[0] + at,
        )
        for first_row in range(top, bottom, BLOCK_ROWS):
            at = 4 * first_row
            terms = rows.terms.ctypes.data + at
            block = (
                rows.codes.ctypes.data + at * quads,
                rows.offsets.ctypes.data + at,
                terms,
                terms + row_stride,
                terms + 2 * row_stride,
                by_row.penalties.ctypes.data + at,
                by_row.floors.ctypes.data + at,
                terms + 3 * row_stride,
            )
            if not screen_block(like, block, panel, quads, bounds.ctypes.data, passed.ctypes.data):
                continue
            for i in range(min(BLOCK_ROWS, bottom - first_row)):
                row, bits = first_row + i, passed[i]
                while bits:
                    j = lowest_bit(bits)
                    bits &= bits - 1
                    column = first_column + j
                    if column >= right:
                        break
                    row_penalty, column_penalty = by_row.penalties[row], by_column.penalties[column]
                    row_floor, column_floor = by_row.floors[row], by_column.floors[column]
                    # The floors may have risen since the block was screened.
                    if (bounds[i, j] - column_penalty >= row_floor) | (bounds[i, j] - row_penalty >= column_floor):
                        product = exact_product(rows.vectors + 4 * dim * row, columns.vectors + 4 * dim * column, dim)
                        if product - column_penalty >= row_floor:
                            offer(by_row, row, column, product - column_penalty)
                        if product - row_penalty >= column_floor:
                            offer(by_column, column, row, product - row_penalty)


def raise_floors(own: Side, other: Side, earlier: NDArray[np.int32], threads: int) -> None:
    """Start each list from the worst score that its earlier neighbours have now, if they would fill it."""
    count, depth = earlier.shape
    if count != len(own.vectors) or not 0 < own.lists.indices.shape[1] <= depth or earlier.max() >= len(other.vectors):
        return
    # `pair_products` sums in an order of its own.
    doubt = slack(own, other) * np.float32(17)

    def rescore(start: int) -> None:
        members = np.arange(start, min(start + _FLOOR_JOB, count))
        others = earlier[members].astype(np.int64)
        products = pair_products(own.vectors, other.vectors, members.repeat(depth), others.ravel())
        scores = products.reshape(others.shape) - doubt[members, None] - other.lists.penalties[others]
        own.lists.floors[members] = np.maximum(own.lists.floors[members], scores.min(axis=1))

    run_jobs(rescore, range(0, count, _FLOOR_JOB), threads)


def zero_members(side: Side) -> NDArray[np.bool_]:
    """Mark the members whose vectors are zero."""
    zero = side.quantized.lengths[: len(side.vectors)] == 0
    zero[zero] = ~side.vectors[zero].any(axis=1)  # a length can underflow
    return np.asarray(zero)


def _settle_zeros(own: Side, other: Side) -> None:
    """Fill and close the lists of zero vectors, in which every pair would tie, and so pass the screen."""
    lists, members = own.lists, np.flatnonzero(zero_members(own))
    if len(members):
        scores = 0 - other.lists.penalties[: len(other.vectors)]
        best = np.argsort(-scores, kind="stable")
        for rank in range(lists.indices.shape[1]):
            deep = members[lists.depths[members] > rank]
            lists.indices[deep, rank], lists.scores[deep, rank] = best[rank], scores[best[rank]]
        lists.floors[members] = np.inf


def screen(rows: Side, columns: Side, way: ByteProducts, threads: int) -> None:
    """Fill both sides' lists."""
    _settle_zeros(rows, columns)
    _settle_zeros(columns, rows)
    operands = _operands(rows, columns, way, threads)
    (height, dim), width = rows.vectors.shape, len(columns.vectors)
    # A tile holds its locks throughout, so each side needs more parts than there are threads.
    parts = 4 * threads - 3
    tall, wide = (
        TILE_UNIT * max(1, min(most // TILE_UNIT, -(-count // (parts * TILE_UNIT))))
        for count, most in ((height, _TILE_BYTES // dim), (width, TILE_COLUMNS))
    )

    def screen_tile(top: int, left: int, row_lock: Lock, column_lock: Lock) -> None:
        tile = (top, min(top + tall, height), left, min(left + wide, width))
        scratch = aligned_zeros(BLOCK_ROWS, 64), np.empty(BLOCK_ROWS, np.int64)
        with row_lock, column_lock:
            _screen_tile(variant(way), tile, dim, *operands, rows.lists, columns.lists, *scratch)

    walk_tiles(screen_tile, range(0, height, tall), range(0, width, wide), threads)
