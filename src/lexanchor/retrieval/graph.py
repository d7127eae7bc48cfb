"""The candidate pairs of two vocabularies, as a sparse graph."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.pair_products import pair_products
from lexanchor.kernels.sweep import sweep
from lexanchor.retrieval.csls import mean_similarity

_BLOCK_EDGES = 2_000_000


@dataclass(frozen=True, eq=False)
class Ends:
    """One end of every edge: `words` is (edges,), and there are `size` words on this side."""

    words: Ints
    size: int

    def maximum(self, values: Floats) -> Floats:
        """Return each word's largest value, (size,)."""
        largest = np.full(self.size, -np.inf, np.float32)
        np.maximum.at(largest, self.words, values.astype(np.float32, copy=False))
        return largest

    def log_total(self, values: Floats) -> Floats:
        """Return, for each edge, log sum exp over the values of its word's edges."""
        largest = self.maximum(values)[self.words]
        totals = np.bincount(self.words, np.exp(values - largest), self.size).astype(np.float32)
        return np.asarray(largest + np.log(totals[self.words]), np.float32)

    def is_best(self, values: Floats) -> NDArray[np.bool_]:
        """Mark each word's one best edge."""
        tied = np.flatnonzero(values >= self.maximum(values)[self.words])
        best = np.zeros(len(values), bool)
        best[tied[np.unique(self.words[tied], return_index=True)[1]]] = True
        return best

    def top(self, values: Floats, depth: int) -> Ints:
        """Return each word's best edges in order, (size, depth), padded with -1."""
        order = np.lexsort((-values, self.words))
        words = self.words[order]
        ranks = np.arange(len(order)) - np.searchsorted(words, np.arange(self.size))[words]
        edges = np.full((self.size, depth), -1)
        edges[words[ranks < depth], ranks[ranks < depth]] = order[ranks < depth]
        return edges


@dataclass(frozen=True, eq=False)
class CandidateGraph:
    """Edges sorted by source, with (edges,) cosines and CSLS scores. `near` marks those that the vectors proposed."""

    sources: Ends
    targets: Ends
    cosines: Floats
    csls: Floats
    near: NDArray[np.bool_]

    def ends(self, reverse: bool) -> tuple[Ends, Ends]:
        """Return the words that are looked up, and those that are offered."""
        return (self.targets, self.sources) if reverse else (self.sources, self.targets)

    def holds(self, pairs: Ints) -> NDArray[np.bool_]:
        """Mark the edges that are among the (n, 2) pairs."""
        pairs = pairs[(pairs < (self.sources.size, self.targets.size)).all(axis=1)].astype(np.int64)
        keys = self.sources.words * self.targets.size + self.targets.words
        wanted = pairs[:, 0] * self.targets.size + pairs[:, 1]
        places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        held = np.zeros(len(keys), bool)
        held[places[keys[places] == wanted]] = True
        return held

    def pairs(self, edges: NDArray[np.bool_] | Ints | slice) -> Ints:
        """Return the (n, 2) rows of some edges."""
        return np.column_stack([self.sources.words[edges], self.targets.words[edges]])

    def mutual(self, scores: Floats) -> NDArray[np.bool_]:
        """Mark the edges that are the best of both their words."""
        return self.sources.is_best(scores) & self.targets.is_best(scores)

    @cached_property
    def spread(self) -> float:
        """The typical deviation of CSLS within a word's neighbours: a unit that does not depend on the space."""
        words, scores = self.sources.words[self.near], self.csls[self.near]
        means = np.bincount(words, scores) / np.maximum(np.bincount(words), 1)
        return max(float(np.std(scores - means[words])), 1e-3)


def firsts_of_both(pairs: Ints) -> Ints:
    """Return, in order, the (n, 2) pairs that are the first of both their words."""
    by_source, by_target = (np.unique(rows, return_index=True)[1] for rows in pairs.T)
    return pairs[np.intersect1d(by_source, by_target)]


def candidate_graph(source_unit: Floats, target_unit: Floats, depth: int, extra: Ints, run: Run) -> CandidateGraph:
    """Link each word to its `depth` nearest words of the other side, and add the (n, 2) pairs `extra`."""
    height, width = len(source_unit), len(target_unit)
    by_source, by_target = sweep(source_unit, target_unit, row_k=depth, column_k=depth, run=run)
    # An edge's key is (row * width + column) * 2, plus 1 if it is extra; of repeats the first in order stays.
    keys = np.concatenate(
        [
            2 * (np.arange(height)[:, None] * width + by_source.indices).ravel(),
            2 * (by_target.indices.astype(np.int64) * width + np.arange(width)[:, None]).ravel(),
            2 * (extra[:, 0] * width + extra[:, 1]) + 1,
        ]
    )
    source_hubness, target_hubness = mean_similarity(by_source.scores), mean_similarity(by_target.scores)
    del by_source, by_target  # with ten million edges, each array here counts
    keys.sort()
    near = keys % 2 == 0
    keys //= 2
    is_first = np.concatenate([[True], keys[1:] != keys[:-1]])
    keys, near = keys[is_first], near[is_first]
    rows, columns = np.divmod(keys, width, out=(keys, np.empty_like(keys)))
    blocks = [slice(start, start + _BLOCK_EDGES) for start in range(0, len(rows), _BLOCK_EDGES)]
    cosines = np.concatenate([pair_products(source_unit, target_unit, rows[part], columns[part]) for part in blocks])
    csls = 2 * cosines - source_hubness[rows] - target_hubness[columns]
    return CandidateGraph(Ends(rows, height), Ends(columns, width), cosines, csls, near)
