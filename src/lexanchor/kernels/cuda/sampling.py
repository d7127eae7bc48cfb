"""Skip-gram's random choices on the GPU. With a piece's seeds, the CPU makes the same for that piece alone."""

from typing import Any

import numpy as np
from numba import cuda

NO_ROW = -1

# numba-cuda 0.30 looks this alias up when it first compiles, and NumPy 2.5 has dropped it.
vars(np).setdefault("row_stack", np.vstack)


@cuda.jit(device=True)
def random_bits(seed: np.uint64, counter: int) -> np.uint64:
    """Return SplitMix64's draw number `counter`."""
    bits = seed + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@cuda.jit(device=True)
def below(bits: np.uint64, bound: int) -> np.int64:
    """Turn the high half of `bits` into a number from 0 to bound - 1."""
    return np.int64(((bits >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))


@cuda.jit(device=True)
def noise_word(noise: Any, bits: np.uint64) -> np.int64:
    """Draw from a (words, 2) alias table."""
    own = below(bits, noise.shape[0])
    return own if np.int64(bits & np.uint64(0xFFFFFFFF)) <= noise[own, 0] else noise[own, 1]


@cuda.jit
def subsample(tokens: Any, offsets: Any, keep: Any, seed: np.uint64, kept: Any) -> None:
    """Move each piece's kept tokens to its start, and count them in `kept`. One thread takes one piece."""
    piece = cuda.grid(1)
    if piece < kept.shape[0]:
        piece_seed = random_bits(seed, piece)
        start = offsets[piece]
        end = start
        for position in range(start, offsets[piece + 1]):
            word = tokens[position]
            if np.int64(random_bits(piece_seed, 2 * position) >> np.uint64(32)) <= keep[word]:
                tokens[end] = word
                end += 1
        kept[piece] = end - start
