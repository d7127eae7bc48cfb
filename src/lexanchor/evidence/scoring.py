"""Scoring candidate pairs by their vectors and by all other evidence. Self-learning and the reranker share this."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexanchor.core.alignment import Alignment
from lexanchor.core.run import Run
from lexanchor.core.transform import Multiply, Transform, Unit, unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.blending import Pull, Relatives
from lexanchor.evidence.judging import NamedWeights, fitted_weights
from lexanchor.evidence.kinds import Sources
from lexanchor.mapping.normalization import normalized, normalized_rows, normalizer
from lexanchor.mapping.reweighting import reweighting_maps
from lexanchor.retrieval.graph import CandidateGraph, candidate_graph, firsts_of_both
from lexanchor.retrieval.seeds import no_pairs


class Purpose(NamedTuple):
    """What differs between scoring for self-learning and for look-ups.

    Attributes:
        csls: CSLS's weight, in units of its spread.
        contest: How far a candidate is held back by the other words that claim it.
        emphasised: Whether the emphasis of the kinds that do not judge applies.
        pull: The pull of a word's relatives on its vector.
        pooling: How much of the mean of its lemma's forms is then added, however common the word is.
    """

    csls: float
    contest: float
    emphasised: bool
    pull: Pull
    pooling: float


LEARNING = Purpose(0.8, 0.5, False, Pull(12, 0.3), 0)
# A phrase that is seen n times takes this over sqrt(n) of the mean of its parts.
_PHRASE_PULL = 4
_PAIRS_PER_DIMENSION = 3
_FREQUENT_WORDS = 5000
_BLOCK_EDGES = 500_000


@dataclass(frozen=True, eq=False)
class ScoredGraph:
    """Candidate pairs, scored in log odds.

    Attributes:
        graph: The pairs.
        scores: (edges,) the sum of the parts.
        parts: The (edges,) float16 score from "vectors", and from each kind of evidence.
        weights: Those names, to the weight of each of their columns.
        contest: As in `Purpose`.
        bonuses: What is added for look-ups from the source, and from the target, once rival claims are settled.
    """

    graph: CandidateGraph
    scores: Floats
    parts: Mapping[str, NDArray[np.float16]]
    weights: NamedWeights
    contest: float
    bonuses: tuple[Floats | float, Floats | float] = (0, 0)

    def rivalry(self, reverse: bool) -> Floats:
        """Return how strongly other words claim each edge's candidate."""
        own, other = self.graph.ends(reverse)
        return other.log_total(self.scores - self.contest * own.log_total(self.scores))

    @cached_property
    def shares(self) -> tuple[Floats, Floats]:
        """Each edge's log probability among its source's edges, and among its target's, given the rival claims."""
        both = []
        for reverse in (False, True):
            contested = self.scores - self.contest * self.rivalry(reverse)
            contested += self.bonuses[reverse]
            both.append(contested - self.graph.ends(reverse)[0].log_total(contested))
        return both[0], both[1]

    @cached_property
    def mutual(self) -> NDArray[np.bool_]:
        """Marks the edges that are the first choice of both their words."""
        return self.graph.sources.is_best(self.shares[0]) & self.graph.targets.is_best(self.shares[1])

    @cached_property
    def surest(self) -> Ints:
        """The mutual edges, surest first."""
        edges = np.flatnonzero(self.mutual)
        return edges[np.argsort(-self.shares[0][edges] - self.shares[1][edges], kind="stable")]

    @cached_property
    def agreement(self) -> float:
        """The share of frequent words for which the vectors and the other evidence, each alone, pick the same edge.

        The two views err independently, so this tells a good alignment from a poor one without gold.
        """
        graph = self.graph
        others = np.where(graph.near, self.scores - self.parts["vectors"], -np.inf)
        picks = graph.sources.is_best(graph.csls) & (graph.sources.words < _FREQUENT_WORDS)
        return float(graph.sources.is_best(others)[picks].mean())


class Engine:
    """Scores pairs among the `words` most frequent words of two vocabularies."""

    def __init__(self, sources: Sources, words: int, run: Run) -> None:
        self.sources, self.words, self.run = sources, words, run
        self._relatives = [
            Relatives(side.words[:words], side.counts[:words], side.lemma_ids[:words])
            for side in (sources.source, sources.target)
        ]

    def within(self, pairs: Ints) -> Ints:
        """Return the pairs whose words are both scored."""
        sizes = np.minimum(self.words, (len(self.sources.source), len(self.sources.target)))
        return np.asarray(pairs[(pairs < sizes).all(axis=1)], np.int64)

    def blended(self, side: int, matrix: Floats, purpose: Purpose = LEARNING) -> Floats:
        """Return the vectors of one side's scored words, centred and blended with their relatives'."""
        rows = normalized(self._relatives[side].blend(normalized(matrix[: self.words]), purpose.pull))
        own = (self.sources.source, self.sources.target)[side]
        if own.is_phrase.any():
            pulls = own.is_phrase * _PHRASE_PULL / np.sqrt(own.counts + 1)
            rows = unit_rows(rows + pulls[: len(rows), None].astype(np.float32) * own.composed(rows))
        if not purpose.pooling:
            return rows
        rows += purpose.pooling * own.pooled(rows, slice(len(rows)))
        return unit_rows(rows)

    def score(self, x: Floats, z: Floats, pairs: Ints, depth: int) -> ScoredGraph:
        """Score each word's `depth` nearest neighbours, and the pairs that the evidence proposes.

        Args:
            x: The source's vectors, from `blended`.
            z: The target's.
            pairs: (n, 2), the dictionary so far, surest first. Both sides are whitened and re-weighted on it.
            depth: Neighbours for each word.
        """
        pairs = self.within(pairs)
        graph = self.link(*self.reweight(x, z, pairs), depth)
        return self.weighed(graph, pairs, LEARNING)

    def reweight(self, x: Floats, z: Floats, pairs: Ints) -> tuple[Floats, Floats]:
        """The first step of `score`. A caller that takes the steps itself can free each one's vectors."""
        if not enough_pairs(pairs, x.shape[1]):
            return x, z
        with threadpool_limits(self.run.threads):
            trust = _trust_in(pairs)
            to_x, to_z = reweighting_maps(x[pairs[:, 0]] * trust, z[pairs[:, 1]] * trust)
            return Transform((Multiply(to_x), Unit())).apply(x), Transform((Multiply(to_z), Unit())).apply(z)

    def link(self, x: Floats, z: Floats, depth: int) -> CandidateGraph:
        """The second step of `score`."""
        proposed = [no_pairs(), *(kind.scorer.proposals for kind in self.sources.kinds)]
        return candidate_graph(x, z, depth, self.within(np.concatenate(proposed)), self.run)

    def weighed(self, graph: CandidateGraph, pairs: Ints, purpose: Purpose) -> ScoredGraph:
        """The last step of `score`: weigh the evidence, given the dictionary `pairs`, and score every edge."""
        dictionary = one_to_one(graph, pairs)
        weights = fitted_weights(graph, self.sources, dictionary, purpose.csls, purpose.emphasised)
        return self.scored(graph, dictionary, weights, purpose)

    def scored(self, graph: CandidateGraph, dictionary: Ints, weights: NamedWeights, purpose: Purpose) -> ScoredGraph:
        """Score every edge with the given weights."""
        scores = graph.csls * np.float32(weights["vectors"]["csls"] / graph.spread)
        parts = {"vectors": scores.astype(np.float16)}
        for kind in self.sources.kinds:
            part, own = np.zeros_like(scores), weights.get(kind.name)
            if own is None:
                continue
            for start in range(0, len(scores), _BLOCK_EDGES):
                block = slice(start, start + _BLOCK_EDGES)
                for name, values in kind.columns(graph.pairs(block), dictionary):
                    part[block] += np.float32(own.get(name, 0)) * values
            scores += part
            parts[kind.name] = part.astype(np.float16)
        return ScoredGraph(graph, scores, parts, weights, purpose.contest)


def enough_pairs(pairs: Ints, dim: int) -> bool:
    """Say whether re-weighting on the pairs would generalise."""
    return len(pairs) >= _PAIRS_PER_DIMENSION * dim


def reweighted(alignment: Alignment, pairs: Ints) -> Alignment:
    """Whiten and re-weight both sides on pairs that come surest first. The vectors, and so the pivot space, stay."""
    sides, trust = alignment.sides(), _trust_in(pairs)
    centred = [normalizer(side.matrix, "center") for side in sides]
    matrices = reweighting_maps(*(normalized_rows(sides[i].matrix, pairs[:, i], centred[i]) * trust for i in (0, 1)))
    source, target = (each.then(Multiply(matrix)) for each, matrix in zip(centred, matrices, strict=True))
    return replace(alignment, source_transform=source, target_transform=target)


def _trust_in(pairs: Ints) -> Floats:
    """Return (n, 1) factors for fitting a map on pairs that come surest first. Common words' vectors are surer too."""
    return (np.linspace(1, 0, len(pairs), endpoint=False) * (1 + pairs[:, 0] / 1000) ** -0.25).astype(np.float32)[
        :, None
    ]


def one_to_one(graph: CandidateGraph, pairs: Ints) -> Ints:
    """Return the dictionary that evidence learns from: the pairs that are the first of both their words."""
    pairs = firsts_of_both(pairs)
    return pairs if len(pairs) else graph.pairs(graph.mutual(graph.csls))
