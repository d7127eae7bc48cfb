"""Gathering scattered pieces of a corpus into one array, which crosses to the GPU in one copy."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexanchor.core.types import Floats, Ints


class Chunk(NamedTuple):
    """Piece i is tokens[offsets[i]:offsets[i + 1]], and is trained at rates[i]. The seeds are a job's."""

    tokens: NDArray[np.int32]
    offsets: Ints
    rates: Floats
    seeds: tuple[np.uint64, np.uint64]


@njit(cache=True, nogil=True)
def gather(tokens: NDArray[np.int32], offsets: Ints, pieces: Ints) -> tuple[NDArray[np.int32], Ints]:
    """Return the tokens and offsets of a corpus that has only these pieces, in this order."""
    ends = np.zeros(len(pieces) + 1, np.int64)
    for place, piece in enumerate(pieces):
        ends[place + 1] = ends[place] + offsets[piece + 1] - offsets[piece]
    gathered = np.empty(ends[-1], np.int32)
    for place, piece in enumerate(pieces):
        source, copy = tokens[offsets[piece] : offsets[piece + 1]], gathered[ends[place] : ends[place + 1]]
        for position in range(len(source)):
            copy[position] = source[position]
    return gathered, ends
