"""Refusing text that has no spaces between its words, of which whole phrases would be taken for words."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import regex

from lexanchor.core.errors import InputError
from lexanchor.core.languages import writing_key_among
from lexanchor.core.text_settings import TextSettings
from lexanchor.text.segmenters import SEGMENTERS

# So much is seen before a text that goes on is judged, since it may open with a quotation.
ENOUGH_CHARACTERS = 1_000_000

# Runs too long to be one word. Unicode's class "complex context" is Thai, Lao, Khmer, Burmese and the Tai scripts.
_LONG_RUN = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Yi}]{6,}|[\p{Line_Break=Complex_Context}\p{Javanese}\p{Balinese}]{18,}"
)
# Borrowed words, which Japanese writes in katakana, may be long.
_ONE_WORD = r"[\p{Katakana}ー]+"
_WINDOWS, _WINDOW_CHARACTERS = 16, 500
# The share of all characters that stand in such runs.
_MOST_UNSPACED = 0.15


class SpacingCheck:
    """Estimates how much of a text the tokeniser would leave unsegmented."""

    def __init__(self, text: TextSettings, name: str) -> None:
        self._name = name
        chosen = SEGMENTERS.get(text.tokenizer)
        self._harmless = regex.compile(f"{_ONE_WORD}|{chosen.letters}+" if chosen else _ONE_WORD)
        self._seen = self._unspaced = 0.0
        self._example = ""

    def add(self, block: str, weight: float) -> None:
        """Take in a block that stands for `weight` of the text."""
        step = max(_WINDOW_CHARACTERS, len(block) // _WINDOWS)
        sample = "\n".join(block[start : start + _WINDOW_CHARACTERS] for start in range(0, len(block), step))
        runs = [run for run in _LONG_RUN.findall(sample) if not self._harmless.fullmatch(run)]
        self._seen += weight
        if runs:
            self._unspaced += weight * sum(map(len, runs)) / len(sample)
            self._example = max(runs, key=len)

    def judge(self) -> None:
        """Refuse the text if too much of it so far is unsegmented."""
        if self._unspaced > _MOST_UNSPACED * self._seen:
            raise InputError(
                f"{self._name} has no spaces between its words, as in {self._example[:30]!r}, so whole phrases would "
                "be taken for words. Give the language's code, or --tokenizer jieba for Chinese, sudachi for Japanese "
                "and icu for Thai, Lao, Khmer and Burmese. For another language, put spaces between the words with a "
                "segmenter first. If these passages are not in the text's language, remove them."
            )


def with_segmenter(text: TextSettings, sample: Callable[[], str]) -> TextSettings:
    """Return the settings with the language's segmenter, unless the text has spaces between its words already."""
    by_language = {language: name for name, each in SEGMENTERS.items() for language in each.languages}
    if text.tokenizer != "regex" or not (language := writing_key_among(text.language, by_language)):
        return text
    chosen = SEGMENTERS[by_language[language]]
    runs = [len(run) for run in regex.findall(f"{chosen.letters}+", sample()) if not regex.fullmatch(_ONE_WORD, run)]
    unspaced = sum(run for run in runs if run > chosen.longest_word)
    return replace(text, tokenizer=by_language[language]) if unspaced > _MOST_UNSPACED * sum(runs) else text


def spaced(blocks: Iterable[str], text: TextSettings, name: str) -> Iterator[str]:
    """Yield the blocks, and refuse them once they prove to be unsegmented."""
    check, seen = SpacingCheck(text, name), 0
    for block in blocks:
        check.add(block, len(block))
        if (seen := seen + len(block)) >= ENOUGH_CHARACTERS:
            check.judge()
        yield block
    check.judge()
