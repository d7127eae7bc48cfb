"""Putting each sentence on a line of its own."""

from collections.abc import Callable

import regex

# These end a sentence wherever they stand: Chinese and Japanese, Indic, Arabic and Urdu, Ethiopic, Armenian stops.
SURE_STOPS = "。！？।॥؟۔።։"
_CLOSERS = r"""["'”’“»«)\]」』）》]*+"""
_SURE_END = regex.compile(rf"[{SURE_STOPS}]++{_CLOSERS}\K(?![\n\p{{M}}])")
_OPENERS = r"""[\p{Pi}\p{Pf}\p{Ps}"'¿¡—–]{0,4}"""
# Group 1 is the last mark and group 2 the first letter or digit of what follows.
_LIKELY_END = regex.compile(rf"([.!?…]){_CLOSERS}\K[\t\p{{Zs}}]++(?={_OPENERS}([\p{{L}}\p{{N}}]))")
_WORD_BEFORE = regex.compile(r"(?r)[\w.]{0,24}")


def sentence_splitter(language: str) -> Callable[[str], str]:
    """Return a function that adds a newline after each sentence. It knows the Moses lists of abbreviations."""
    from sacremoses.corpus import NonbreakingPrefixes  # Half a second, which most runs need not spend.

    entries = [entry.split() for entry in NonbreakingPrefixes().words(language)]
    abbreviations = {entry[0] for entry in entries if len(entry) == 1}
    before_numbers = {entry[0] for entry in entries if "#NUMERIC_ONLY#" in entry}

    def gap(end: regex.Match[str]) -> str:
        if end[2].islower():
            return end[0]
        if end[1] == ".":
            word = _WORD_BEFORE.match(end.string, 0, end.start(1))[0]
            initials = (len(word) == 1 and word.isupper()) or ("." in word.strip(".") and word[-1].isalpha())
            if initials or word in abbreviations or (word in before_numbers and end[2].isdigit()):
                return end[0]
        return "\n"

    return lambda text: _SURE_END.sub("\n", _LIKELY_END.sub(gap, text))
