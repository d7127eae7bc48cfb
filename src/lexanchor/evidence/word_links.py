"""Which words of a parallel text translate each other.

IBM model 1 and then a hidden Markov model (Vogel et al. 1996), each in both directions. They are trained by EM on the
links on which the directions agree (Liang et al. 2006), which keeps a rare word from collecting its whole sentence.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from lexanchor.core.events import Progress
from lexanchor.core.run import Run
from lexanchor.core.types import Ints
from lexanchor.kernels.word_links import NEAR, ONE_LINK, REACH, Side, add_links, expect_links
from lexanchor.text.parallel import LONGEST_SENTENCE, ParallelText

_ROUNDS = (5, 5)
_UNLINKED = 0.2
_LENT_LINKS = 1.0
_LEAST = 0.002
# The table holds about this many pairs at most, whatever the size of the text.
_MOST_PAIRS = 12_000_000
_CELLS_AT_ONCE = 1 << 19


def link_words(parallel: ParallelText, source_classes: Ints, target_classes: Ints, run: Run) -> sparse.csr_array:
    """Return the expected number of links on which both directions agree, (source classes, target classes) float32.

    Args:
        parallel: The sentences.
        source_classes: (source words,) the class of each word: itself, its stem or its lemma.
        target_classes: The same for the target.
        run: The result depends on its seed, and not on its threads.
    """
    classes = source_classes, target_classes
    shape = tuple(int(np.max(side, initial=-1)) + 1 for side in classes)
    spans = _spans(parallel)
    if not len(spans[0]):
        return sparse.csr_array(shape, dtype=np.float32)
    corpora = parallel.source, parallel.target
    tokens = [np.asarray(of, np.int32)[corpus.tokens] for of, corpus in zip(classes, corpora, strict=True)]
    shares = [np.bincount(of, c.count_array) / len(c.tokens) for of, c in zip(classes, corpora, strict=True)]
    least = max(_LEAST, min(map(len, tokens)) / _MOST_PAIRS)
    flat_rounds, rounds = _ROUNDS[0], sum(_ROUNDS)
    seeds = np.random.default_rng(run.seed).integers(2**63, size=rounds, dtype=np.uint64)
    table, totals = np.zeros((1, 2), np.int64), [np.zeros(size) for size in shape]
    jumps = np.zeros((2, NEAR + 1))
    jumps[:, NEAR] = 1
    for done, seed in enumerate(seeds):
        if done == flat_rounds:
            jumps[:, :NEAR] = 0.2 * 0.7 ** np.abs(np.arange(NEAR) - REACH - 1)
        source, target = (_side(*parts) for parts in zip(tokens, spans, shares, totals, jumps, strict=True))
        counts, size, jump_counts = np.zeros((1 << 10, 2), np.int64), 0, np.full_like(jumps, 0.1)
        for share, found, taken in _expectations(source, target, table, least, seed, run):
            counts = _with_room(counts, size + len(found))
            size += add_links(counts, found)
            jump_counts += taken
            run.callback(Progress("Linking words", done + share, rounds))
        table = counts
        used = table[:, 0] > 0
        ids, links = np.divmod(table[used, 0] - 1, 1 << 32), table[used, 1] / ONE_LINK
        totals = [np.bincount(side, links, size).astype(np.float64) for side, size in zip(ids, shape, strict=True)]
        if done >= flat_rounds:
            jumps = jump_counts
    return sparse.csr_array((links.astype(np.float32), ids), shape)


def _spans(parallel: ParallelText) -> list[Ints]:
    """Return each side's (pairs, 2) starts and ends. A long pair is cut, on both sides, into equally many parts."""
    offsets = np.stack([parallel.source.offsets, parallel.target.offsets])
    lengths = np.diff(offsets)
    parts = -(-lengths.max(axis=0) // LONGEST_SENTENCE)
    sentence = np.repeat(np.arange(len(parts)), parts)
    part = np.arange(len(sentence)) - (parts.cumsum() - parts)[sentence]
    starts, ends = (offsets[:, sentence] + lengths[:, sentence] * at // parts[sentence] for at in (part, part + 1))
    return list(np.ascontiguousarray(np.stack([starts, ends], axis=2)[:, (ends > starts).all(axis=0)]))


def _side(
    tokens: NDArray[np.int32],
    spans: Ints,
    shares: NDArray[np.float64],
    totals: NDArray[np.float64],
    jumps: NDArray[np.float64],
) -> Side:
    model = _LENT_LINKS * shares, 1 / (totals + _LENT_LINKS), _UNLINKED * shares, (1 - _UNLINKED) * jumps / jumps.sum()
    return Side(tokens, spans, *(array.astype(np.float32) for array in model))


def _expectations(
    source: Side, target: Side, table: Ints, least: float, seed: np.uint64, run: Run
) -> Iterator[tuple[float, Ints, NDArray[np.float64]]]:
    """Yield the share done, links and jumps of each batch, in order, so that threads do not change the sums."""
    cells = (np.diff(source.spans) * np.diff(target.spans)).cumsum()
    batches = list(pairwise([0, *(np.flatnonzero(np.diff(cells // _CELLS_AT_ONCE)) + 1).tolist(), len(cells)]))

    def expect(batch: tuple[int, int]) -> tuple[float, Ints, NDArray[np.float64]]:
        found, jumps = expect_links(source, target, table, *batch, least, seed)
        return batch[1] / len(cells), found, jumps

    # The first batch may compile the kernel, and only this thread can be interrupted while it does.
    yield expect(batches[0])
    with ThreadPoolExecutor(run.threads) as pool:
        for at in range(1, len(batches), 4 * run.threads):
            yield from pool.map(expect, batches[at : at + 4 * run.threads])


def _with_room(table: Ints, keys: int) -> Ints:
    """Return the table, or a larger copy in which that many keys leave half of the slots free."""
    if 2 * keys <= len(table):
        return table
    larger = np.zeros((1 << (2 * keys).bit_length(), 2), np.int64)
    add_links(larger, table)
    return larger
