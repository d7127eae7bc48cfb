"""Telling the user what was read, so that a wrong file or setting shows before long work."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import regex
from numpy.typing import NDArray

from lexanchor.core.errors import warn
from lexanchor.core.events import Callback, Note
from lexanchor.core.languages import script_of, standard_code
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import Ints
from lexanchor.kernels.encoding import sketch_windows
from lexanchor.text.words import FIRST_WORD

_SHOWN_WORDS, _SHOWN_CHARACTERS = 12, 24
# Less text says little about repeats.
_LEAST_TOKENS = 1000
_JUDGED_WORDS = 2000
# ISO 15924 codes that Unicode has no script for.
_SCRIPTS = {
    "Hans": ["Hani"],
    "Hant": ["Hani"],
    "Jpan": ["Hani", "Hira", "Kana"],
    "Kore": ["Hang", "Hani"],
    "Aran": ["Arab"],
}


class Summary:
    """Gathers, in constant memory, what is to be said of a corpus."""

    def __init__(self, name: str, text: TextSettings) -> None:
        self._name, self._text = name, text
        self.formats: Counter[str] = Counter()
        self._least = np.ones(4096)
        self._windows = 0

    def add(self, ids: NDArray[np.int32]) -> None:
        """Take in a block's word ids."""
        ids = ids[ids >= FIRST_WORD]
        sketch_windows(ids, self._least)
        self._windows += len(ids)

    def tell(self, words: Sequence[str], counts: Ints, callback: Callback, remark: str = "") -> None:
        """Report three lines on a `WordTable`'s words and counts, and warn of another script than the language's."""
        words, counts = words[FIRST_WORD:], counts[FIRST_WORD : len(words)]
        order = np.argsort(-counts, kind="stable")[:_JUDGED_WORDS]
        common = {words[row]: int(counts[row]) for row in order if any(map(str.isalpha, words[row])) and counts[row]}
        callback(Note(f"Read {self._name}: {self._how()}."))
        callback(Note(f"  {counts.sum():,} tokens, {np.count_nonzero(counts):,} different words{remark}."))
        shown = ", ".join(word[:_SHOWN_CHARACTERS] for word in list(common)[:_SHOWN_WORDS])
        callback(Note(f"  Commonest: {shown or 'no word has a letter'}"))
        self._check_script(common)

    def check_repeats(self) -> None:
        """Warn if most runs of eight tokens have come before."""
        # The least of n numbers below 1 is about 1 / n. The error is some 2%.
        distinct = len(self._least) * np.count_nonzero(self._least < 1) / self._least.sum()
        if self._windows >= _LEAST_TOKENS and distinct < self._windows / 2:
            warn(
                f"{self._name} is mostly repeats: about {min(0.99, 1 - distinct / self._windows):.0%} of it has come "
                "before, and teaches nothing new. Remove the duplicate files or lines."
            )

    def _how(self) -> str:
        text, many = self._text, self.formats.total() > 1
        formats = [
            f"{name} ({files:,} file{'s' * (files > 1)})" if many else name for name, files in self.formats.items()
        ]
        language = f"in the language {text.language}" if text.language else "with no language given"
        if text.language and not standard_code(text.language):
            language = f"with no language's rules, as {text.language!r} is not an ISO 639 code"
        return ", ".join([*formats, language, *([f"tokenised by {text.tokenizer}"] * (text.tokenizer != "regex"))])

    def _check_script(self, common: Mapping[str, int]) -> None:
        language = self._text.language
        if not (script := script_of(language)):
            return
        try:
            own = regex.compile("|".join(rf"\p{{Script={each}}}" for each in _SCRIPTS.get(script, [script])))
        except regex.error:  # A script that Unicode does not have.
            return
        others = Counter[str]()
        for word, count in common.items():
            if not own.search(word):
                others[unicodedata.name(next(filter(str.isalpha, word)), "other").split()[0]] += count
        if others.total() > sum(common.values()) / 2:
            found = others.most_common(1)[0][0].title().replace("Cjk", "Chinese")
            warn(
                f"{self._name} is mostly in {found} script, but {language} is usually written in {script}. Check the "
                "file, its encoding and the order of the corpora. If it is right, name the script in the language's "
                "code, as in sr-Latn."
            )
