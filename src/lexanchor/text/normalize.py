"""From a token as it was written to its vocabulary entry."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from lexanchor.core.errors import import_extra
from lexanchor.core.text_settings import TextSettings
from lexanchor.text.orthographies import orthography_of
from lexanchor.text.spelling_rules import speller

# Control characters and the zero-width space, which marks word ends in Thai and Khmer, separate as whitespace does.
# So does half a surrogate pair, which JSON can hold and UTF-8 cannot.
SEPARATORS = r"\s\p{Cc}\p{Cs}\u200b"
# Soft hyphen, direction marks, word joiner and byte-order mark: they steer layout and are no part of a spelling.
INVISIBLE = "\u00ad\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_FIRST_CHINESE_CHARACTER = "\u2e80"
_TYPESET_FOR_TYPED = {"\u2019": "'", "\u2010": "-", "\u2011": "-"}


def word_normalizer(text: TextSettings) -> Callable[[str], str]:
    """Return what a corpus token goes through: NFC, case and orthography, Chinese script, then the lemmatiser."""
    spell = spelling_normalizer(text)
    if text.lemmatizer is None:
        return spell
    from lexanchor.text.lemmatizers import load_lemmatizer  # Kept off the path of a plain look-up.

    lemmatize = load_lemmatizer(text)
    return lambda word: lemmatize(spell(word))


def spelling_normalizer(text: TextSettings) -> Callable[[str], str]:
    """Return the steps of `word_normalizer` before the lemmatiser."""
    lower = text.case == "lower"
    rules = speller(orthography_of(text), lower)
    plain_ascii = not rules.touches_ascii
    typeset = typeset_word_chars(text.word_chars).items()
    unify = None if text.chinese == "keep" else script_converter(text.chinese)

    def spell(word: str) -> str:
        if plain_ascii and word.isascii():
            return word.lower() if lower else word
        word = composed(word)
        if rules.may_change(word):
            word = rules.spell(word)
        elif lower and (small := word.lower()) != word:
            word = unicodedata.normalize("NFC", small)
        for variant, typed in typeset:
            word = word.replace(variant, typed)
        return unify(word) if unify and word and max(word) >= _FIRST_CHINESE_CHARACTER else word

    return spell


def typeset_word_chars(word_chars: str) -> dict[str, str]:
    """Return the curly apostrophe and typeset hyphens that stand for one of `word_chars`, and what they stand for."""
    return {variant: typed for variant, typed in _TYPESET_FOR_TYPED.items() if typed in word_chars}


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
