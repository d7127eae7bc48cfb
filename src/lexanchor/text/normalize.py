"""From a token as it was written to its vocabulary entry."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from lexanchor.core.errors import import_extra
from lexanchor.core.text_settings import TextSettings

# Soft hyphen, direction marks, word joiner and byte-order mark: they steer layout and are no part of a spelling.
INVISIBLE = "\u00ad\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_FIRST_CHINESE_CHARACTER = "\u2e80"


def word_normalizer(text: TextSettings) -> Callable[[str], str]:
    """Return what a corpus token goes through: NFC, case, Chinese script, then the lemmatiser."""
    spell = spelling_normalizer(text)
    if text.lemmatizer is None:
        return spell
    from lexanchor.text.lemmatizers import load_lemmatizer  # Kept off the path of a plain look-up.

    lemmatize = load_lemmatizer(text)
    return lambda word: lemmatize(spell(word))


def spelling_normalizer(text: TextSettings) -> Callable[[str], str]:
    """Return the steps of `word_normalizer` before the lemmatiser."""
    lower = text.case == "lower"
    unify = None if text.chinese == "keep" else script_converter(text.chinese)

    def spell(word: str) -> str:
        if lower:
            word = word.lower()
        if word.isascii():
            return word
        word = composed(word)
        return unify(word) if unify and word and max(word) >= _FIRST_CHINESE_CHARACTER else word

    return spell


def composed(text: str) -> str:
    """Return the text in NFC, without its invisible characters."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


@cache
def script_converter(script: str) -> Callable[[str], str]:
    """Return a function that writes Chinese in "simplified" or "traditional" characters."""
    opencc = import_extra("opencc", "chinese", "Chinese text")
    simplify = opencc.OpenCC("t2s").convert
    if script == "simplified":
        return simplify
    complicate = opencc.OpenCC("s2t").convert
    # Going through simplified characters sends both spellings of a word to the same traditional one.
    return lambda word: complicate(simplify(word))
