"""Finding words in their example sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lexanchor.core.vectors import Vectors
from lexanchor.text.segmenters import CUT
from lexanchor.text.words import NEWLINE, WordTable

_BATCH = 2000


class Example(NamedTuple):
    """A sentence whose word is sentence[start:end]; that is empty if the word was not found."""

    sentence: str
    start: int = 0
    end: int = 0


def find_examples(vectors: Vectors, words: Iterable[str]) -> dict[str, list[Example]]:
    """Return the examples of the words that have any.

    The sentences are read again as the corpus was, so a lemma is found by its inflected form, a simplified Chinese
    word by its traditional one, and no word inside another.
    """
    wanted = [(word, sentence) for word in dict.fromkeys(words) for sentence in vectors.examples.get(word, ())]
    if not wanted:
        return {}
    table = WordTable(replace(vectors.text, split_sentences=False), "The text of the examples")
    found: dict[str, list[Example]] = {}
    for first in range(0, len(wanted), _BATCH):
        for word, example in _locate(wanted[first : first + _BATCH], table):
            found.setdefault(word, []).append(example)
    return found


def _locate(wanted: list[tuple[str, str]], table: WordTable) -> Iterator[tuple[str, Example]]:
    tokens, ids = table.encode("".join(sentence.replace("\n", " ") + "\n" for _, sentence in wanted))
    words = [table.words[each] for each in ids.tolist()]
    first_token = line_start = 0
    for (word, _), newline in zip(wanted, np.flatnonzero(ids == NEWLINE).tolist(), strict=True):
        line_end = int(tokens.starts[newline])
        span = [0, 0]
        if word in words[first_token:newline]:
            token = words.index(word, first_token)
            edges = (tokens.starts[token], tokens.ends[token])
            span = [len(tokens.text[line_start:edge].replace(CUT, "")) for edge in edges]
        yield word, Example(tokens.text[line_start:line_end].replace(CUT, ""), *span)
        first_token, line_start = newline + 1, line_end + 1
