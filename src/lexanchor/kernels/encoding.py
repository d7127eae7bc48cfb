"""Cutting text into tokens, numbering the distinct ones, and packing ids."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexanchor.core.types import Ints

# Character classes. A MARK extends the token before it. A JOINER is a SYMBOL except between two parts of a word.
SPACE, NEWLINE, SYMBOL, JOINER, WORD, MARK = range(6)
# A character's bonds are bits, and a JOINER joins neighbours with which it shares one. This bit lets it end a word.
MAY_END = 128

# Ids that are not words.
LINE_END, DROPPED = -1, -2

_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@njit(cache=True, nogil=True)
def _joins(
    codes: NDArray[np.uint32], classes: NDArray[np.uint8], bonds: NDArray[np.uint8], start: int, at: int
) -> bool:
    """Say whether the JOINER at `at` belongs to the word that began at `start`."""
    shared = bonds[codes[at - 1]] & bonds[codes[at]]
    if not shared or classes[codes[at - 1]] < WORD:
        return False
    if at + 1 < len(codes) and classes[codes[at + 1]] >= WORD:
        return bool(shared & bonds[codes[at + 1]])
    # If such a sign stands before the word too, the two are quotation marks.
    return bool(bonds[codes[at]] & MAY_END) and not (start > 0 and bonds[codes[start - 1]] & MAY_END)


@njit(cache=True, nogil=True)
def find_tokens(
    codes: NDArray[np.uint32],
    classes: NDArray[np.uint8],
    bonds: NDArray[np.uint8],
    starts: NDArray[np.int32],
    ends: NDArray[np.int32],
    hashes: Ints,
) -> int:
    """Write the span and a 64-bit hash of each token, a newline being one, and return how many there are."""
    size, found, at = len(codes), 0, 0
    while at < size:
        first = classes[codes[at]]
        if first == SPACE:
            at += 1
            continue
        starts[found] = at
        least = WORD if first >= WORD else MARK if first != NEWLINE else MARK + 1
        mixed = _GOLDEN_RATIO
        while True:
            mixed = (mixed ^ np.uint64(codes[np.uint64(at)])) * _GOLDEN_RATIO
            mixed ^= mixed >> _HALF
            at += 1
            if at == size:
                break
            kind = classes[codes[np.uint64(at)]]
            if kind < least and not (
                kind == JOINER and least == WORD and _joins(codes, classes, bonds, starts[found], at)
            ):
                break
        ends[found] = at
        hashes[found] = mixed
        found += 1
    return found


@njit(cache=True, nogil=True)
def number_hashes(hashes: Ints, slots: Ints, known: int, ids: NDArray[np.int32], firsts: Ints) -> int:
    """Write each hash's id, numbering new ones from `known`. Write where those first stand, and return how many.

    `slots` is an open table, (a power of two, 2), of a hash and its id + 1, with room for every hash to be new.
    """
    mask, new = len(slots) - 1, 0
    for at in range(len(hashes)):
        slot = hashes[at] & mask
        while slots[slot, 1] and slots[slot, 0] != hashes[at]:
            slot = (slot + 1) & mask
        if not slots[slot, 1]:
            firsts[new] = at
            new += 1
            slots[slot, 0] = hashes[at]
            slots[slot, 1] = known + new
        ids[at] = slots[slot, 1] - 1
    return new


@njit(cache=True, nogil=True)
def pack_pieces(
    ids: NDArray[np.int32], renumbering: NDArray[np.int32], piece_ends: Ints, open_tokens: int, limit: int
) -> tuple[int, int, int]:
    """Renumber `ids` in place, leaving only words, and end a piece at each line end and every `limit` words.

    `open_tokens` words of the current piece came before this block. Returns the numbers of words kept, of
    `piece_ends` written (as positions among the kept words), and of words in the piece that is still open.
    """
    kept, pieces = 0, 0
    for at in range(len(ids)):
        word = renumbering[ids[at]]
        if word >= 0:
            ids[kept] = word
            kept += 1
            open_tokens += 1
        if open_tokens == limit or (word == LINE_END and open_tokens):
            piece_ends[pieces] = kept
            pieces += 1
            open_tokens = 0
    return kept, pieces, open_tokens


@njit(cache=True, nogil=True)
def sketch_windows(ids: NDArray[np.int32], least: NDArray[np.float64]) -> None:
    """Hash each run of eight ids to one of 4,096 cells and a number below 1, and keep each cell's `least` number."""
    window = np.uint64(0)
    for word in ids:
        # Each shift drops a byte, so an id has no effect eight places on.
        window = (window << np.uint64(8)) + ((np.uint64(word + 1) * _GOLDEN_RATIO) >> np.uint64(24))
        mixed = (window ^ (window >> _HALF)) * _GOLDEN_RATIO
        mixed = (mixed ^ (mixed >> _HALF)) * _GOLDEN_RATIO
        cell, number = mixed >> np.uint64(52), np.int64(mixed & np.uint64(2**52 - 1)) * 2.0**-52
        if number < least[cell]:
            least[cell] = number
