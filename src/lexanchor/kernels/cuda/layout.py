"""How skip-gram is laid out on a GPU: the shape of a block, and how many blocks may work at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.types import Ints

# A thread holds two copies of _MAX_GROUP × _MAX_COLUMNS floats in its 255 registers, and a block has 65,536.
_MAX_GROUP = 12
_MAX_COLUMNS = 5
_MAX_THREADS = 256
MAX_DIMENSION = _MAX_THREADS * _MAX_COLUMNS
# The window's vectors get 30 of a block's 48 KiB of shared memory.
_SHARED_FLOATS = 7680
_MAX_SPAN = 10
# Limits on the rate times the pairs in flight: of those with the commonest word, and of the coupling of all inputs
# with all negatives. With delayed updates emulated on a CPU, runs began to diverge at three to six times these.
_WORD_LOAD = 0.25
_COUPLING_LOAD = 1.0


class Layout(NamedTuple):
    """The constants that a kernel is compiled for.

    Attributes:
        threads: In a block. Thread t owns columns t, t + threads, ... of every vector, and draws slot t.
        columns: How many each thread owns.
        window: The largest distance between a word and its context.
        span: How many of a window's neighbours are in shared memory at once.
        negatives: Noise words for each pair.
        share_negatives: Whether a window's pairs have the same ones.
        groups: The output rows of a pair are held in this many turns.
        slots: The rows of one turn. Slot 0 is for the positive, and is empty after the first turn.
    """

    threads: int
    columns: int
    window: int
    span: int
    negatives: int
    share_negatives: bool
    groups: int
    slots: int

    @property
    def width(self) -> int:
        """The length of a row, padded with zeros."""
        return self.threads * self.columns


def choose_layout(dim: int, window: int, negatives: int, share_negatives: bool, warp: int = 32) -> Layout:
    """Return the smallest block of whole warps that holds vectors of `dim` floats."""
    groups = -(-negatives // (_MAX_GROUP - 1))
    slots = 1 + -(-negatives // groups)
    threads = warp * -(-max(-(-dim // _MAX_COLUMNS), slots) // warp)
    columns = -(-dim // threads)
    span = min(2 * window, _MAX_SPAN, threads, _SHARED_FLOATS // (threads * columns)) if share_negatives else 1
    return Layout(threads, columns, window, span, negatives, share_negatives, groups, slots)


def stable_blocks(counts: Ints, keep: NDArray[np.uint32], rate: float, layout: Layout) -> int:
    """Return how many blocks may train at once.

    Blocks that hold the same row all correct the same error, and their changes add up to a step that many times as
    long. So small vocabularies, little sub-sampling, many negatives and high rates get few blocks.
    """
    kept, noise = counts * (keep + 1.0), counts**0.75
    kept, noise = kept / kept.sum(), noise / noise.sum()
    coupling = (layout.negatives + 1) * np.linalg.norm(kept) * np.linalg.norm(noise)
    load = max(kept.max() / _WORD_LOAD, coupling / _COUPLING_LOAD)
    return max(1, int(1 / (rate * (layout.window + 1) * load)))
