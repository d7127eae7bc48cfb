"""The skip-gram step on the GPU: a block a piece, the window in shared memory, the output rows in registers.

A window's neighbours are taken one after another against the held rows, so one block alone does what the CPU's
`descend` does on single pairs. Blocks add their changes atomically: with plain stores, the hundreds that hold a
frequent row at one moment would undo each other's work.

Threads meet only at barriers and in shared memory, and never in warp intrinsics, so that Numba's simulator runs the
very code that a GPU does. Every constant is a float32, since a Python float would turn the arithmetic into float64.
"""

import math
from functools import cache
from typing import Any

import numpy as np
from numba import cuda

from lexanchor.kernels.cuda.layout import Layout
from lexanchor.kernels.cuda.sampling import NO_ROW, below, noise_word, random_bits

_ZERO, _ONE = np.float32(0), np.float32(1)


@cache
def descent_kernel(layout: Layout) -> Any:  # noqa: C901
    """Return the kernel for a layout. Its sizes are constants, so that loops unroll and held rows stay in registers."""
    threads, columns, window, span, negatives, share_negatives, groups, slots = layout
    width = layout.width
    padded_threads = threads + 1  # so that the threads that sum the products read different banks

    @cuda.jit(device=True)
    def draw_row(slot: int, group: int, positive: int, row_of: Any, noise: Any, seed: np.uint64, draw: int) -> int:
        drawn = group * (slots - 1) + slot - 1
        if slot == 0:
            return positive if group == 0 else NO_ROW
        if drawn >= negatives:
            return NO_ROW
        row = row_of[noise_word(noise, random_bits(seed, draw * negatives + drawn))]
        return NO_ROW if row == positive else row

    @cuda.jit(device=True)
    def plan_update(slot: int, rows: Any, written: Any, trainable: int) -> np.float32:
        """Set the row that a slot is written to, and return the weight of its updates.

        A frozen row has neither. Of a negative that was drawn twice, both copies take both updates, and one is written.
        """
        row, copies, is_first = rows[slot], _ZERO, True
        for other in range(slots):
            copies += _ONE if rows[other] == row else _ZERO
            is_first &= (other >= slot) | (rows[other] != row)
        written[slot] = row if is_first & (row < trainable) else NO_ROW
        return copies if row < trainable else _ZERO

    @cuda.jit(device=True, fastmath=True)
    def error(slot: int, products: Any) -> np.float32:
        """Return the label less the sigmoid of the sum of all threads' products."""
        even, odd = _ZERO, _ZERO  # two sums halve the wait
        for half in range(threads // 2):
            even += products[slot, 2 * half]
            odd += products[slot, 2 * half + 1]
        return (_ONE if slot == 0 else _ZERO) - _ONE / (_ONE + np.float32(math.exp(min(-even - odd, np.float32(60)))))

    @cuda.jit(fastmath=True)
    def descend(  # noqa: C901
        inputs: Any,
        outputs: Any,
        row_of: Any,
        noise: Any,
        tokens: Any,
        offsets: Any,
        kept: Any,
        rates: Any,
        taken: Any,
        window_seed: np.uint64,
        noise_seed: np.uint64,
    ) -> None:
        claimed = cuda.shared.array(1, np.int64)
        neighbours = cuda.shared.array(span, np.int32)
        vectors = cuda.shared.array((span, width), np.float32)  # each thread touches only its own columns
        rows = cuda.shared.array(slots, np.int32)
        written = cuda.shared.array(slots, np.int32)
        products = cuda.shared.array((slots, padded_threads), np.float32)
        gradients = cuda.shared.array((slots, 2), np.float32)  # for the input, and for the output row
        arriving = cuda.local.array((span, columns), np.float32)
        held = cuda.local.array((slots, columns), np.float32)
        loaded = cuda.local.array((slots, columns), np.float32)
        vector = cuda.local.array(columns, np.float32)
        change = cuda.local.array(columns, np.float32)
        # The mask, and unsigned rows below, show the compiler that an index cannot be negative and wrap around.
        thread, trainable = cuda.threadIdx.x & 1023, row_of.shape[0]

        while True:
            if thread == 0:
                claimed[0] = cuda.atomic.add(taken, 0, 1)
            cuda.syncthreads()
            piece = claimed[0]
            cuda.syncthreads()
            if piece >= kept.shape[0]:
                return
            start, length, rate = offsets[piece], kept[piece], rates[piece]
            radius_seed, row_seed = random_bits(window_seed, piece), random_bits(noise_seed, piece)
            pairs = 0
            for centre in range(length):
                radius = 1 + below(random_bits(radius_seed, 2 * centre + 1), window)
                left = max(0, centre - radius)
                size = min(length, centre + radius + 1) - left - 1
                positive = row_of[tokens[start + centre]]
                for first in range(0, size, span):
                    count = min(span, size - first)
                    draw = centre if share_negatives else pairs
                    pairs += count
                    cuda.syncthreads()  # the last span's neighbours are no longer read
                    if thread < span:
                        # Unused places repeat the last neighbour, so that their loads need no branch.
                        position = left + first + min(thread, count - 1)
                        neighbours[thread] = tokens[start + position + (1 if position >= centre else 0)]

                    for group in range(groups):
                        if thread < slots:
                            rows[thread] = draw_row(thread, group, positive, row_of, noise, row_seed, draw)
                        cuda.syncthreads()
                        # All loads come before any store, so that they wait for memory together.
                        for i in range(span):
                            source = inputs[np.uint32(neighbours[i])]
                            for c in range(columns):
                                arriving[i, c] = source[thread + c * threads]
                        for slot in range(slots):
                            source = outputs[np.uint32(max(rows[slot], 0))]
                            for c in range(columns):
                                loaded[slot, c] = held[slot, c] = source[thread + c * threads]
                        for i in range(span):
                            for c in range(columns):
                                vectors[i, thread + c * threads] = arriving[i, c]
                        weight = plan_update(thread, rows, written, trainable) if thread < slots else _ZERO

                        for i in range(count):
                            word = neighbours[i]
                            for c in range(columns):
                                vector[c], change[c] = vectors[i, thread + c * threads], _ZERO
                            for slot in range(slots):
                                product = _ZERO
                                for c in range(columns):
                                    product += vector[c] * held[slot, c]
                                products[slot, thread] = product
                            cuda.syncthreads()
                            if thread < slots:
                                gradient = rate * error(thread, products)
                                gradients[thread, 0] = gradient if rows[thread] != NO_ROW else _ZERO
                                gradients[thread, 1] = gradient * weight
                            cuda.syncthreads()
                            for slot in range(slots):
                                for c in range(columns):
                                    change[c] += gradients[slot, 0] * held[slot, c]
                                    held[slot, c] += gradients[slot, 1] * vector[c]
                            for c in range(columns):
                                cuda.atomic.add(inputs, (np.uint32(word), thread + c * threads), change[c])
                            for later in range(1, span):  # a word may be in the window twice
                                if (later > i) & (later < count) & (neighbours[later] == word):
                                    for c in range(columns):
                                        vectors[later, thread + c * threads] = vector[c] + change[c]

                        for slot in range(slots):
                            row = written[slot]
                            if row != NO_ROW:
                                for c in range(columns):
                                    difference = held[slot, c] - loaded[slot, c]
                                    cuda.atomic.add(outputs, (np.uint32(row), thread + c * threads), difference)

    return descend
