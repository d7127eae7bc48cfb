"""Cutting a compound into two words of its own vocabulary."""

import unicodedata
from collections.abc import Mapping

_LEAST_LETTERS = 3
# As the s of Arbeitsblatt.
_MOST_LINKING_LETTERS = 2


def compound_parts(word: str, ranks: Mapping[str, int]) -> tuple[int, ...]:
    """Return the ranks of the two words that make up `word`, if they are on the whole commoner than it; else none."""
    least = 1 if unicodedata.east_asian_width(word[0]) == "W" else _LEAST_LETTERS
    best = ranks[word] ** 2
    parts: tuple[int, ...] = ()
    for cut in range(least, len(word) - least + 1):
        if (tail := ranks.get(word[cut:])) is not None:
            for end in range(max(least, cut - _MOST_LINKING_LETTERS * (least > 1)), cut + 1):
                # Each letter that is left over makes a chance likeness more likely.
                if (head := ranks.get(word[:end])) is not None and (cost := head * tail * 4 ** (cut - end)) < best:
                    best, parts = cost, (head, tail)
    return parts
