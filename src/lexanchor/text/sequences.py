"""The word sequences that recur in a corpus, as a tree."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.corpus import Corpus
from lexanchor.core.types import Ints
from lexanchor.kernels.phrases import ABSENT, extend
from lexanchor.kernels.sampling import Ids

_BLOCK_TOKENS = 1 << 21
# Counting keeps every distinct sequence, so of a longer text only this much is counted, evenly spread.
_MOST_COUNTED = 24 * _BLOCK_TOKENS


class Block(NamedTuple):
    """Whole pieces of a corpus. `followers` are the tokens, with ABSENT where one cannot go on from the one before."""

    tokens: Ids
    followers: Ids
    piece_ends: Ints


def blocks(corpus: Corpus, joinable: NDArray[np.bool_], every: int = 1) -> Iterator[Block]:
    """Yield the text in order. A sequence holds only `joinable` words, and stays within its piece."""
    cuts = np.searchsorted(corpus.offsets, np.arange(0, len(corpus.tokens), _BLOCK_TOKENS))
    cuts = np.unique(np.append(cuts, len(corpus.offsets) - 1))
    for first, end in zip(cuts[:-1:every], cuts[1::every], strict=True):
        offsets = np.array(corpus.offsets[first : end + 1])
        tokens = np.array(corpus.tokens[offsets[0] : offsets[-1]], np.int32)
        offsets -= offsets[0]
        allowed = joinable[tokens]
        allowed[1:] &= allowed[:-1]
        allowed[offsets[offsets < len(tokens)]] = False
        yield Block(tokens, np.where(allowed, tokens, np.int32(ABSENT)), offsets[1:])


class SequenceTree:
    """Its first nodes are the words. Each later one is an earlier node and one more word; shorter sequences come first.

    Attributes:
        levels: For each length from 1, the (nodes, length) words of its nodes.
    """

    def __init__(self, words: int) -> None:
        self.levels = [np.arange(words, dtype=np.int32)[:, None]]
        self._keys = np.zeros(0, np.int64)
        self._starts, self._words = np.zeros(words + 1, np.int64), np.zeros(0, np.int32)

    def __len__(self) -> int:
        return len(self._starts) - 1

    def add_level(self, keys: Ints) -> None:
        """Add the sequences whose sorted keys are a longest node so far, shifted by 32 bits, plus a word."""
        longest = self.levels[-1]
        parents, last = (keys >> 32) - (len(self) - len(longest)), keys.astype(np.int32)
        self.levels.append(np.column_stack([longest[parents], last]))
        self._keys = np.concatenate([self._keys, keys])
        self._starts = np.searchsorted(self._keys, np.arange(len(self) + len(keys) + 1) << 32)
        self._words = self._keys.astype(np.int32)

    def nodes(self, sequences: Ids) -> Ids:
        """Return the node of each row of words, or ABSENT."""
        nodes = np.ascontiguousarray(sequences[:, 0])
        for following in sequences.T[1:]:
            nodes = self._extend(nodes, np.ascontiguousarray(following))
        return nodes

    def starting_at(self, block: Block) -> Ids:
        """Return (lengths, tokens): the node of each length that starts at each position, or ABSENT."""
        found = np.full((len(self.levels), len(block.tokens)), ABSENT, np.int32)
        found[0] = block.tokens
        for more in range(1, len(found)):
            found[more, :-more] = self._extend(found[more - 1, :-more], block.followers[more:])
        return found

    def _extend(self, nodes: Ids, following: Ids) -> Ids:
        return extend(nodes, following, self._starts, self._words, len(self.levels[0]))


def count_sequences(
    corpus: Corpus, joinable: NDArray[np.bool_], longest: int, least: int, wanted: Sequence[Sequence[int]]
) -> tuple[SequenceTree, Ints]:
    """Return the sequences of up to `longest` words that occur `least` times, and the `wanted` ones, with counts."""
    every = -(-len(corpus.tokens) // _MOST_COUNTED)
    tree, counts = SequenceTree(len(corpus.counts)), [np.maximum(corpus.count_array // every, 1)]
    for length in range(2, max([longest, *map(len, wanted)]) + 1):
        asked = np.array([words[:length] for words in wanted if len(words) >= length], np.int32).reshape(-1, length)
        asked_keys = _keys(tree.nodes(asked[:, :-1]), asked[:, -1])
        keys, totals = np.unique(asked_keys), np.zeros(len(np.unique(asked_keys)), np.int64)
        for block in blocks(corpus, joinable, every) if length <= longest else ():
            found = _keys(tree.starting_at(block)[-1, : 1 - length], block.followers[length - 1 :])
            keys, totals = _merged(keys, totals, *np.unique(found, return_counts=True))
        kept = totals >= least
        kept[np.searchsorted(keys, asked_keys)] = True
        tree.add_level(keys[kept])
        counts.append(totals[kept])
    return tree, np.concatenate(counts)


def _keys(nodes: Ids, words: Ids) -> Ints:
    present = (nodes != ABSENT) & (words != ABSENT)
    return nodes[present].astype(np.int64) << 32 | words[present]


def _merged(keys: Ints, counts: Ints, more_keys: Ints, more_counts: Ints) -> tuple[Ints, Ints]:
    places = np.searchsorted(keys, more_keys)
    known = np.append(keys, -1)[places] == more_keys
    counts[places[known]] += more_counts[known]
    return np.insert(keys, places[~known], more_keys[~known]), np.insert(counts, places[~known], more_counts[~known])
