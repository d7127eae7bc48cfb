"""The order of skip-gram's steps when neighbouring words share their negatives.

A step takes a block of input rows against up to GROUP output rows. `inputs`, (words, width), and `outputs`,
(rows, width), come from `aligned_zeros`, and change in place and without locks. Output rows from `trainable` on are
frozen.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.blocks import SPARE, exchange, store_products, to_gradients
from lexanchor.kernels.sampling import SPAN, TILE, Ids
from lexanchor.kernels.simd import aligned_zeros, members

# All gradients of a step come from the same vectors. Twelve outputs are faster on AVX2, but a short run loses accuracy.
GROUP = 6
_BLOCKS = SPAN // TILE
# Rows of the address table: the span's inputs, the step's outputs, and which of their group those are.
_INPUT, _OUTPUT, _PLACE = range(3)
# Rows of the float table, after each block's weights of noise.
_NEAR, _GRADIENTS = _BLOCKS, _BLOCKS + 1
_SLOTS = max(GROUP + SPARE, SPAN)
# Tuples whose lengths shape the loops. A step fetches some of the next span's rows, which spreads the memory traffic.
_TILE, _AHEAD = (0,) * TILE, (0,) * 2


class _Scratch(NamedTuple):
    """One thread's working memory. Empty slots hold a row of zeros, so the arithmetic has no branches."""

    addresses: Ints  # (3, _SLOTS)
    zeros: Floats  # (1, width)
    tables: Floats  # (_BLOCKS + 2, _SLOTS * TILE), by output and then by input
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
    drawn, zeros = noise_rows.shape[1], aligned_zeros(1, inputs.shape[1])
    scratch = _Scratch(
        np.full((3, _SLOTS), zeros.ctypes.data, np.int64),
        zeros,
        aligned_zeros(_BLOCKS + 2, _SLOTS * TILE),
        np.empty(2 * SPAN + drawn, np.int64),
    )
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
    zeros: Floats,
    tables: Floats,
    upcoming: Ints,
) -> None:
    size, last, drawn = 4 * inputs.shape[1], len(words) - 1, noise_rows.shape[1]
    first_input, absent = np.int64(inputs.ctypes.data), np.int64(zeros.ctypes.data)

    def choose_output(k: int, row: int, count: int, trained: int) -> int:
        slot = trained if row < trainable else count - 1 - (k - trained)  # frozen rows fill the list from its end
        addresses[_OUTPUT, slot], addresses[_PLACE, slot] = _address(outputs, busy, row), k
        return trained + (row < trainable)

    # The job is cut into as many stretches as a span has blocks, and a span takes the next block of each. Words of one
    # sentence would all push a negative the same way.
    stretch = len(noise_rows) * TILE
    for span in range(len(noise_rows)):
        for i in range(SPAN):
            position = i // TILE * stretch + span * TILE + i % TILE
            present, position = position <= last, min(position, last)
            addresses[_INPUT, i] = first_input + words[position] * size if present else absent
            neighbours = (windows[position, 2] - windows[position, 0] - 1) * present
            tables[i // TILE, i % TILE] = noise_rate * np.float32(neighbours)
            upcoming[2 * i] = first_input + words[min(position + TILE, last)] * size
            upcoming[2 * i + 1] = _address(outputs, busy, row_of[words[min(position + 3 * TILE, last)]])
        for block in range(_BLOCKS):
            _repeat_for_each_output(tables[block])
        for k in range(drawn):
            upcoming[2 * SPAN + k] = _address(outputs, busy, noise_rows[min(span + 1, len(noise_rows) - 1), k])

        fetched = 0
        for block in range(_BLOCKS):
            start = block * stretch + span * TILE
            low, high = _reach(windows, start)
            for first in range(low, high, GROUP):
                count, trained = min(GROUP, high - first), 0
                for k in range(count):
                    trained = choose_output(k, row_of[words[first + k]], count, trained)
                _weigh_neighbours(tables[_NEAR], windows, start, first, addresses[_PLACE, :count], rate)
                fetched = _step(addresses, block, count, trained, tables, _NEAR, size, upcoming, fetched)
        for first in range(0, drawn, GROUP):
            count, trained = min(GROUP, drawn - first), 0
            for k in range(count):
                trained = choose_output(k, noise_rows[span, first + k], count, trained)
            for block in range(_BLOCKS):
                fetched = _step(addresses, block, count, trained, tables, block, size, upcoming, fetched)


@njit(inline="always")
def _step(
    addresses: Ints,
    block: int,
    count: int,
    trained: int,
    tables: Floats,
    weights: int,
    size: int,
    upcoming: Ints,
    fetched: int,
) -> int:
    """Train a block against the chosen outputs. Return how many upcoming rows are fetched."""
    inputs, outputs = members(addresses, _INPUT * _SLOTS + block * TILE, _TILE), addresses[_OUTPUT].ctypes.data
    gradients = tables[_GRADIENTS].ctypes.data
    store_products(inputs, outputs, count, gradients, size)
    to_gradients(gradients, tables[weights].ctypes.data, 4 * TILE * count)
    ahead = members(upcoming, min(fetched, len(upcoming) - len(_AHEAD)), _AHEAD)
    exchange(inputs, outputs, count, trained, gradients, size, ahead)
    return fetched + len(_AHEAD)


@njit(inline="always")
def _repeat_for_each_output(weights: Floats) -> None:
    first = members(weights, 0, _TILE)
    for k in range(1, GROUP):
        for i in range(TILE):
            weights[k * TILE + i] = first[i]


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
def _weigh_neighbours(weights: Floats, windows: Ids, start: int, first: int, places: Ints, rate: np.float32) -> None:
    """Set the weight to `rate` where position first + places[k] is a neighbour of position start + i, else to zero."""
    for i in range(TILE):
        position = min(start + i, len(windows) - 1)
        low, high = windows[position, 0], windows[position, 2] * (position == start + i)
        for k in range(len(places)):
            other = first + places[k]
            weights[k * TILE + i] = rate * np.float32((low <= other) & (other < high) & (other != position))
