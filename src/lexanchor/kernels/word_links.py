"""Linking the words of sentence pairs, with a hidden Markov model in each direction."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.sampling import Ids, _random_bits

# Jumps of up to REACH words have a chance each. The last entry of `jumps` is that of a jump to anywhere, so a sentence
# pair costs the product of its lengths and not a cube.
REACH = 7
NEAR = 2 * REACH + 1
# Links are kept in an open hash table, (a power of two, 2). A slot holds a key, which is (source << 32 | target) + 1
# or 0 when it is free, and the links in units of 1 / ONE_LINK.
ONE_LINK = 1 << 20

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class Side(NamedTuple):
    """One language's sentences, and the model that generates them from the other's.

    Attributes:
        tokens: (tokens,) classes.
        spans: (sentences, 2) where each sentence starts and ends.
        prior: (classes,) links that each class is lent with any other.
        scale: (classes,) one over the links that each class has, lent ones included.
        unlinked: (classes,) the chance that a word has no link and is of this class.
        jumps: (NEAR + 1,) the chance that a word has a link, at this jump from the last one.
    """

    tokens: Ids
    spans: Ints
    prior: Floats
    scale: Floats
    unlinked: Floats
    jumps: Floats


@njit(cache=True, nogil=True)
def _slot(table: Ints, key: int) -> int:
    mask = len(table) - 1
    slot = np.int64((np.uint64(key) * _GOLDEN_RATIO) >> np.uint64(32)) & mask
    while table[slot, 0] != key and table[slot, 0] != 0:
        slot = (slot + 1) & mask
    return int(slot)


@njit(cache=True, nogil=True)
def add_links(table: Ints, found: Ints) -> int:
    """Add slots to a table that has room for them all, and return how many keys are new."""
    new = 0
    for at in range(len(found)):
        key = found[at, 0]
        if key:
            slot = _slot(table, key)
            new += table[slot, 0] == 0
            table[slot, 0] = key
            table[slot, 1] += found[at, 1]
    return new


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def link_chances(emissions: Floats, unlinked: Floats, jumps: Floats, jump_counts: NDArray[np.float64]) -> Floats:
    """Return the chance of each link by the forward-backward algorithm, and add the expected jumps to `jump_counts`.

    `emissions` and the result are (words, words of the other side). A word with no link keeps the last position.
    """
    words, size = emissions.shape
    near, far = jumps[:NEAR].copy(), np.float32(jumps[NEAR] / size)
    backwards = near[::-1].copy()
    chances = np.empty((words, size), np.float32)
    # Row j is the position before word j, with REACH empty places at each end. The first is just before the sentence.
    states = np.zeros((words + 1, size + 2 * REACH), np.float32)
    states[0, REACH - 1] = 1
    scales = np.empty(words, np.float32)
    for j in range(words):
        total = unlinked[j]
        for i in range(size):
            arriving = far
            for step in range(NEAR):
                arriving += backwards[step] * states[j, i + step]
            chances[j, i] = arriving * emissions[j, i]
            total += chances[j, i]
        scales[j] = scale = np.float32(1) / total
        states[j + 1, REACH - 1] = states[j, REACH - 1] * unlinked[j] * scale
        for i in range(size):
            chances[j, i] *= scale
            states[j + 1, i + REACH] = chances[j, i] + states[j, i + REACH] * unlinked[j] * scale
    # Entry i + 1 is for position i. A position that the forward pass ruled out could otherwise overflow.
    futures, most = np.ones(size + 1, np.float32), np.float32(1e20)
    landing = np.zeros(size + 1 + 2 * REACH, np.float32)
    taken = np.zeros(NEAR, np.float32)
    for j in range(words - 1, -1, -1):
        anywhere = np.float32(0)
        for i in range(size):
            chances[j, i] *= futures[i + 1]
            landing[i + 1 + REACH] = emissions[j, i] * futures[i + 1] * scales[j]
            anywhere += landing[i + 1 + REACH] * far
        jump_counts[NEAR] += anywhere
        for i in range(size + 1):
            leaving = anywhere + futures[i] * unlinked[j] * scales[j]
            here = states[j, i + REACH - 1]
            for step in range(NEAR):
                leaving += near[step] * landing[i + step]
                taken[step] += here * landing[i + step]
            futures[i] = min(leaving, most)
    for step in range(NEAR):
        jump_counts[step] += taken[step] * near[step]
    return chances


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _direction(links: Floats, own: Side, words: Ids, other: Side, others: Ids, counts: NDArray[np.float64]) -> Floats:
    """Return the chances of the links of `words`, given the (words, others) `links` of their classes so far."""
    emissions = np.empty(links.shape, np.float32)
    scale, unlinked = other.scale[others], own.unlinked[words]
    for j in range(len(words)):
        prior = own.prior[words[j]]
        for i in range(len(others)):
            emissions[j, i] = (links[j, i] + prior) * scale[i]
    if own.jumps[REACH]:
        return link_chances(emissions, unlinked, own.jumps, counts)
    # With no near jumps this is IBM model 1, in which the words are independent.
    for j in range(len(words)):
        share = np.float32(1) / (emissions[j].sum() + unlinked[j] * len(others) / own.jumps[NEAR])
        for i in range(len(others)):
            emissions[j, i] *= share
    return emissions


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def expect_links(
    source: Side, target: Side, table: Ints, first: int, last: int, least: float, seed: np.uint64
) -> tuple[Ints, NDArray[np.float64]]:
    """Return the links of sentences `first` to `last` as slots, and each side's (2, NEAR + 1) expected jumps.

    A link weighs the product of its two chances, or its root under model 1, whose chances are spread thin. One under
    `least` is drawn to weigh either that or nothing, which keeps its expectation and bounds the size of the table.
    """
    cells = 0
    for at in range(first, last):
        cells += (source.spans[at, 1] - source.spans[at, 0]) * (target.spans[at, 1] - target.spans[at, 0])
    found, count = np.empty((cells, 2), np.int64), 0
    jump_counts = np.zeros((2, NEAR + 1))
    for at in range(first, last):
        left = source.tokens[source.spans[at, 0] : source.spans[at, 1]]
        right = target.tokens[target.spans[at, 0] : target.spans[at, 1]]
        links = np.empty((len(left), len(right)), np.float32)
        for j in range(len(left)):
            for i in range(len(right)):
                links[j, i] = table[_slot(table, (np.int64(left[j]) << 32 | right[i]) + 1), 1] / ONE_LINK
        forward = _direction(links, source, left, target, right, jump_counts[0])
        reverse = _direction(np.ascontiguousarray(links.T), target, right, source, left, jump_counts[1])
        # Systematic sampling: one draw serves the whole sentence.
        owed = least * (_random_bits(seed, at) >> np.uint64(11)) / 2.0**53
        for j in range(len(left)):
            for i in range(len(right)):
                weight = np.float64(forward[j, i] * reverse[i, j])
                if not source.jumps[REACH]:
                    weight = np.sqrt(weight)
                if weight < least:
                    owed += weight
                    if owed < least:
                        continue
                    owed -= least
                    weight = np.float64(least)
                found[count, 0] = (np.int64(left[j]) << 32 | right[i]) + 1
                found[count, 1] = weight * ONE_LINK
                count += 1
    return found[:count].copy(), jump_counts
