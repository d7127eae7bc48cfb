"""Marking the sentence and word ends that character classes alone cannot find.

Worker processes import this, so it imports NumPy and the segmenters' libraries only when they are used.
"""

from collections.abc import Callable, Iterable
from functools import cache, reduce
from typing import NamedTuple

import regex

from lexanchor.core.errors import import_extra
from lexanchor.core.languages import standard_code
from lexanchor.core.text_settings import TextSettings, Tokenizer
from lexanchor.formats.corpora.plain import as_shown
from lexanchor.formats.corpora.reading import Piece
from lexanchor.text.blocks import blocks_of
from lexanchor.text.normalize import composed, script_converter
from lexanchor.text.sentences import sentence_splitter

# Stands between two tokens that were written with no space. It separates like any control character, and example
# sentences drop it to get their original form back.
CUT = "\x1f"
# Sudachi takes 49,149 bytes at once.
_SUDACHI_CHARACTERS = 10_000

# Takes runs of letters, each after a newline, and puts a `CUT` after each newline and each word.
_Cutter = Callable[[str], str]


def _jieba() -> _Cutter:
    import numpy as np

    cut = import_extra("rjieba", "chinese", "The jieba tokeniser").cut
    simplify = script_converter("simplified")

    def cut_runs(runs: str) -> str:
        # jieba's dictionary is in simplified characters. Only its cuts are taken, so that each word is converted
        # alone later, exactly as a dictionary's word or a query is.
        pairs = zip(runs.split("\n"), simplify(runs).split("\n"), strict=True)
        words = cut("\n".join(simple if len(simple) == len(run) else run for run, simple in pairs))
        ends = np.fromiter(map(len, words), np.int64).cumsum()
        return np.insert(np.frombuffer(runs.encode("utf-32-le"), "<u4"), ends, ord(CUT)).tobytes().decode("utf-32-le")

    return cut_runs


def _sudachi() -> _Cutter:
    import_extra("sudachidict_small", "japanese", "Segmenting Japanese")
    dictionary = import_extra("sudachipy", "japanese", "Segmenting Japanese").Dictionary(dict="small")

    def cut_runs(runs: str) -> str:
        tokenize = dictionary.tokenizer(fields={"surface"}).tokenize  # One cannot serve two threads.

        def words(run: str) -> Iterable[str]:
            parts = (run[start : start + _SUDACHI_CHARACTERS] for start in range(0, len(run), _SUDACHI_CHARACTERS))
            return (word.raw_surface() for part in parts for word in tokenize(part))

        return "\n".join(CUT.join(["", *words(run), ""]) for run in runs.split("\n"))

    return cut_runs


def _icu() -> _Cutter:
    breaker = import_extra("icu4py.breakers", "icu", "Segmenting Thai, Lao, Khmer or Burmese").WordBreaker
    return lambda runs: CUT.join([*breaker(runs, ""), ""])


class Segmenter(NamedTuple):
    """A library that finds the words in scripts without spaces.

    Attributes:
        languages: The codes that choose it.
        letters: A pattern for a character that it is given. The rest is treated as by the `regex` tokeniser.
        longest_word: Few words have more characters.
        load: Returns the function that cuts.
        packages: Those whose versions decide the result.
    """

    languages: tuple[str, ...]
    letters: str
    longest_word: int
    load: Callable[[], _Cutter]
    packages: tuple[str, ...]


SEGMENTERS: dict[Tokenizer, Segmenter] = {
    "jieba": Segmenter(("zh",), r"(?:\p{Han}\p{M}*+)", 4, _jieba, ("rjieba", "opencc")),
    "sudachi": Segmenter(
        ("ja",), r"(?:[\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ]\p{M}*+)", 5, _sudachi, ("sudachipy", "sudachidict-small")
    ),
    "icu": Segmenter(("th", "lo", "km", "my"), r"[\p{Line_Break=Complex_Context}]", 12, _icu, ("icu4py",)),
}


class Segmenting(NamedTuple):
    """The settings that decide where words and sentences end."""

    language: str
    tokenizer: Tokenizer
    split_sentences: bool

    @classmethod
    def of(cls, text: TextSettings) -> "Segmenting":
        """Take them from the text settings."""
        uses_language = text.split_sentences or text.tokenizer == "moses"
        code = (standard_code(text.language) or text.language) if uses_language else None
        return cls((code or "en").lower(), text.tokenizer, text.split_sentences)

    @property
    def is_slow(self) -> bool:
        """Whether there is anything to do."""
        return self.split_sentences or self.tokenizer not in ("regex", "none")


def segmenter(text: TextSettings) -> Callable[[str], str]:
    """Return a function that adds newlines and `CUT`s to a block, as the settings ask."""
    return _segmenter(Segmenting.of(text))


def finished_blocks(piece: Piece, segmenting: Segmenting, name: str) -> list[str]:
    """Return a block, or the blocks of the text that a function gives, ready for the tokeniser."""
    blocks = [piece] if isinstance(piece, str) else blocks_of([piece()], name)
    return list(map(_segmenter(segmenting), map(as_shown, blocks)))


@cache
def _segmenter(segmenting: Segmenting) -> Callable[[str], str]:
    steps: list[Callable[[str], str]] = []
    if segmenting.split_sentences:
        steps.append(sentence_splitter(segmenting.language))
    if segmenting.tokenizer == "moses":
        from lexanchor.text.moses import Moses

        steps.append(Moses(segmenting.language, CUT).cut)
    elif segmenting.tokenizer in SEGMENTERS:
        steps.append(_on_runs(SEGMENTERS[segmenting.tokenizer]))
    if not steps:
        return str
    return lambda block: reduce(lambda done, step: step(done), steps, composed(block))


def _on_runs(chosen: Segmenter) -> Callable[[str], str]:
    cut, split = chosen.load(), regex.compile(f"({chosen.letters}++)").split

    def cut_block(block: str) -> str:
        parts = split(block)
        parts[1::2] = cut("\n".join(["", *parts[1::2]])).split("\n")[1:]
        return "".join(parts)

    return cut_block
