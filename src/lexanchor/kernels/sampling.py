"""The random choices of skip-gram: which tokens are kept, their windows, and their negatives."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexanchor.core.types import Ints

Ids = NDArray[np.int32]

NO_ROW = -1
# With negatives for every pair, a step holds at most this many output rows in registers.
MAX_GROUP = 12
# With shared negatives, a step takes TILE inputs and TILE outputs, and SPAN kept words meet the same noise.
TILE, SPAN = 4, 16


class NoiseTable(NamedTuple):
    """An alias table, (words, 2): a slot gives its own word below its 32-bit threshold, and otherwise its alias."""

    slots: NDArray[np.uint32]


@njit(cache=True, nogil=True)
def _random_bits(seed: np.uint64, counter: int) -> np.uint64:
    """SplitMix64. Draws depend on their counter alone, so the CPU overlaps them."""
    bits = seed + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@njit(cache=True, nogil=True)
def _below(bits: np.uint64, bound: int) -> np.int64:
    """Turn the high half of `bits` into a number from 0 to bound - 1."""
    return np.int64(((bits >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))


def _thresholds(chances: NDArray[np.float64]) -> NDArray[np.uint32]:
    return np.asarray(np.clip(chances, 0, 1) * (2**32 - 1), np.uint32)


def keep_thresholds(counts: Ints, sample: float) -> NDArray[np.uint32]:
    """Return word2vec's chance of keeping each word's occurrences, scaled to 32 bits. `sample` 0 keeps all."""
    ratio = sample * counts.sum() / counts if sample else np.ones(len(counts))
    return _thresholds(np.sqrt(ratio) + ratio)


def kept_counts(counts: Ints, sample: float) -> NDArray[np.float64]:
    """Return how many of each word's occurrences an epoch is expected to keep."""
    return np.asarray(counts * (keep_thresholds(counts, sample) / 2**32), np.float64)


def noise_table(counts: Ints) -> NoiseTable:
    """Build the table that draws words in proportion to count ** 0.75, by Vose's method."""
    weights = counts.astype(np.float64) ** 0.75
    shares = (weights * (len(weights) / weights.sum())).tolist()
    aliases = list(range(len(shares)))
    light = [word for word, share in enumerate(shares) if share < 1]
    heavy = [word for word, share in enumerate(shares) if share >= 1]
    while light and heavy:
        word, donor = light.pop(), heavy[-1]
        aliases[word] = donor
        shares[donor] -= 1 - shares[word]
        if shares[donor] < 1:
            light.append(heavy.pop())
    return NoiseTable(np.column_stack([_thresholds(np.array(shares)), np.array(aliases, np.uint32)]))


@njit(cache=True, nogil=True)
def draw_windows(
    tokens: Ids, offsets: Ints, pieces: Ints, keep: NDArray[np.uint32], window: int, seed: np.uint64
) -> tuple[Ids, Ids]:
    """Sub-sample some pieces of a corpus.

    Returns the (n,) kept words and (n, 3) windows on them: first position, centre, end position. Windows stay inside
    their piece, and a word left alone in its piece is dropped.
    """
    room = 0
    for piece in pieces:
        room += offsets[piece + 1] - offsets[piece]
    words, windows = np.empty(room, np.int32), np.empty((room, 3), np.int32)
    end = 0
    for piece in pieces:
        start = end
        for position in range(offsets[piece], offsets[piece + 1]):
            word = tokens[position]
            words[end] = word
            end += (_random_bits(seed, 2 * position) >> np.uint64(32)) <= keep[word]  # no branch to mispredict
        if end - start < 2:
            end = start
        for centre in range(start, end):
            radius = 1 + _below(_random_bits(seed, 2 * centre + 1), window)
            windows[centre, 0] = max(start, centre - radius)
            windows[centre, 1] = centre
            windows[centre, 2] = min(end, centre + radius + 1)
    return words[:end], windows[:end]


@njit(inline="always")
def _noise_word(noise: NoiseTable, bits: np.uint64) -> np.int64:
    own = _below(bits, len(noise.slots))
    alias = np.int64(noise.slots[own, 1])
    return np.int64(alias + (own - alias) * (np.uint32(bits) <= noise.slots[own, 0]))


@njit(cache=True, nogil=True)
def draw_shared(windows: Ids, noise: NoiseTable, row_of: Ids, per_pair: float, seed: np.uint64) -> Ids:
    """Return the (spans, negatives) output rows that the words of each span take as their negatives.

    A span gets `per_pair` of them for each neighbour of the average word, rounded to whole steps.
    """
    pairs = 0
    for centre in range(len(windows)):
        pairs += windows[centre, 2] - windows[centre, 0] - 1
    drawn = TILE * max(1, round(per_pair * pairs / max(len(windows), 1) / TILE))
    rows = np.empty((-(-len(windows) // SPAN), drawn), np.int32)
    for span in range(len(rows)):
        for slot in range(rows.shape[1]):
            rows[span, slot] = row_of[_noise_word(noise, _random_bits(seed, span * rows.shape[1] + slot))]
    return rows


def single_pairs(windows: Ids) -> Ids:
    """Split each window into windows of one neighbour, so that every pair gets its own negatives."""
    sizes = windows[:, 2] - windows[:, 0] - 1
    centres = np.repeat(windows[:, 1], sizes)
    neighbours = np.arange(len(centres)) + np.repeat(windows[:, 0] - (np.cumsum(sizes) - sizes), sizes)
    neighbours += neighbours >= centres
    return np.column_stack([neighbours, centres, neighbours + 1]).astype(np.int32)


def group_shape(negatives: int) -> tuple[int, int]:
    """Return how many groups of how many output rows hold a window's negatives. Slot 0 is for the positive."""
    groups = -(-negatives // (MAX_GROUP - 1))
    return groups, 1 + -(-negatives // groups)


@njit(cache=True, nogil=True)
def draw_outputs(
    words: Ids, windows: Ids, noise: NoiseTable, row_of: Ids, negatives: int, shape: tuple[int, int], seed: np.uint64
) -> Ids:
    """Return the (windows, groups, group size) output rows that each window is trained against.

    The first is the centre's. Unused slots, and negatives that fall on the centre's row, hold NO_ROW.
    """
    rows = np.empty((len(windows), shape[0], shape[1]), np.int32)
    for step in range(len(windows)):
        positive = row_of[words[windows[step, 1]]]
        drawn = 0
        for group in range(shape[0]):
            rows[step, group, 0] = positive if group == 0 else NO_ROW
            for slot in range(1, shape[1]):
                row = row_of[_noise_word(noise, _random_bits(seed, step * negatives + drawn))]
                rows[step, group, slot] = row if (row != positive) & (drawn < negatives) else NO_ROW
                drawn += 1
    return rows
