"""Marking the sentence and word ends that character classes alone cannot find."""

from collections.abc import Callable
from functools import partial, reduce

import numpy as np
import regex

from lexanchor.core.errors import import_extra
from lexanchor.core.languages import standard_code
from lexanchor.core.text_settings import TextSettings
from lexanchor.text.characters import code_points
from lexanchor.text.normalize import SEPARATORS, composed, script_converter
from lexanchor.text.sentences import sentence_splitter

# Stands between two tokens that were written with no space. It separates like any control character, and example
# sentences drop it to get their original form back.
CUT = "\x1f"

_HAN_RUN = regex.compile(r"(\p{Han}[\p{Han}\p{M}]*)")
_CHUNK = regex.compile(f"[^{SEPARATORS}]+")


def segmenter(text: TextSettings) -> Callable[[str], str]:
    """Return a function that adds newlines and `CUT`s to a block, as the settings ask."""
    language = standard_code(text.language) or "en"
    steps: list[Callable[[str], str]] = []
    if text.split_sentences:
        steps.append(sentence_splitter(language))
    if text.tokenizer == "moses":
        steps.append(_moses(language))
    elif text.tokenizer == "jieba":
        steps.append(_jieba())
    if not steps:
        return str
    return lambda block: reduce(lambda done, step: step(done), steps, composed(block))


def _moses(language: str) -> Callable[[str], str]:
    from sacremoses import MosesTokenizer  # Half a second, which most runs need not spend.

    tokenize = partial(MosesTokenizer(language).tokenize, escape=False)

    def cut_line(line: str) -> str:
        line = " ".join(_CHUNK.findall(line))
        parts: list[str] = []
        at = 0
        for token in tokenize(line):
            spaced = line.startswith(" ", at)
            parts += (" " if spaced else CUT, token)
            at += spaced + len(token)
        return "".join(parts)

    return lambda block: "\n".join(map(cut_line, block.split("\n")))


def _jieba() -> Callable[[str], str]:
    cut = import_extra("rjieba", "chinese", "The jieba tokeniser").cut
    simplify = script_converter("simplified")

    def cut_block(block: str) -> str:
        parts = _HAN_RUN.split(block)
        runs = "\n".join(["", *parts[1::2]])
        # jieba's dictionary is in simplified characters. Only its cuts are taken, so that each word is converted
        # alone later, exactly as a dictionary's word or a query is.
        pairs = zip(runs.split("\n"), simplify(runs).split("\n"), strict=True)
        words = cut("\n".join(simple if len(simple) == len(run) else run for run, simple in pairs))
        ends = np.fromiter(map(len, words), np.int64).cumsum()
        parts[1::2] = np.insert(code_points(runs), ends, ord(CUT)).tobytes().decode("utf-32-le").split("\n")[1:]
        return "".join(parts)

    return cut_block
