"""Example sentences for words, gathered while a corpus streams past."""

from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from lexanchor.core.types import Ints
from lexanchor.text.forms import SEPARATORS, Tokens, with_room
from lexanchor.text.segmenters import CUT
from lexanchor.text.sentences import SURE_STOPS
from lexanchor.text.words import FIRST_WORD

_PER_WORD = 2
_SHORTEST, _LONGEST = 30, 200
_WINDOW_REACH = 70
# Memory is bounded twice over: a word must keep up one occurrence in so many tokens, and there is a cap on them all.
_RAREST = 2_000_000
_MOST_EXAMPLES = 400_000
_GAP = regex.compile(f"[{SEPARATORS}]+")
_NEWLINE, _SURE_STOP, _STOP, _CLOSER, _SPACE, _UPPER, _LOWER = range(1, 8)


class Examples:
    """Keeps up to two short sentences for each word or, until there is one, a window round it."""

    def __init__(self, min_count: int) -> None:
        # Most words never come a third time, and those that do will have further chances.
        self._least_count = min(min_count, 3)
        self._tokens_seen = self._stored = 0
        self._sentences: dict[int, tuple[str, ...]] = {}
        self._windows: dict[int, str] = {}
        # By word id: 0 has nothing, 1 a window, 2 one sentence, 3 enough.
        self._state = np.full(FIRST_WORD, _PER_WORD + 1, np.uint8)

    def collect(self, tokens: Tokens, ids: NDArray[np.int32], counts: Ints) -> None:
        """Take what is wanted from a block, whose words are already in `counts`."""
        self._tokens_seen += len(ids)
        if self._stored >= _MOST_EXAMPLES:
            return
        self._state = with_room(self._state, len(counts))
        wanted = np.flatnonzero(self._state.take(ids) <= _PER_WORD)
        wanted = wanted[counts[ids[wanted]] >= max(self._least_count, self._tokens_seen // _RAREST)]
        if not len(wanted):
            return
        firsts, lasts, well_formed = _sentence_spans(tokens)
        sentences = np.searchsorted(lasts, wanted)
        good = well_formed[sentences]
        self._keep_sentences(tokens, ids[wanted[good]], firsts[sentences[good]], lasts[sentences[good]])
        words, chosen = np.unique(ids[wanted], return_index=True)
        chosen = chosen[self._state[words] == 0]
        self._keep_windows(tokens, ids, wanted[chosen], firsts[sentences[chosen]], lasts[sentences[chosen]])

    def of(self, word: int) -> tuple[str, ...]:
        """Return the examples of a word id."""
        found = self._sentences.get(word) or ((self._windows[word],) if word in self._windows else ())
        return tuple(map(_as_written, found))

    def _keep_sentences(self, tokens: Tokens, words: NDArray[np.int32], firsts: Ints, lasts: Ints) -> None:
        # Sorted by word, each sentence once; then the first few of each word.
        _, chosen = np.unique(words.astype(np.int64) << 32 | firsts, return_index=True)
        chosen = chosen[np.arange(len(chosen)) - np.searchsorted(words[chosen], words[chosen]) < _PER_WORD]
        spans = words[chosen], tokens.starts[firsts[chosen]], tokens.ends[lasts[chosen]]
        for word, start, end in zip(*(column.tolist() for column in spans), strict=True):
            found, sentence = self._sentences.get(word, ()), tokens.text[start:end]
            if len(found) < _PER_WORD and sentence not in found:
                self._sentences[word] = (*found, sentence)
                self._state[word] = len(found) + 2
                self._stored += self._windows.pop(word, None) is None

    def _keep_windows(self, tokens: Tokens, ids: NDArray[np.int32], places: Ints, firsts: Ints, lasts: Ints) -> None:
        left = np.maximum(firsts, np.searchsorted(tokens.starts, tokens.starts[places] - _WINDOW_REACH))
        right = np.minimum(lasts, np.searchsorted(tokens.ends, tokens.ends[places] + _WINDOW_REACH, "right") - 1)
        spans = ids[places], tokens.starts[left], tokens.ends[right], left > firsts, right < lasts
        for word, start, end, cut_left, cut_right in zip(*(column.tolist() for column in spans), strict=True):
            if end - start < _LONGEST:
                self._windows[word] = "…" * cut_left + tokens.text[start:end] + "…" * cut_right
                self._state[word] = 1
                self._stored += 1


def _as_written(example: str) -> str:
    return example if example.isprintable() else _GAP.sub(" ", example.replace(CUT, "")).strip()


def _sentence_spans(tokens: Tokens) -> tuple[Ints, Ints, NDArray[np.bool_]]:
    """Return the first and last token of each sentence, and whether it makes a good example.

    This guesses from a few characters round each stop, for all stops at once. A real splitter would take longer than
    the rest of the encoding, and a missed end costs only an example.
    """
    starts, ends = tokens.starts, tokens.ends

    def kind_at(places: NDArray[np.integer]) -> NDArray[np.uint8]:
        return _kinds().take(tokens.codes.take(places, mode="clip"), mode="clip")

    final = kind_at(ends - 1)
    marks = np.flatnonzero(final - np.uint8(1) < _STOP)
    kind, stop = final[marks], ends[marks] - 1
    closed = (kind != _NEWLINE) & (final.take(marks + 1, mode="clip") == _CLOSER)
    closed &= (kind == _SURE_STOP) | (starts.take(marks + 1, mode="clip") == stop + 1)
    lasts = np.minimum(marks + closed, len(ends) - 1)
    following = kind_at(starts.take(lasts + 1, mode="clip"))
    abbreviated = (kind_at(stop - 1) == _UPPER) | (kind_at(stop - 2) == _UPPER) | (kind_at(stop - 3) == _UPPER)
    fresh_start = (kind_at(ends[lasts]) == _SPACE) & (following != _LOWER) & ~abbreviated
    real = (kind != _STOP) | (following == _NEWLINE) | fresh_start
    # A newline, or the end of the block, closes whatever came before it and is a sentence of its own.
    breaks = marks[kind == _NEWLINE]
    stopped = lasts[real & (kind != _NEWLINE)]
    lasts = np.unique(np.concatenate([stopped, breaks, breaks[breaks > 0] - 1, [len(ends) - 1]]))
    firsts = np.concatenate([[0], lasts[:-1] + 1])
    length = ends[lasts] - starts[firsts]
    capitalised = kind_at(starts[firsts]) != _LOWER
    return firsts, lasts, np.isin(lasts, stopped) & capitalised & (length >= _SHORTEST) & (length <= _LONGEST)


@cache
def _kinds() -> NDArray[np.uint8]:
    """Return the kind of each code point below U+FFFF; those above have none."""
    alphabet = np.arange(1 << 16, dtype="<u4").view("<U1")
    kinds = (_UPPER * np.strings.isupper(alphabet) + _LOWER * np.strings.islower(alphabet)).astype(np.uint8)
    listed = {_NEWLINE: "\n", _SURE_STOP: SURE_STOPS, _STOP: ".!?", _CLOSER: "\"'”’»)」』）", _SPACE: " "}
    for kind, characters in listed.items():
        kinds[list(map(ord, characters))] = kind
    return kinds
