"""What the tokeniser takes each character for."""

import sys
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from lexanchor.core.orthography import Orthography
from lexanchor.kernels import encoding as kernel
from lexanchor.text.normalize import INVISIBLE, SEPARATORS, typeset_word_chars

# The bonds: `word_chars` join anything, an orthography's signs join letters, and some join one script's letters.
_ANYTHING, _LETTERS, _CYRILLIC, _HEBREW = 1, 2, 4, 8
_RULE_BONDS = {"Cyrillic apostrophe": ("'’‘`", _CYRILLIC), "Hebrew geresh": ("'’\"”", _HEBREW)}
_BONDED = {
    # In East Asia, a middle dot stands between the items of a list.
    _LETTERS: r"(?V1)[[\p{L}\p{M}]--[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}ー]]+",
    _CYRILLIC: r"[\p{Cyrillic}\u0300\u0301ïÏ]+",  # Ukrainian's ї, which follows an apostrophe, is often typed in Latin
    _HEBREW: r"\p{Hebrew}+",
}
# Later planes hold no letters but Chinese characters.
_ALPHABETS_END = 0x20000


class Characters(NamedTuple):
    """The class and the bonds of every code point, as `kernels.encoding` defines them."""

    classes: NDArray[np.uint8]
    bonds: NDArray[np.uint8]


@lru_cache(maxsize=16)
def characters(word_chars: str, spaces_only: bool, orthography: Orthography) -> Characters:
    """Return the tokeniser's tables. With `spaces_only`, whatever does not separate words is part of one."""
    classes, bonds = (table.copy() for table in _unicode_tables())
    if spaces_only:
        classes[classes > kernel.NEWLINE] = kernel.WORD
    else:
        classes[code_points(orthography.letters)] = kernel.WORD
        bonds[code_points(orthography.letters)] |= _ANYTHING | _LETTERS
        for joiners, bond in (
            (word_chars + "".join(typeset_word_chars(word_chars)), _ANYTHING),
            (orthography.inside, _LETTERS),
            (orthography.final, _LETTERS | kernel.MAY_END),
            *(_RULE_BONDS[name] for name in orthography.rules if name in _RULE_BONDS),
        ):
            codes = code_points(joiners)
            codes = codes[np.isin(classes[codes], (kernel.SYMBOL, kernel.JOINER))]
            classes[codes] = kernel.JOINER
            bonds[codes] |= bond
    classes[code_points(orthography.spaces)] = kernel.SPACE
    return Characters(classes, bonds)


@cache
def _unicode_tables() -> Characters:
    alphabet = np.arange(sys.maxunicode + 1, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
    classes = np.full(len(alphabet), kernel.SYMBOL, np.uint8)
    for kind, pattern in {
        kernel.WORD: r"[\p{L}\p{N}\p{Pc}]+",
        kernel.MARK: rf"[\p{{M}}\u200c\u200d{INVISIBLE}]+",
        kernel.SPACE: f"[{SEPARATORS}]+",
    }.items():
        for run in regex.finditer(pattern, alphabet):
            classes[run.start() : run.end()] = kind
    classes[ord("\n")] = kernel.NEWLINE
    bonds = np.full(len(alphabet), _ANYTHING, np.uint8)
    for bond, pattern in _BONDED.items():
        for run in regex.finditer(pattern, alphabet, endpos=_ALPHABETS_END):
            bonds[run.start() : run.end()] |= bond
    bonds[classes < kernel.WORD] = 0
    return Characters(classes, bonds)


def code_points(text: str) -> NDArray[np.uint32]:
    """Return the characters as numbers."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
