"""The order of skip-gram's steps when neighbouring words share their negatives.

A step takes a block or a span of input rows against up to GROUP output rows, as three small matrix products. `inputs`,
(words, width), and `outputs`, (rows, width), come from `aligned_zeros`, and change in place and without locks. Output
rows from `trainable` on are frozen.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.blocks import ACROSS, add_multiples, copy_row, store_products, to_gradients
from lexanchor.kernels.sampling import SPAN, TILE, Ids
from lexanchor.kernels.simd import aligned_zeros, members

# All gradients of a step come from the same vectors. With many more outputs, their sum would overshoot.
GROUP = 24
# Rows of the address table: the span's inputs, their copies, the outputs, those to train, and their gradients.
_INPUT, _COPY, _OUTPUT, _TRAINED, _FACTOR = range(5)
_SLOTS = max(GROUP + TILE, SPAN)
# Tuples whose lengths shape the loops.
_TWO, _ACROSS, _TILE = (0, 0), (0,) * ACROSS, (0,) * TILE


class _Scratch(NamedTuple):
    """One thread's working memory. Empty slots read zeros and write to a sink, so the arithmetic has no branches."""

    addresses: Ints  # (5, _SLOTS)
    rows: Floats  # (SPAN + 2, width) the copies, the zeros and the sink
    tables: Floats  # (3, _SLOTS * SPAN) by output and then by input: weights of neighbours and of noise, and gradients
    upcoming: Ints  # the rows of the next span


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
    drawn = noise_rows.shape[1]
    scratch = _Scratch(
        np.empty((5, _SLOTS), np.int64),
        aligned_zeros(SPAN + 2, inputs.shape[1]),
        aligned_zeros(3, _SLOTS * SPAN),
        np.empty(2 * SPAN + drawn, np.int64),
    )
    scratch.addresses[_COPY, :SPAN] = [row.ctypes.data for row in scratch.rows[:SPAN]]
    rates = np.float32(rate), np.float32(-rate * negatives / drawn)
    _descend(inputs, outputs, busy, trainable, row_of, words, windows, noise_rows, *rates, *scratch)


@njit(cache=True, nogil=True, _nrt=False)
def _descend(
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
    addresses: Ints,
    spare: Floats,
    tables: Floats,
    upcoming: Ints,
) -> None:
    size, last, drawn = 4 * inputs.shape[1], len(words) - 1, noise_rows.shape[1]
    first_input, zeros = np.int64(inputs.ctypes.data), np.int64(spare.ctypes.data) + SPAN * size
    near, noise = tables[0], tables[1]
    gradients = np.int64(tables[2].ctypes.data)

    def choose_output(slot: int, row: int, trained: int, stride: int) -> int:
        addresses[_OUTPUT, slot] = addresses[_TRAINED, trained] = _address(outputs, busy, row)
        addresses[_FACTOR, trained] = gradients + slot * stride
        return trained + (row < trainable)

    # The job is cut into as many stretches as a span has blocks, and a span takes the next block of each. Words of one
    # sentence would all push a negative the same way.
    stretch = len(noise_rows) * TILE
    for span in range(len(noise_rows)):
        for i in range(SPAN):
            position = i // TILE * stretch + span * TILE + i % TILE
            present, position = position <= last, min(position, last)
            addresses[_INPUT, i] = first_input + words[position] * size if present else zeros
            noise[i] = noise_rate * np.float32((windows[position, 2] - windows[position, 0] - 1) * present)
            upcoming[2 * i] = first_input + words[min(position + TILE, last)] * size
            upcoming[2 * i + 1] = _address(outputs, busy, row_of[words[min(position + 3 * TILE, last)]])
        for k in range(1, GROUP):
            copy_row(noise.ctypes.data, noise.ctypes.data + 4 * SPAN * k, 4 * SPAN)
        for k in range(drawn):
            upcoming[2 * SPAN + k] = _address(outputs, busy, noise_rows[min(span + 1, len(noise_rows) - 1), k])

        fetched = 0
        for block in range(0, SPAN, TILE):
            start = block // TILE * stretch + span * TILE
            low, high = _reach(windows, start)
            for first in range(low, high, GROUP):
                count, trained = min(GROUP, high - first), 0
                for k in range(count):
                    trained = choose_output(k, row_of[words[first + k]], trained, 4 * TILE)
                _weigh_neighbours(near, windows, start, first, count, rate)
                fetched = _step(addresses, block, TILE, count, trained, near, gradients, zeros, size, upcoming, fetched)
        for first in range(0, drawn, GROUP):
            count, trained = min(GROUP, drawn - first), 0
            for k in range(count):
                trained = choose_output(k, noise_rows[span, first + k], trained, 4 * SPAN)
            fetched = _step(addresses, 0, SPAN, count, trained, noise, gradients, zeros, size, upcoming, fetched)


@njit(cache=True, nogil=True, _nrt=False)
def _step(
    addresses: Ints,
    first: int,
    inputs: int,
    outputs: int,
    trained: int,
    weights: Floats,
    gradients: int,
    zeros: int,
    size: int,
    upcoming: Ints,
    fetched: int,
) -> int:
    """Train some inputs from `first` on against the chosen outputs. Return how many upcoming rows are fetched."""
    table, stride = np.int64(addresses.ctypes.data), 4 * inputs
    for slot in range(TILE):
        addresses[_OUTPUT, outputs + slot] = zeros
        addresses[_TRAINED, trained + slot], addresses[_FACTOR, trained + slot] = zeros + size, gradients
    for i in range(inputs):
        copy_row(addresses[_INPUT, first + i], addresses[_COPY, i], size)
    for k in range(0, outputs, ACROSS):
        others = members(addresses, _OUTPUT * _SLOTS + k, _ACROSS)
        for i in range(0, inputs, TILE):
            store_products(
                members(addresses, _COPY * _SLOTS + i, _TILE), others, gradients + k * stride + 4 * i, stride, size
            )
    to_gradients(gradients, weights.ctypes.data, outputs * stride)
    # Each update fetches two of the next span's rows, which spreads the memory traffic over the span.
    for i in range(0, inputs, TILE):
        rows, at = members(addresses, _INPUT * _SLOTS + first + i, _TILE), gradients + 4 * i
        ahead, fetched = members(upcoming, min(fetched, len(upcoming) - 2), _TWO), fetched + 2
        add_multiples(rows, (at, at + 4, at + 8, at + 12), stride, table + 8 * _OUTPUT * _SLOTS, outputs, size, ahead)
    for k in range(0, trained, TILE):
        rows = members(addresses, _TRAINED * _SLOTS + k, _TILE)
        factors = members(addresses, _FACTOR * _SLOTS + k, _TILE)
        ahead, fetched = members(upcoming, min(fetched, len(upcoming) - 2), _TWO), fetched + 2
        add_multiples(rows, factors, 4, table + 8 * _COPY * _SLOTS, inputs, size, ahead)
    return fetched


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
def _weigh_neighbours(weights: Floats, windows: Ids, start: int, first: int, count: int, rate: np.float32) -> None:
    """Set the weight to `rate` where position first + k is a neighbour of position start + i, else to zero."""
    for i in range(TILE):
        position = min(start + i, len(windows) - 1)
        low, high = windows[position, 0], windows[position, 2] * (position == start + i)
        for k in range(count):
            weights[k * TILE + i] = rate * np.float32((low <= first + k) & (first + k < high) & (first + k != position))
