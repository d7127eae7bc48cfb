"""The order of skip-gram's steps, with negatives shared by neighbouring words or drawn for every pair.

Both update `inputs`, (words, width), and `outputs`, (rows, width), from `aligned_zeros`, in place and without locks.
Output rows from `trainable` on are frozen. Empty slots read zeros and frozen rows are written to a sink, so that the
arithmetic has no branches.
"""

import numpy as np
from numba import njit

from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.sampling import NO_ROW, SPAN, TILE, Ids
from lexanchor.kernels.simd import LANE_BYTES, LANES, aligned_zeros, members
from lexanchor.kernels.tile import step

# Rows of the address tables.
_READ, _WRITE, _INPUT, _UPCOMING = 0, 1, 2, 2
# Tuples whose lengths shape a step.
_ONE, _TWO, _SIDE = (0,), (0, 0), (0,) * TILE


def descend_shared(
    inputs: Floats,
    outputs: Floats,
    trainable: int,
    row_of: Ids,
    words: Ids,
    windows: Ids,
    noise_rows: Ids,
    negatives: int,
    rate: float,
    busy: Floats,
) -> None:
    """Train each word against the words in its window, and then against its span's row of `noise_rows`.

    A word with c neighbours would meet c * `negatives` noise words in word2vec; its span's are weighted to add up to
    that. `words` and `windows` are from `draw_windows`, and `noise_rows` is from `draw_shared`. The rows of `busy`
    are read and trained in place of the first rows of `outputs`.
    """
    _descend_shared(
        inputs,
        outputs,
        busy,
        trainable,
        row_of,
        words,
        windows,
        noise_rows,
        np.float32(rate),
        np.float32(-rate * negatives / noise_rows.shape[1]),
        aligned_zeros(2, inputs.shape[1]),
        np.empty((3, SPAN), np.int64),
        np.empty(2 * SPAN + noise_rows.shape[1], np.int64),
        aligned_zeros(SPAN // TILE + 1, LANES),
    )


@njit(cache=True, nogil=True, _nrt=False)
def _descend_shared(
    inputs: Floats,
    outputs: Floats,
    busy: Floats,
    trainable: int,
    row_of: Ids,
    words: Ids,
    windows: Ids,
    noise_rows: Ids,
    rate: np.float32,
    noise_rate: np.float32,
    spare: Floats,
    addresses: Ints,
    upcoming: Ints,
    weights: Floats,  # one (TILE, TILE) matrix a row: for each block of the span against noise, then for neighbours
) -> None:
    row_bytes, last = 4 * inputs.shape[1], len(words) - 1
    first_input, zeros = np.int64(inputs.ctypes.data), np.int64(spare.ctypes.data)
    sink = zeros + row_bytes

    def choose_output(slot: int, row: int) -> None:
        addresses[_READ, slot] = _address(outputs, busy, row)
        addresses[_WRITE, slot] = addresses[_READ, slot] if row < trainable else sink

    def take_step(block: int, matrix: int, taken: int) -> None:
        step(
            members(addresses, _INPUT * SPAN + block * TILE, _SIDE),
            members(addresses, _READ * SPAN, _SIDE),
            members(addresses, _WRITE * SPAN, _SIDE),
            weights.ctypes.data + matrix * LANE_BYTES,
            members(upcoming, min(3 * taken // 2, len(upcoming) - 2), _TWO),
            row_bytes,
        )

    # The job is cut into as many stretches as a span has blocks, and a span takes the next block of each. Words of one
    # sentence would all push a negative the same way.
    stretch = len(noise_rows) * TILE
    for span in range(len(noise_rows)):
        for i in range(SPAN):
            position = i // TILE * stretch + span * TILE + i % TILE
            present, position = position <= last, min(position, last)
            addresses[_INPUT, i] = first_input + words[position] * row_bytes if present else zeros
            neighbours = (windows[position, 2] - windows[position, 0] - 1) * present
            weights[i // TILE, i % TILE * TILE : (i % TILE + 1) * TILE] = noise_rate * np.float32(neighbours)
            # Two steps fetch three of the next span's rows, which spreads the memory traffic over the span.
            upcoming[2 * i] = first_input + words[min(position + TILE, last)] * row_bytes
            upcoming[2 * i + 1] = _address(outputs, busy, row_of[words[min(position + 3 * TILE, last)]])
        for k in range(noise_rows.shape[1]):
            upcoming[2 * SPAN + k] = _address(outputs, busy, noise_rows[min(span + 1, len(noise_rows) - 1), k])

        taken = 0
        for block in range(SPAN // TILE):
            start = block * stretch + span * TILE
            low, high = _reach(windows, start)
            for first in range(low, high, TILE):
                for k in range(TILE):
                    choose_output(k, row_of[words[min(first + k, last)]])
                _weigh_neighbours(weights, windows, start, first, rate)
                take_step(block, len(weights) - 1, taken)
                taken += 1
        for first in range(0, noise_rows.shape[1], TILE):
            for k in range(TILE):
                choose_output(k, noise_rows[span, first + k])
            for block in range(SPAN // TILE):
                take_step(block, block, taken)
                taken += 1


@njit(inline="always")
def _address(outputs: Floats, busy: Floats, row: int) -> np.int64:
    first = busy.ctypes.data if row < len(busy) else outputs.ctypes.data
    return np.int64(first) + row * 4 * outputs.shape[1]


@njit(inline="always")
def _reach(windows: Ids, start: int) -> tuple[int, int]:
    """Return the first and the end position that the windows of a block cover."""
    low, high = start, start
    for position in range(start, min(start + TILE, len(windows))):
        low, high = min(low, windows[position, 0]), max(high, windows[position, 2])
    return low, high


@njit(inline="always")
def _weigh_neighbours(weights: Floats, windows: Ids, start: int, first: int, rate: np.float32) -> None:
    """Set the last matrix to `rate` where position first + k is a neighbour of position start + i, else to zero."""
    for i in range(TILE):
        position = min(start + i, len(windows) - 1)
        for k in range(TILE):
            inside = (windows[position, 0] <= first + k) & (first + k < windows[position, 2]) & (first + k != position)
            weights[-1, i * TILE + k] = rate * np.float32(inside & (position == start + i))


def descend(inputs: Floats, outputs: Floats, trainable: int, words: Ids, pairs: Ids, rows: Ids, rate: float) -> None:
    """Train each of `single_pairs`' neighbours against its own groups of output rows, from `draw_outputs`."""
    group = (0,) * rows.shape[2]  # its length picks the compiled variant
    weights = aligned_zeros(1, LANES)
    weights[0] = -rate
    weights[0, 0] = rate
    spare, addresses = aligned_zeros(2, inputs.shape[1]), np.empty((3, len(group) + 1), np.int64)
    _descend(inputs, outputs, trainable, words[pairs[:, 0]], rows, group, (*group, 0), spare, addresses, weights)


@njit(cache=True, nogil=True, _nrt=False)
def _descend(
    inputs: Floats,
    outputs: Floats,
    trainable: int,
    neighbours: Ids,
    rows: Ids,
    group: tuple[int, ...],
    group_and_input: tuple[int, ...],
    spare: Floats,
    addresses: Ints,
    weights: Floats,
) -> None:
    row_bytes, stride = 4 * inputs.shape[1], addresses.shape[1]
    first_input, first_output = np.int64(inputs.ctypes.data), np.int64(outputs.ctypes.data)
    zeros = np.int64(spare.ctypes.data)
    sink = zeros + row_bytes
    for pair in range(len(rows)):
        following = min(pair + 1, len(rows) - 1)
        addresses[_READ, -1] = first_input + neighbours[pair] * row_bytes
        addresses[_UPCOMING, -1] = first_input + neighbours[following] * row_bytes
        for part in range(rows.shape[1]):
            for slot in range(len(group)):
                row = rows[pair, part, slot]
                address = first_output + row * row_bytes
                addresses[_READ, slot] = address if row != NO_ROW else zeros
                addresses[_WRITE, slot] = address if (row != NO_ROW) & (row < trainable) else sink
                addresses[_UPCOMING, slot] = first_output + rows[following, part, slot] * row_bytes
            step(
                members(addresses, _READ * stride + len(group), _ONE),
                members(addresses, _READ * stride, group),
                members(addresses, _WRITE * stride, group),
                weights.ctypes.data,
                members(addresses, _UPCOMING * stride, group_and_input),
                row_bytes,
            )
