"""Example sentences for words, gathered while a corpus streams past."""

import sys
from collections.abc import Sequence
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from lexanchor.core.types import Ints
from lexanchor.kernels import examples as kernel
from lexanchor.text.characters import code_points
from lexanchor.text.forms import Tokens, with_room
from lexanchor.text.normalize import SEPARATORS
from lexanchor.text.segmenters import CUT
from lexanchor.text.sentences import SURE_STOPS
from lexanchor.text.words import FIRST_WORD

# Memory is bounded twice over: a word must keep up one occurrence in so many tokens, and only so many words are served.
_RAREST = 1_500_000
_MOST_WORDS = 200_000
_GAP = regex.compile(f"[{SEPARATORS}]+")


class Examples:
    """Keeps up to two short sentences for each word or, until there is one, a window round it."""

    def __init__(self, min_count: int) -> None:
        # Most words never come a third time, and those that do will have further chances.
        self._least_count = min(min_count, 3)
        self._tokens_seen = 0
        self._states = np.full(FIRST_WORD, kernel.SATISFIED, np.int16)
        self._firsts: dict[int, str] = {}
        self._seconds: dict[int, str] = {}

    def collect(self, tokens: Tokens, ids: NDArray[np.int32], counts: Ints) -> None:
        """Take what is wanted from a block, whose words are already in `counts`."""
        self._tokens_seen += len(ids)
        if len(self._firsts) >= _MOST_WORDS:
            return
        self._states = with_room(self._states, len(counts))
        least = max(self._least_count, self._tokens_seen // _RAREST)
        sentences, picks = np.empty((len(ids), 3), np.int32), np.empty((len(ids), 6), np.int32)
        sentences = sentences[: kernel.find_sentences(tokens.codes, tokens.starts, tokens.ends, _kinds(), sentences)]
        found = kernel.pick_examples(tokens.starts, tokens.ends, ids, sentences, counts, least, self._states, picks)
        span, example = (0, 0), ""
        for word, second, start, end, cut_before, cut_after in zip(*picks[:found].T.tolist(), strict=True):
            if span != (start, end):  # The words of one sentence share one string.
                span = start, end
                example = "…" * cut_before + _as_written(tokens.text[start:end]) + "…" * cut_after
            (self._seconds if second else self._firsts)[word] = example

    def of(self, ids: Sequence[int], words: Sequence[str]) -> dict[str, tuple[str, ...]]:
        """Return the examples of those of the `ids` that have any, by word."""
        firsts, seconds = self._firsts, self._seconds
        return {words[i]: (firsts[i], seconds[i]) if i in seconds else (firsts[i],) for i in ids if i in firsts}


def _as_written(example: str) -> str:
    return example if example.isprintable() else _GAP.sub(" ", example.replace(CUT, ""))


@cache
def _kinds() -> NDArray[np.uint8]:
    """Return the kind of every code point. Case is noted only in the basic plane."""
    kinds = np.full(sys.maxunicode + 1, kernel.OTHER, np.uint8)
    basic_plane = np.arange(1 << 16, dtype="<u4").view("<U1")
    kinds[np.flatnonzero(np.strings.isupper(basic_plane))] = kernel.UPPER
    kinds[np.flatnonzero(np.strings.islower(basic_plane))] = kernel.LOWER
    kinds[code_points("\"'”’»)」』）")] = kernel.CLOSER
    kinds[code_points(".!?")] = kernel.STOP
    kinds[code_points(SURE_STOPS)] = kernel.SURE_STOP
    kinds[ord("\n")] = kernel.NEWLINE
    return kinds
