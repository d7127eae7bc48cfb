"""Choosing example sentences from a block of tokens."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from lexanchor.core.types import Ints

# Kinds of character. A SURE_STOP ends a sentence whatever follows it.
OTHER, UPPER, LOWER, CLOSER, STOP, SURE_STOP, NEWLINE = range(7)
# A word's state is one of these, or the length of its only sentence so far.
SATISFIED, WANTING, HAS_WINDOW = range(-1, 2)
SHORTEST, LONGEST = 30, 200
_WINDOW_REACH = 70
_SHORT_WORD = 4
_SPACE = ord(" ")


@njit(cache=True, nogil=True)
def find_sentences(
    codes: NDArray[np.uint32],
    starts: NDArray[np.int32],
    ends: NDArray[np.int32],
    kinds: NDArray[np.uint8],
    sentences: NDArray[np.int32],
) -> int:
    """Write rows of (first token, token after the last, whether it is well formed), and return how many.

    This guesses from the characters round each stop. A real splitter would take longer than the rest of the
    encoding, and a missed end costs only an example.
    """
    size, found, first = len(starts), 0, 0
    for at in range(size):
        kind = kinds[codes[ends[at] - 1]]
        if at < first or (kind < STOP and at < size - 1):
            continue
        after = at if kind == NEWLINE else at + 1
        if at < after < size and codes[starts[after] - 1] != _SPACE and kinds[codes[starts[after]]] == CLOSER:
            after += 1
        following = kinds[codes[starts[after]]] if after < size else NEWLINE
        stopped = STOP <= kind <= SURE_STOP
        if kind == STOP and following != NEWLINE:
            word = at - 1 if at and ends[at] - starts[at] == 1 else at
            length = ends[at] - 1 - starts[word]
            abbreviated = length <= 1 or (length <= _SHORT_WORD and kinds[codes[starts[word]]] == UPPER)
            if abbreviated or following == LOWER or codes[starts[after] - 1] != _SPACE:
                continue
        if after > first:
            sentences[found, 0], sentences[found, 1] = first, after
            length = ends[after - 1] - starts[first]
            sentences[found, 2] = stopped and SHORTEST <= length <= LONGEST and kinds[codes[starts[first]]] != LOWER
            found += 1
        first = max(after, at + 1)
    return found


@njit(cache=True, nogil=True)
def pick_examples(
    starts: NDArray[np.int32],
    ends: NDArray[np.int32],
    ids: NDArray[np.int32],
    sentences: NDArray[np.int32],
    counts: Ints,
    least_count: int,
    states: NDArray[np.int16],
    picks: NDArray[np.int32],
) -> int:
    """Write rows of (word, its first or second example, start, end, cut before, cut after), and return how many.

    A word gets two well-formed sentences, which differ in length so that they differ. Until it has one, a window
    round it stands in as the first.
    """
    found = 0
    for sentence in range(len(sentences)):
        first, after, well_formed = sentences[sentence, 0], sentences[sentence, 1], sentences[sentence, 2]
        length = ends[after - 1] - starts[first]
        for at in range(first, after):
            word = ids[at]
            state = states[word]
            if state == SATISFIED or counts[word] < least_count:
                continue
            left, right = first, after - 1
            if well_formed and state != length:
                states[word] = SATISFIED if state > HAS_WINDOW else length
            elif state == WANTING and ends[at] - starts[at] < LONGEST - 2 * _WINDOW_REACH:
                states[word] = HAS_WINDOW
                left = right = at
                while left > first and starts[at] - starts[left - 1] < _WINDOW_REACH:
                    left -= 1
                while right < after - 1 and ends[right + 1] - ends[at] < _WINDOW_REACH:
                    right += 1
            else:
                continue
            picks[found, 0], picks[found, 1] = word, state > HAS_WINDOW
            picks[found, 2], picks[found, 3] = starts[left], ends[right]
            picks[found, 4], picks[found, 5] = left > first, right < after - 1
            found += 1
    return found
