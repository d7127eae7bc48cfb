"""Applying an orthography to a word."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple
from unicodedata import normalize

from lexanchor.core.errors import InputError
from lexanchor.core.orthography import Orthography, Replacements

Step = Callable[[str], str]

_CYRILLIC, _HEBREW = "\u0400-\u052f", "\u0591-\u05c7\u05d0-\u05ea"
# Latin, Armenian, Hebrew and Arabic ligatures and shapes; wide letters and digits; narrow kana.
_PRINTED_FORMS = "Ĳĳ\u01c4-\u01cc\ufb00-\ufdf9\ufe70-\ufefc\uff10-\uff19\uff21-\uff3a\uff41-\uff5a\uff66-\uff9f"
_LATIN_LETTER = re.compile("[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af]")
_CYRILLIC_LETTER = re.compile(f"[{_CYRILLIC}]")
_TONE = re.compile("([\u0300\u0301\u0303\u0309\u0323])([^\\s_-]*)")


def _printed(match: re.Match[str]) -> str:
    return normalize("NFKC", match[0]).replace(" ", "")


def _non_joiners(match: re.Match[str]) -> str:
    import regex

    # At a word's edge, or after a letter that never joins the next, there is nothing to keep apart.
    before, after = match.string[: match.start()], match.string[match.end() :]
    return "\u200c" if before and after and not regex.match(r"\p{Joining_Type=R}", before[-1]) else ""


class Rule(NamedTuple):
    """A pattern and its replacement, made `first` or else last. It needs one of `characters` to be in the word."""

    characters: str
    pattern: str
    replacement: str | Callable[[re.Match[str]], str]
    first: bool = False


RULES = {
    "ligatures": Rule(_PRINTED_FORMS, f"[{_PRINTED_FORMS}]+", _printed, first=True),
    "Cyrillic apostrophe": Rule("’‘`ʼ", f"(?<=[{_CYRILLIC}])[’‘`ʼ](?=[{_CYRILLIC}])", "'"),
    "Hebrew geresh": Rule(
        "'’\"”",
        f"(?<=[{_HEBREW}])(?:(['’])|[\"”](?=[{_HEBREW}]))",
        lambda match: "\u05f3" if match[1] else "\u05f4",
    ),
    "stray non-joiners": Rule("\u200c", "\u200c+", _non_joiners),
}
# These only tell which words are variants of one another. They take and give decomposed letters.
VARIANT_RULES: dict[str, Step] = {"tone placement": partial(_TONE.sub, r"\2\1")}


class Speller:
    """Spells words that are in NFC by one orthography.

    Attributes:
        touches_ascii: Whether a word of ASCII alone may change.
    """

    def __init__(self, orthography: Orthography, lower: bool) -> None:
        if unknown := set(orthography.rules) - {*RULES, *VARIANT_RULES}:
            raise InputError(f"The model needs the spelling rule {min(unknown)!r}. Upgrade lexanchor.")
        rules = [RULES[name] for name in orthography.rules if name in RULES]
        self._first, self._last = (
            [partial(re.compile(rule.pattern).sub, rule.replacement) for rule in rules if rule.first == first]
            for first in (True, False)
        )
        self._look_alikes = {ord(latin): cyrillic for latin, cyrillic in orthography.look_alikes}
        capitals = orthography.lower if lower else ()
        self._fold = _lowerer(capitals) if lower else str
        same = _in_every_case(orthography.same, _lowerer(orthography.lower), lower)
        self._replace = _replacer(same)
        changed = [old for old, _ in (*capitals, *same)]
        self.touches_ascii = any(map(str.isascii, changed))
        # Any one character of a spelling gives it away, and the last is seldom a common letter.
        telling = {each for old, _ in same for each in (old[-1], old[-1].upper()[0])} | {old[-1] for old, _ in capitals}
        characters = re.escape("".join(sorted(telling))) + "".join(rule.characters for rule in rules)
        self._telling = re.compile(f"[{characters}]" if characters else "(?!)").search

    def may_change(self, word: str) -> bool:
        """A quick test. A word that fails it needs only Unicode's own lower case."""
        return bool(self._telling(word) or (_CYRILLIC_LETTER.search(word) and _LATIN_LETTER.search(word)))

    def spell(self, word: str) -> str:
        """Return the word, or each word of a phrase, by the rules."""
        if " " in word:
            return " ".join(map(self.spell, word.split(" ")))
        for rule in self._first:
            word = rule(word)
        word = normalize("NFC", word)
        if _CYRILLIC_LETTER.search(word) and not _LATIN_LETTER.search(mended := word.translate(self._look_alikes)):
            word = mended
        word = self._fold(word)
        if any(map(str.isalpha, word)):  # A quotation mark by itself is no letter.
            word = self._replace(word)
        for rule in self._last:
            word = rule(word)
        return normalize("NFC", word)


speller = lru_cache(maxsize=64)(Speller)


@lru_cache(maxsize=64)
def variant_key(orthography: Orthography) -> Step | None:
    """Return a function that gives the variants of a word one string, or None if the orthography has no variants."""
    rules = [VARIANT_RULES[name] for name in orthography.rules if name in VARIANT_RULES]
    if not rules and not orthography.variants:
        return None
    variants = _in_every_case(orthography.variants, str.lower, lower=False)
    steps = [_replacer((normalize("NFD", old), normalize("NFD", new)) for old, new in variants), *rules]

    def key(word: str) -> str:
        plain = normalize("NFD", word)
        for step in steps:
            plain = step(plain)
        return plain or word

    return key


def _lowerer(capitals: Replacements) -> Step:
    replace = _replacer(capitals)
    return lambda word: replace(word).lower()


def _in_every_case(pairs: Replacements, fold: Step, lower: bool) -> Replacements:
    small = tuple((fold(old), fold(new)) for old, new in pairs)
    if lower:
        return small
    # The capital of i with a second dot is İ, which must stay.
    cased = ((case(old), case(new)) for old, new in small for case in (str.upper, str.capitalize))
    return (*(pair for pair in cased if normalize("NFC", pair[0]) == pair[0]), *small, *pairs)


def _replacer(pairs: Iterable[tuple[str, str]]) -> Step:
    """Return a function that makes all the replacements in one pass, the longest first."""
    table = dict(pairs)
    if not table:
        return str
    pattern = re.compile("|".join(map(re.escape, sorted(table, key=len, reverse=True))))
    return partial(pattern.sub, lambda match: table[match[0]])
