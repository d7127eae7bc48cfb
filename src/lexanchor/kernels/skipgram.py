"""The skip-gram step: a window's input vectors against one group of output vectors, as three small products."""

import numpy as np
from numba import njit

from lexanchor.core.types import Floats, Ints
from lexanchor.kernels import simd
from lexanchor.kernels.sampling import NO_ROW, Ids
from lexanchor.kernels.simd import LANE_BYTES, LANES

# Rows of the address table.
_READ, _WRITE, _UPCOMING = 0, 1, 2


def descend(inputs: Floats, outputs: Floats, trainable: int, words: Ids, windows: Ids, rows: Ids, rate: float) -> None:
    """Take a gradient step for each window and each of its groups of output rows, in place and without locks.

    A negative that is drawn twice for one group is itself updated once.

    Args:
        inputs: (words, width), from `aligned_zeros`.
        outputs: (rows, width), likewise. Rows from `trainable` on are frozen.
        trainable: How many leading output rows are updated.
        words: From `draw_windows`.
        windows: From `draw_windows` or `single_pairs`.
        rows: From `draw_outputs`.
        rate: The learning rate.
    """
    if not len(windows):
        return
    widest = int((windows[:, 2] - windows[:, 0]).max())
    group = (0,) * rows.shape[2]  # its length picks the compiled variant
    _descend(
        inputs,
        outputs,
        trainable,
        words,
        windows,
        rows,
        np.float32(rate),
        group,
        simd.aligned_zeros(2, inputs.shape[1]),
        np.empty((3, len(group)), np.int64),
        np.empty(widest, np.int64),
        simd.aligned_zeros(widest + 1, LANES),
        simd.aligned_zeros(widest, LANES),
    )


@njit(cache=True, nogil=True, _nrt=False)
def _descend(
    inputs: Floats,
    outputs: Floats,
    trainable: int,
    words: Ids,
    windows: Ids,
    rows: Ids,
    rate: np.float32,
    group: tuple[int, ...],
    spare: Floats,
    addresses: Ints,
    neighbours: Ints,
    gradients: Floats,
    earlier_inputs: Floats,
) -> None:
    size, row_bytes = len(group), 4 * inputs.shape[1]
    first_input, first_output = np.int64(inputs.ctypes.data), np.int64(outputs.ctypes.data)
    # Empty slots read zeros, and frozen rows are written to a sink, so the inner loops have no branches.
    zeros = np.int64(spare.ctypes.data)
    sink = zeros + row_bytes
    gradients[-1, 0] = 1
    labels = simd.load(gradients.ctypes.data, LANE_BYTES * (len(gradients) - 1))

    for step in range(len(windows)):
        count = 0
        for position in range(windows[step, 0], windows[step, 2]):
            if position != windows[step, 1]:
                neighbours[count] = first_input + words[position] * row_bytes
                count += 1
        upcoming_input = (
            first_input + words[min(windows[step, 1] + len(neighbours) // 2 + 1, len(words) - 1)] * row_bytes
        )

        for part in range(rows.shape[1]):
            for slot in range(size):
                row = rows[step, part, slot]
                address = first_output + row * row_bytes
                addresses[_READ, slot] = address if row != NO_ROW else zeros
                addresses[_WRITE, slot] = address if (row != NO_ROW) & (row < trainable) else sink
                addresses[_UPCOMING, slot] = first_output + rows[min(step + 1, len(rows) - 1), part, slot] * row_bytes

            # gradients[i, k] = rate * (label k - sigmoid(input i . output k))
            reads = simd.members(addresses, _READ * size, group)
            for i in range(count):
                sums = simd.zeros_like(group)
                for offset in range(0, row_bytes, LANE_BYTES):
                    sums = simd.fma(simd.load(neighbours[i], offset), simd.load(reads, offset), sums)
                errors = simd.subtract(labels, simd.sigmoid(simd.totals(sums)))
                simd.store(gradients.ctypes.data, i * LANE_BYTES, simd.multiply(errors, simd.splat(rate)))

            # inputs += gradients @ outputs and outputs += gradients.T @ inputs, sixteen columns at a time
            for offset in range(0, row_bytes, LANE_BYTES):
                simd.prefetch(simd.members(addresses, _UPCOMING * size, group), offset)
                simd.prefetch(upcoming_input, offset)
                held = simd.load(simd.members(addresses, _READ * size, group), offset)
                for i in range(count):
                    vector = simd.load(neighbours[i], offset)
                    simd.store(earlier_inputs.ctypes.data, i * LANE_BYTES, vector)
                    weights = simd.splat(simd.members(gradients, i * LANES, group))
                    simd.store(neighbours[i], offset, simd.add_products(weights, held, vector))
                # A second loop, because one that did both products would need twice the registers.
                for i in range(count):
                    weights = simd.splat(simd.members(gradients, i * LANES, group))
                    held = simd.fma(weights, simd.load(earlier_inputs.ctypes.data, i * LANE_BYTES), held)
                simd.store(simd.members(addresses, _WRITE * size, group), offset, held)
