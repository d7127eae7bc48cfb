"""The order of skip-gram's steps when neighbouring words share their negatives.

A step takes a block of TILE input rows against TILE output rows. `inputs`, (words, width), and `outputs`,
(rows, width), come from `aligned_zeros`, and change in place and without locks. Output rows from `trainable` on are
frozen. Empty slots read zeros and frozen rows are written to a sink.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.blocks import TILE_BYTES, exchange, store_products, to_gradients, touch
from lexanchor.kernels.sampling import SPAN, TILE, Ids
from lexanchor.kernels.simd import aligned_zeros, members

# This many steps get their gradients together, so that the CPU need not wait for each sigmoid.
TOGETHER = 2
_BLOCKS = SPAN // TILE
# Where the addresses of a step's rows start in its row of the plan.
_INPUT, _READ, _WRITE, _COLUMNS = range(0, 4 * TILE, TILE)
# A step fetches this many of the next span's rows, which spreads the memory traffic over the span.
_FETCHED = 2
# Tuples whose lengths shape the loops.
_SIDE, _AHEAD, _TOUCHED = (0,) * TILE, (0,) * _FETCHED, (0,) * (_FETCHED * TOGETHER)


class _Job(NamedTuple):
    inputs: Floats
    outputs: Floats
    busy: Floats
    trainable: int
    row_of: Ids
    words: Ids
    windows: Ids
    noise_rows: Ids
    rate: np.float32
    noise_rate: np.float32


class _Scratch(NamedTuple):
    """One thread's working memory for a span. Rows are held as byte addresses."""

    spare: Floats  # (2, width): zeros, and the sink
    inputs: Ints  # (SPAN,)
    noise_weights: Floats  # (SPAN,)
    reaches: Ints  # (_BLOCKS, 2): the first and end position that a block's windows cover
    chosen: Ints  # (2, negatives): where some outputs are read, and where they are written
    plan: Ints  # (steps, _COLUMNS)
    weights: Floats  # (steps, TILE * TILE)
    gradients: Floats  # (TOGETHER, TILE * TILE)
    upcoming: Ints  # the rows of the next span, and some padding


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
    """Train each word against its span's row of `noise_rows`, and then against the words in its window.

    A word with c neighbours would meet c * `negatives` noise words in word2vec; its span's are weighted to add up to
    that. `words` and `windows` are from `draw_windows`, and `noise_rows` is from `draw_shared`. The rows of `busy`
    are read and trained in place of the first rows of `outputs`.
    """
    drawn, widest = noise_rows.shape[1], int((windows[:, 2] - windows[:, 0]).max(initial=0))
    most_steps = _BLOCKS * (2 + (2 * widest + drawn) // TILE)
    scratch = _Scratch(
        aligned_zeros(2, inputs.shape[1]),
        np.empty(SPAN, np.int64),
        np.empty(SPAN, np.float32),
        np.empty((_BLOCKS, 2), np.int64),
        np.empty((2, drawn), np.int64),
        np.empty((most_steps, _COLUMNS), np.int64),
        aligned_zeros(most_steps, TILE * TILE),
        aligned_zeros(TOGETHER, TILE * TILE),
        np.full(2 * SPAN + drawn + len(_TOUCHED), inputs.ctypes.data, np.int64),
    )
    rates = np.float32(rate), np.float32(-rate * negatives / drawn)
    _descend(_Job(inputs, outputs, busy, trainable, row_of, words, windows, noise_rows, *rates), scratch)


@njit(cache=True, nogil=True, _nrt=False)
def _descend(job: _Job, scratch: _Scratch) -> None:
    for span in range(len(job.noise_rows)):
        _enter(job, scratch, span)
        # Negatives that came after the neighbours would meet a word that has just been lifted, which costs accuracy.
        steps = _plan_neighbours(job, scratch, span, _plan_noise(job, scratch, span))
        _take_steps(scratch, steps, 4 * job.inputs.shape[1])


@njit(inline="always")
def _start(job: _Job, span: int, block: int) -> int:
    # The job is cut into as many stretches as a span has blocks, and a span takes the next block of each. Words of one
    # sentence would all push a negative the same way.
    return (block * len(job.noise_rows) + span) * TILE


@njit(inline="always")
def _enter(job: _Job, scratch: _Scratch, span: int) -> None:
    """Note the span's words, and the rows that the next span will need."""
    words, windows, last = job.words, job.windows, len(job.words) - 1
    first_input, size = np.int64(job.inputs.ctypes.data), 4 * job.inputs.shape[1]
    for block in range(_BLOCKS):
        start = low = high = _start(job, span, block)
        for i in range(TILE):
            slot, position = block * TILE + i, start + i
            scratch.inputs[slot], scratch.noise_weights[slot] = scratch.spare.ctypes.data, 0
            if position <= last:
                first, end = windows[position, 0], windows[position, 2]
                scratch.inputs[slot] = first_input + words[position] * size
                scratch.noise_weights[slot] = job.noise_rate * np.float32(end - first - 1)
                low, high = min(low, first), max(high, end)
            scratch.upcoming[2 * slot] = first_input + words[min(position + TILE, last)] * size
            scratch.upcoming[2 * slot + 1] = _address(job, job.row_of[words[min(position + 3 * TILE, last)]])
        scratch.reaches[block, 0], scratch.reaches[block, 1] = low, high
    for k, row in enumerate(job.noise_rows[min(span + 1, len(job.noise_rows) - 1)]):
        scratch.upcoming[2 * SPAN + k] = _address(job, row)


@njit(inline="always")
def _plan_noise(job: _Job, scratch: _Scratch, span: int) -> int:
    """Plan the first steps, and return their number."""
    drawn, frozen, step = job.noise_rows.shape[1], 0, 0
    for k, row in enumerate(job.noise_rows[span]):
        # A step on frozen rows alone is cheaper. They are listed first; a short run loses accuracy otherwise.
        _choose_output(job, scratch, frozen if row >= job.trainable else drawn - 1 - (k - frozen), row)
        frozen += row >= job.trainable
    for offset in range(0, drawn, TILE):
        for block in range(_BLOCKS):
            # Steps that are taken together start at different negatives: a row that they share gets a stale gradient.
            first = offset + block % TOGETHER * TILE
            _plan_step(scratch, step, block, first if first < drawn else 0)
            weights = members(scratch.noise_weights, block * TILE, _SIDE)
            for k in range(TILE):
                for i in range(TILE):
                    scratch.weights[step, k * TILE + i] = weights[i]
            step += 1
    return step


@njit(inline="always")
def _plan_neighbours(job: _Job, scratch: _Scratch, span: int, step: int) -> int:
    """Plan the steps from `step` on, taking the blocks in turns, and return the number of all steps."""
    longest = 0
    for block in range(_BLOCKS):
        longest = max(longest, scratch.reaches[block, 1] - scratch.reaches[block, 0])
    for offset in range(0, longest, TILE):
        for block in range(_BLOCKS):
            first = scratch.reaches[block, 0] + offset
            if first < scratch.reaches[block, 1]:
                for k in range(TILE):
                    _choose_output(job, scratch, k, job.row_of[job.words[min(first + k, len(job.words) - 1)]])
                _plan_step(scratch, step, block, 0)
                _weigh_neighbours(scratch.weights[step], job.windows, _start(job, span, block), first, job.rate)
                step += 1
    return step


@njit(inline="always")
def _take_steps(scratch: _Scratch, steps: int, size: int) -> None:
    plan, gradients, upcoming = scratch.plan, scratch.gradients, scratch.upcoming
    pace = min(((len(upcoming) - len(_TOUCHED)) << 8) // steps, _FETCHED << 8)  # upcoming rows a step, in 256ths
    for first in range(0, steps, TOGETHER):
        count = min(TOGETHER, steps - first)
        for place in range(count):
            rows = (first + place) * _COLUMNS
            inputs, reads = members(plan, rows + _INPUT, _SIDE), members(plan, rows + _READ, _SIDE)
            store_products(inputs, reads, gradients[place].ctypes.data, size)
        touch(members(upcoming, first * pace >> 8, _TOUCHED))
        to_gradients(gradients.ctypes.data, scratch.weights[first].ctypes.data, count * TILE_BYTES)
        for place in range(count):
            rows, ahead = (first + place) * _COLUMNS, members(upcoming, (first + place) * pace >> 8, _AHEAD)
            inputs, reads = members(plan, rows + _INPUT, _SIDE), members(plan, rows + _READ, _SIDE)
            exchange(inputs, reads, members(plan, rows + _WRITE, _SIDE), gradients[place].ctypes.data, size, ahead)


@njit(inline="always")
def _address(job: _Job, row: int) -> np.int64:
    first = job.busy.ctypes.data if row < len(job.busy) else job.outputs.ctypes.data
    return np.int64(first) + row * 4 * job.outputs.shape[1]


@njit(inline="always")
def _choose_output(job: _Job, scratch: _Scratch, slot: int, row: int) -> None:
    address, sink = _address(job, row), np.int64(scratch.spare[1].ctypes.data)
    scratch.chosen[0, slot], scratch.chosen[1, slot] = address, address if row < job.trainable else sink


@njit(inline="always")
def _plan_step(scratch: _Scratch, step: int, block: int, slot: int) -> None:
    """Let a block meet the chosen outputs from `slot` on."""
    plan, chosen, inputs = scratch.plan, scratch.chosen, members(scratch.inputs, block * TILE, _SIDE)
    reads, writes = members(chosen, slot, _SIDE), members(chosen, chosen.shape[1] + slot, _SIDE)
    for k in range(TILE):
        plan[step, _INPUT + k], plan[step, _READ + k], plan[step, _WRITE + k] = inputs[k], reads[k], writes[k]


@njit(inline="always")
def _weigh_neighbours(weights: Floats, windows: Ids, start: int, first: int, rate: np.float32) -> None:
    """Set the weight to `rate` where position first + k is a neighbour of position start + i, else to zero."""
    for i in range(TILE):
        position = min(start + i, len(windows) - 1)
        low, high = windows[position, 0], windows[position, 2] * (position == start + i)
        for k in range(TILE):
            other = first + k
            weights[k * TILE + i] = rate * np.float32((low <= other) & (other < high) & (other != position))
