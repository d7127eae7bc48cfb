"""The Moses tokeniser's rules, on a whole block at once. The letters and abbreviations are those of sacremoses."""

import sys

import numpy as np
import regex
from numpy.typing import NDArray
from sacremoses import MosesTokenizer

from lexanchor.text.normalize import SEPARATORS

# A character's properties are bits.
_SPACE, _ALPHA, _NUMBER, _LOWER, _ALONE = 1, 2, 4, 8, 16
_Flags = NDArray[np.bool_]


class Moses:
    """Marks where tokens end."""

    def __init__(self, language: str, mark: str) -> None:
        rules = MosesTokenizer(language)
        self._language, self._mark = language, ord(mark)
        self._before_numbers = frozenset(rules.NUMERIC_ONLY_PREFIXES)
        self._abbreviations = frozenset(rules.NONBREAKING_PREFIXES) - self._before_numbers
        self._letters = frozenset(rules.IsAlpha)
        self._properties = np.full(sys.maxunicode + 1, _ALONE, np.uint8)
        self._properties[_codes(rules.IsAlnum + ".'`,-")] = 0
        for bit, characters in ((_ALPHA, rules.IsAlpha), (_NUMBER, rules.IsN), (_LOWER, rules.IsLower)):
            self._properties[_codes(characters)] |= bit
        basic_plane = _text(np.arange(1 << 16, dtype="<u4"))
        self._properties[_codes("".join(regex.findall(f"[{SEPARATORS}]", basic_plane)))] = _SPACE

    def cut(self, block: str) -> str:
        """Return the block with the mark between tokens that have no space between them."""
        codes = self._single_spaced(_codes(f"\n{block}\n"))
        properties = self._properties[codes]
        # cuts[i] stands between characters i - 1 and i.
        cuts = np.zeros(len(codes) + 1, np.bool_)
        _isolate(cuts, np.flatnonzero(properties & _ALONE))
        dots, commas, apostrophes = (np.flatnonzero(codes == ord(sign)) for sign in ".,'")
        dot_before, dot_after = codes[dots - 1] == ord("."), codes[dots + 1] == ord(".")
        cuts[dots[dot_after & ~dot_before]] = cuts[dots[dot_before & ~dot_after] + 1] = True
        in_number = (properties[commas - 1] & properties[commas + 1] & _NUMBER).astype(np.bool_)
        _isolate(cuts, commas[~in_number])
        self._cut_apostrophes(cuts, codes, properties, apostrophes)
        is_space = properties == _SPACE
        self._cut_full_stops(cuts, codes, properties, is_space, dots[~dot_before & ~dot_after])
        places = np.flatnonzero(cuts[1:-1] & ~is_space[:-1] & ~is_space[1:]) + 1
        return _text(np.insert(codes, places, self._mark)[1:-1])

    def _single_spaced(self, codes: NDArray[np.uint32]) -> NDArray[np.uint32]:
        """Leave one plain space between words, and none at either end of a line, where Moses has other rules."""
        is_line_end = codes == ord("\n")
        is_gap = (self._properties[codes] == _SPACE) & ~is_line_end
        kept = ~(is_gap & np.roll(is_gap | is_line_end, 1))
        codes, is_gap = np.where(is_gap, np.uint32(ord(" ")), codes)[kept], is_gap[kept]
        # The block may end within a line, after a space.
        return codes[~(is_gap & np.roll(codes == ord("\n"), -1)) | (np.arange(len(codes)) == len(codes) - 2)]

    def _cut_apostrophes(
        self, cuts: _Flags, codes: NDArray[np.uint32], properties: NDArray[np.uint8], places: NDArray[np.intp]
    ) -> None:
        if self._language not in ("en", "fr", "it"):
            _isolate(cuts, places)
            return
        # The rules need a character on each side. At the end of a line, one after a full stop has a rule of its own.
        after_stop = (codes[places + 1] == ord("\n")) & (codes[places - 1] == ord("."))
        cuts[places[after_stop]] = True
        places = places[(codes[places - 1] != ord("\n")) & (codes[places + 1] != ord("\n"))]
        before, after = properties[places - 1], properties[places + 1]
        within_word = (before & after & _ALPHA).astype(np.bool_)
        if self._language == "en":  # do n't is don 't, and the 1990 's; but 5'x stays whole.
            after_number = ((before & _NUMBER) > 0) & ((after & _ALPHA) > 0)
            cuts[places[within_word | (after_number & (codes[places + 1] == ord("s")))]] = True
            within_word |= after_number
        else:  # l' eau
            cuts[places[within_word] + 1] = True
        _isolate(cuts, places[~within_word])

    def _cut_full_stops(
        self,
        cuts: _Flags,
        codes: NDArray[np.uint32],
        properties: NDArray[np.uint8],
        is_space: _Flags,
        dots: NDArray[np.intp],
    ) -> None:
        """Cut the stop off the end of a token, unless that is an abbreviation or the next word is in lower case."""
        dots = dots[cuts[dots + 1] | is_space[dots + 1]]
        following = dots + 1 + (codes[dots + 1] == ord(" "))
        is_open = (properties[following] & _LOWER) == 0
        dots, following = dots[is_open], following[is_open]
        all_starts = np.flatnonzero(cuts[1:-1] | is_space[:-1]) + 1
        starts = all_starts[np.searchsorted(all_starts, dots, "right") - 1]
        text = _text(codes)
        for start, dot, after in zip(starts.tolist(), dots.tolist(), following.tolist(), strict=True):
            word = text[start:dot]
            if not (
                word in self._abbreviations
                or ("." in word and not self._letters.isdisjoint(word))
                or (word in self._before_numbers and "0" <= text[after] <= "9")
            ):
                cuts[dot] = True


def _isolate(cuts: _Flags, places: NDArray[np.intp]) -> None:
    cuts[places] = cuts[places + 1] = True


def _codes(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _text(codes: NDArray[np.uint32]) -> str:
    return codes.tobytes().decode("utf-32-le", "surrogatepass")
