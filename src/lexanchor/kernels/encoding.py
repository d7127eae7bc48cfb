"""Cutting text into tokens, numbering the distinct ones, and packing ids."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexanchor.core.types import Ints

# Character classes. A MARK extends the token before it. A JOINER is a SYMBOL except between two parts of a word.
SPACE, NEWLINE, SYMBOL, JOINER, WORD, MARK = range(6)

# Ids that are not words.
LINE_END, DROPPED = -1, -2

_FNV_PRIME = np.uint64(0x100000001B3)
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)
_LOW_HALF = 0xFFFFFFFF


@njit(cache=True, nogil=True)
def find_tokens(
    codes: NDArray[np.uint32], classes: NDArray[np.uint8], starts: NDArray[np.int32], ends: NDArray[np.int32]
) -> int:
    """Write the span of each token, a newline being one, and return how many there are."""
    size, found, at = len(codes), 0, 0
    while at < size:
        kind = classes[codes[at]]
        at += 1
        if kind == SPACE:
            continue
        starts[found] = at - 1
        if kind >= WORD:
            while at < size:
                kind = classes[codes[at]]
                if kind < WORD and not (kind == JOINER and at + 1 < size and classes[codes[at + 1]] >= WORD):
                    break
                at += 1
        elif kind != NEWLINE:
            while at < size and classes[codes[at]] == MARK:
                at += 1
        ends[found] = at
        found += 1
    return found


@njit(cache=True, nogil=True)
def intern_tokens(
    codes: NDArray[np.uint32],
    starts: NDArray[np.int32],
    ends: NDArray[np.int32],
    slots: Ints,
    pool: NDArray[np.uint32],
    bounds: Ints,
    known: int,
    ids: NDArray[np.int32],
) -> int:
    """Write each token's form id, numbering new forms from `known`, and return how many forms there now are.

    `slots` is an open hash table, a power of two long, of (hash << 32 | id + 1). Form i and a space after it are
    pool[bounds[i]:bounds[i + 1]]. The caller leaves room in all three for every token to be new.
    """
    mask = len(slots) - 1
    # Hashing first leaves the look-ups independent of one another, so their cache misses overlap.
    for token in range(len(starts)):
        mixed = np.uint64(1)
        for at in range(np.uint32(starts[token]), np.uint32(ends[token])):
            mixed = (mixed ^ np.uint64(codes[at])) * _FNV_PRIME
        ids[token] = (mixed * _GOLDEN_RATIO) >> np.uint64(33)
    for token in range(len(starts)):
        start, length, tag = starts[token], ends[token] - starts[token], np.int64(ids[token])
        slot = tag & mask
        while slots[slot]:
            form = (slots[slot] & _LOW_HALF) - 1
            if slots[slot] >> 32 == tag and bounds[form + 1] - bounds[form] == length + 1:
                difference = 0
                for step in range(length):
                    difference |= pool[np.uint64(bounds[form] + step)] ^ codes[np.uint64(start + step)]
                if difference == 0:
                    break
            slot = (slot + 1) & mask
        else:
            form = known
            known += 1
            slots[slot] = tag << 32 | known
            for step in range(length):
                pool[bounds[form] + step] = codes[start + step]
            pool[bounds[form] + length] = 32
            bounds[known] = bounds[form] + length + 1
        ids[token] = form
    return known


@njit(cache=True, nogil=True)
def rehash(old: Ints, new: Ints) -> None:
    """Move the entries of one `intern_tokens` table into a larger, empty one."""
    mask = len(new) - 1
    for entry in old:
        if entry:
            slot = (entry >> 32) & mask
            while new[slot]:
                slot = (slot + 1) & mask
            new[slot] = entry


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
