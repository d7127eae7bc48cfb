"""Finding listed word sequences in a text, and drawing one of the ways to cut the text into them."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexanchor.core.types import Ints
from lexanchor.kernels.sampling import Ids

ABSENT = -1


@njit(cache=True, nogil=True)
def extend(nodes: Ids, following: Ids, starts: Ints, words: Ids, first_child: int) -> Ids:
    """Return the child of each node by the word that follows it, or ABSENT.

    Node n's children are `first_child` + starts[n] up to starts[n + 1]. `words` holds their words, in rising order.
    """
    children = np.full(len(nodes), ABSENT, np.int32)
    for at in range(len(nodes)):
        node, word = nodes[at], following[at]
        if node != ABSENT and word != ABSENT and starts[node] < starts[node + 1]:
            low, size = starts[node], starts[node + 1] - starts[node]
            while size > 1:
                half = size // 2
                low += half * (words[low + half] <= word)
                size -= half
            if words[low] == word:
                children[at] = first_child + low
    return children


@njit(cache=True, nogil=True)
def draw_units(units: Ids, odds: NDArray[np.float64], chances: NDArray[np.float32]) -> NDArray[np.int8]:
    """Cut a text into units, each way with a chance in proportion to the product of its units' `odds`.

    units[k, p] is the unit of k + 1 words that starts at position p, or ABSENT. `chances` are uniform numbers, one for
    each position. Returns each position's k, or ABSENT where a unit goes on.
    """
    longest, size = units.shape
    choices = np.zeros(size, np.int8)
    # The total odds of the text from a position on, as a multiple of those from the next position on.
    growth = np.ones(size)
    for at in range(size - 1, -1, -1):
        total, rest = 1.0, 1.0
        chance = np.float64(chances[at])
        for k in range(1, min(longest, size - at)):
            rest /= growth[at + k]
            if units[k, at] != ABSENT:
                weight = odds[units[k, at]] * rest
                total += weight
                # Keep the newcomer or the earlier choice, and stretch what is left of the chance for the next one.
                share = weight / total
                if chance < share:
                    choices[at], chance = k, chance / share
                else:
                    chance = (chance - share) / (1 - share)
        growth[at] = total
    at = 0
    while at < size:
        choices[at + 1 : at + 1 + choices[at]] = ABSENT
        at += 1 + choices[at]
    return choices
