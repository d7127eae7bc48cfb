"""Cutting text into tokens and numbering their distinct written forms."""

import sys
from dataclasses import dataclass
from functools import cache
from typing import TypeVar

import numpy as np
import regex
from numpy.typing import NDArray

from lexanchor.kernels import encoding as kernel
from lexanchor.text.normalize import INVISIBLE

_Scalar = TypeVar("_Scalar", bound=np.generic)
# Control characters and the zero-width space, which marks word ends in Thai and Khmer, separate as whitespace does.
SEPARATORS = r"\s\p{Cc}\u200b"


@dataclass(frozen=True)
class Tokens:
    """Token i of `text` is text[starts[i]:ends[i]], and has the form id `forms[i]`. Form 0 is the newline."""

    text: str
    codes: NDArray[np.uint32]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    forms: NDArray[np.int32]


@cache
def character_classes(word_chars: str, spaces_only: bool) -> NDArray[np.uint8]:
    """Return the tokeniser's class of every code point."""
    alphabet = np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    classes = np.full(len(alphabet), kernel.WORD if spaces_only else kernel.SYMBOL, np.uint8)
    patterns = {}
    if not spaces_only:
        classes[code_points(word_chars)] = kernel.JOINER
        patterns[kernel.WORD] = r"[\p{L}\p{N}\p{Pc}]+"
        patterns[kernel.MARK] = rf"[\p{{M}}\u200c\u200d{INVISIBLE}]+"
    patterns[kernel.SPACE] = f"[{SEPARATORS}]+"
    for kind, pattern in patterns.items():
        for run in regex.finditer(pattern, alphabet):
            classes[run.start() : run.end()] = kind
    classes[ord("\n")] = kernel.NEWLINE
    return classes


def code_points(text: str) -> NDArray[np.uint32]:
    """Return the characters as numbers. Half a surrogate pair, which JSON can hold, becomes a question mark."""
    return np.frombuffer(text.encode("utf-32-le", "replace"), "<u4")


def with_room(array: NDArray[_Scalar], size: int) -> NDArray[_Scalar]:
    """Return `array`, or if it is shorter than `size` a longer copy padded with zeros."""
    if len(array) >= size:
        return array
    longer = np.zeros(2 * size, array.dtype)
    longer[: len(array)] = array
    return longer


class FormTable:
    """Numbers forms in order of first appearance, so that Python meets each only once."""

    def __init__(self, classes: NDArray[np.uint8]) -> None:
        self._classes = classes
        self._slots = np.zeros(2, np.int64)
        self._pool = np.zeros(0, np.uint32)
        self._bounds = np.zeros(1, np.int64)
        self._known = 0
        self.scan("\n")

    def scan(self, text: str) -> tuple[Tokens, list[str]]:
        """Return the tokens of `text`, and the forms that no earlier text held."""
        codes = code_points(text)
        starts, ends = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
        found = kernel.find_tokens(codes, self._classes, starts, ends)
        starts, ends, forms = starts[:found], ends[:found], np.empty(found, np.int32)
        self._reserve(found, len(codes))
        used = self._bounds[self._known]
        self._known = kernel.intern_tokens(
            codes, starts, ends, self._slots, self._pool, self._bounds, self._known, forms
        )
        new = self._pool[used : self._bounds[self._known]].tobytes().decode("utf-32-le").split(" ")[:-1]
        return Tokens(text, codes, starts, ends, forms), new

    def _reserve(self, tokens: int, characters: int) -> None:
        most = self._known + tokens
        self._pool = with_room(self._pool, self._bounds[self._known] + characters + tokens)
        self._bounds = with_room(self._bounds, most + 1)
        if len(self._slots) < 1.5 * most:
            slots = np.zeros(1 << (2 * most).bit_length(), np.int64)
            kernel.rehash(self._slots, slots)
            self._slots = slots
