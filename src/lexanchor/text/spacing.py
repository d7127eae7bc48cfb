"""Refusing text that has no spaces between its words, of which whole phrases would be taken for words."""

from collections.abc import Iterable, Iterator

import regex

from lexanchor.core.errors import InputError
from lexanchor.core.text_settings import TextSettings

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
        self._harmless = regex.compile(_ONE_WORD + r"|\p{Han}+" * (text.tokenizer == "jieba"))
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
                "be taken for words. For Chinese, pass --tokenizer jieba. For another language, put spaces between "
                "the words with a segmenter first. If these passages are not in the text's language, remove them."
            )


def spaced(blocks: Iterable[str], text: TextSettings, name: str) -> Iterator[str]:
    """Yield the blocks, and refuse them once they prove to be unsegmented."""
    check, seen = SpacingCheck(text, name), 0
    for block in blocks:
        check.add(block, len(block))
        if (seen := seen + len(block)) >= ENOUGH_CHARACTERS:
            check.judge()
        yield block
    check.judge()
