"""From sentence pairs to the arrays that the classifier reads."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lexanchor.core.errors import InputError
from lexanchor.core.events import Callback, Progress, ignore
from lexanchor.core.transform import Transform
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.text.finder import WordFinder
from lexanchor.text.spacing import SpacingCheck
from lexanchor.text.words import FIRST_WORD, NEWLINE, NOTHING, WordTable
from lexanchor.xnli.files import NliPairs

_BLOCK_SENTENCES = 4096


@dataclass(frozen=True, eq=False)
class Sentences:
    """Sentence i is `tokens[starts[i] : starts[i] + lengths[i]]`. None is empty."""

    tokens: Ints
    starts: Ints
    lengths: Ints

    def padded(self, chosen: Ints) -> tuple[Ints, Ints]:
        """Return (chosen, longest) tokens, padded at the end, and the sentences' lengths."""
        lengths = self.lengths[chosen]
        places = np.arange(lengths.max())
        tokens = self.tokens.take(self.starts[chosen, None] + places, mode="clip")
        return np.where(places < lengths[:, None], tokens, NOTHING), lengths


@dataclass(frozen=True, eq=False)
class EncodedPairs:
    """Pairs as rows of `table`, the (distinct words, dim) frozen vectors. `coverage` is in per cent of tokens."""

    table: Floats
    premises: Sentences
    hypotheses: Sentences
    labels: Ints
    coverage: float

    def __len__(self) -> int:
        return len(self.labels)


def encode_pairs(
    pairs: NliPairs, vectors: Vectors, transform: Transform, max_tokens: int, name: str, callback: Callback = ignore
) -> EncodedPairs:
    """Tokenise as the vectors' corpus was, and look the words up. `transform` must end in unit length."""
    text = replace(vectors.text, split_sentences=False)
    # The finder folds case where the vocabulary needs it, so a vector file with capitals keeps their use.
    words = WordTable(text if text.lemmatizer else replace(text, case="keep"), name)
    sentences = [*pairs.premises, *pairs.hypotheses]
    spacing = SpacingCheck(text, name)
    spacing.add("\n".join(sentences), 1)
    spacing.judge()
    ids = _word_ids(sentences, words, lambda done: callback(Progress(f"Reading {name}", done, len(sentences))))
    table, known = _vector_table(words.words, vectors, transform)
    if not known[ids].any():
        raise InputError(f"No word of {name} has a vector. Check that the vectors are in the file's language.")
    ends = np.flatnonzero(ids == NEWLINE)
    starts = np.concatenate([[0], ends[:-1] + 1])
    # An empty sentence is read as its newline, a zero vector.
    lengths = np.clip(ends - starts, 1, max_tokens)
    sides = (Sentences(ids, *side) for side in zip(np.split(starts, 2), np.split(lengths, 2), strict=True))
    coverage = 100 * float(known[ids].sum() / (len(ids) - len(ends)))
    return EncodedPairs(table, next(sides), next(sides), np.array(pairs.labels, np.int64), coverage)


def _word_ids(sentences: Sequence[str], words: WordTable, report: Callable[[int], None]) -> Ints:
    """Return the sentences' word ids, with a newline after each."""
    blocks = []
    for start in range(0, len(sentences), _BLOCK_SENTENCES):
        block = sentences[start : start + _BLOCK_SENTENCES]
        ids = words.encode("".join(sentence.replace("\n", " ") + "\n" for sentence in block))[1]
        blocks.append(ids[ids != NOTHING])
        report(start + len(block))
    return np.concatenate(blocks, dtype=np.int64)


def _vector_table(words: Sequence[str], vectors: Vectors, transform: Transform) -> tuple[Floats, Ints]:
    """Return a vector for each word, with coordinates of about unit variance, and 1 for the words that were found."""
    finder = WordFinder(vectors)
    table, rows = np.zeros((len(words), vectors.dim), np.float32), np.full(len(words), -1)
    for place, word in enumerate(words[FIRST_WORD:], FIRST_WORD):
        if (row := finder.find(word)) is not None:
            rows[place] = row
        else:
            # Drawn from the spelling, so that a name matches itself across premise and hypothesis in any language.
            table[place] = np.random.default_rng(zlib.crc32(word.lower().encode())).standard_normal(vectors.dim)
    found = rows >= 0
    table[found] = transform.apply(vectors.matrix[rows[found]]) * vectors.dim**0.5
    if not np.isfinite(table).all():
        word = words[int(np.isfinite(table).all(axis=1).argmin())]
        raise InputError(f"The vector of {word!r} is not finite. Remove it, or train the vectors again.")
    return table, found.astype(np.int64)
