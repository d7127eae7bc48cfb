"""The order of skip-gram's steps when every pair has its own negatives, as in word2vec.

The matrices are as in `shared_descent`. Empty slots read zeros and frozen rows are written to a sink, so that the
arithmetic has no branches.
"""

import numpy as np
from numba import njit

from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.pair_step import step
from lexanchor.kernels.sampling import NO_ROW, Ids
from lexanchor.kernels.simd import LANES, aligned_zeros, members

# Rows of the address table.
_READ, _WRITE, _UPCOMING = range(3)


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
        addresses[_UPCOMING, -1] = first_input + neighbours[following] * row_bytes
        for part in range(rows.shape[1]):
            for slot in range(len(group)):
                row = rows[pair, part, slot]
                address = first_output + row * row_bytes
                addresses[_READ, slot] = address if row != NO_ROW else zeros
                addresses[_WRITE, slot] = address if (row != NO_ROW) & (row < trainable) else sink
                addresses[_UPCOMING, slot] = first_output + rows[following, part, slot] * row_bytes
            step(
                first_input + neighbours[pair] * row_bytes,
                members(addresses, _READ * stride, group),
                members(addresses, _WRITE * stride, group),
                weights.ctypes.data,
                members(addresses, _UPCOMING * stride, group_and_input),
                row_bytes,
            )
