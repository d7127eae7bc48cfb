"""Cutting text into tokens and numbering their distinct written forms."""

from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.types import Ints
from lexanchor.kernels import encoding as kernel
from lexanchor.text.characters import Characters, code_points

_Scalar = TypeVar("_Scalar", bound=np.generic)


@dataclass(frozen=True)
class Tokens:
    """Token i of `text` is text[starts[i]:ends[i]], and has the form id `forms[i]`. Form 0 is the newline."""

    text: str
    codes: NDArray[np.uint32]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    forms: NDArray[np.int32]


def with_room(array: NDArray[_Scalar], size: int) -> NDArray[_Scalar]:
    """Return `array`, or if it is shorter than `size` a longer copy padded with zeros."""
    if len(array) >= size:
        return array
    longer = np.zeros(2 * size, array.dtype)
    longer[: len(array)] = array
    return longer


class FormTable:
    """Numbers forms in order of first appearance, so that Python meets each only once.

    Forms are told apart by a 64-bit hash, as comparing their letters too took three times as long. Among ten million
    forms, the chance that any two are taken for one is three in a million.
    """

    def __init__(self, characters: Characters) -> None:
        self._characters = characters
        self._slots = np.zeros((1, 2), np.int64)
        self._known = 0
        self.scan("\n")

    def scan(self, text: str) -> tuple[Tokens, list[str]]:
        """Return the tokens of `text`, and the forms that no earlier text held."""
        codes = code_points(text)
        starts, ends = np.empty((2, len(codes)), np.int32)
        hashes = np.empty(len(codes), np.int64)
        found = kernel.find_tokens(codes, *self._characters, starts, ends, hashes)
        if len(self._slots) < 1.25 * (self._known + found):
            self._grow(self._known + found)
        forms, firsts = self._number(hashes[:found])
        new = [text[start:end] for start, end in zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)]
        return Tokens(text, codes, starts[:found], ends[:found], forms), new

    def _number(self, hashes: Ints) -> tuple[NDArray[np.int32], Ints]:
        ids, firsts = np.empty(len(hashes), np.int32), np.empty(len(hashes), np.int64)
        new = kernel.number_hashes(hashes, self._slots, self._known, ids, firsts)
        self._known += new
        return ids, firsts[:new]

    def _grow(self, forms: int) -> None:
        taken = self._slots[self._slots[:, 1] > 0]
        hashes = np.empty(self._known, np.int64)
        hashes[taken[:, 1] - 1] = taken[:, 0]
        self._slots, self._known = np.zeros((1 << (2 * forms).bit_length(), 2), np.int64), 0
        self._number(hashes)
