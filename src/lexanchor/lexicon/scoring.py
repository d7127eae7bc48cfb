"""Scoring candidate pairs by their vectors and by all other evidence. Self-learning and the reranker share this."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexanchor.core.alignment import Alignment
from lexanchor.core.corpus import Corpus
from lexanchor.core.run import Run
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.transform import Multiply, Transform, Unit
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.lexicon.direction import direction_bonuses, vector_trust
from lexanchor.lexicon.features import Features, word_traits
from lexanchor.lexicon.subwords import Pull, Relatives
from lexanchor.lexicon.weights import fit_weights
from lexanchor.mapping.normalization import normalized
from lexanchor.mapping.reweighting import reweighting_maps
from lexanchor.retrieval.graph import CandidateGraph, candidate_graph
from lexanchor.retrieval.induction import mutual_pairs
from lexanchor.retrieval.seeds import known_pairs, no_pairs
from lexanchor.retrieval.spelling import lookalikes


class _Emphasis(NamedTuple):
    """CSLS's weight, in units of its spread, factors on the fitted weights, and the pull of a word's relatives.

    The vectors choose the examples for the fit, so their own weight cannot come from it.
    """

    csls: float
    spelling: float
    others: float
    pull: Pull


_FOR_LEARNING = _Emphasis(0.8, 1, 1, Pull(12, 0.3))
# Confident pairs are more regular in frequency and form than the words that a look-up must also serve.
_FOR_LOOK_UPS = _Emphasis(0.65, 1.3, 0.5, Pull(14, 0.7))
# How far a candidate is held back by the other words that claim it.
_RIVALRY = 0.5
_PAIRS_PER_DIMENSION = 3
_FREQUENT_WORDS = 5000
_STARTING_WORDS = 12_000
_FINAL_DEPTH = 25
_BLOCK_EDGES = 200_000


@dataclass(frozen=True, eq=False)
class ScoredGraph:
    """Candidate pairs, scored in log odds.

    Attributes:
        graph: The pairs.
        by_vectors: (edges,) the part of the score that comes from CSLS.
        by_features: (edges,) the rest.
        weights: The features' weights.
        bonuses: What is added for look-ups from the source, and from the target, once rival claims are settled.
    """

    graph: CandidateGraph
    by_vectors: Floats
    by_features: Floats
    weights: dict[str, float]
    bonuses: tuple[Floats | float, Floats | float] = (0, 0)

    @cached_property
    def shares(self) -> tuple[Floats, Floats]:
        """Each edge's log probability among its source's edges, and among its target's, given the rival claims."""
        sources, targets = self.graph.sources, self.graph.targets
        scores, both = self.by_vectors + self.by_features, []
        for own, other, bonus in zip((sources, targets), (targets, sources), self.bonuses, strict=True):
            contested = scores - _RIVALRY * other.log_total(scores - _RIVALRY * own.log_total(scores))
            contested += bonus
            both.append(contested - own.log_total(contested))
        return both[0], both[1]

    @cached_property
    def mutual(self) -> NDArray[np.bool_]:
        """Marks the edges that are the first choice of both their words."""
        return self.graph.sources.is_best(self.shares[0]) & self.graph.targets.is_best(self.shares[1])

    @cached_property
    def agreement(self) -> float:
        """The share of frequent words for which the vectors and the other evidence, each alone, pick the same edge.

        The two views err independently, so this tells a good alignment from a poor one without gold.
        """
        graph = self.graph
        others = np.where(graph.near, self.by_features, -np.inf)
        picks = graph.sources.is_best(graph.csls) & (graph.sources.words < _FREQUENT_WORDS)
        return float(graph.sources.is_best(others)[picks].mean())


def _counts(side: Corpus | Vectors) -> Ints:
    if isinstance(side, Corpus):
        return side.count_array
    if side.counts is not None and np.max(side.counts) > 1:
        return np.asarray(side.counts, np.int64)
    # Vector files have no counts, and ones or shares say nothing. Zipf's law gives those of a hundred million tokens.
    return 10_000_000 // np.arange(1, len(side) + 1) + 1


class PairScorer:
    """Scores pairs among the `words` most frequent words of two vocabularies.

    `ignored` names evidence to do without, for ablations: "subwords" (all blending), "quotation", or the start of
    features' names. "lemma" covers every use of lemmas.
    """

    def __init__(
        self,
        source: Corpus | Vectors,
        target: Corpus | Vectors,
        words: int,
        run: Run,
        ignored: Collection[str] = (),
    ) -> None:
        self.words, self._run, self._ignored = words, run, tuple(ignored)
        sides = (source, target)
        texts = [TextSettings() if "lemma" in ignored else side.text for side in sides]
        self._traits = [word_traits(side.words[:words], text) for side, text in zip(sides, texts, strict=True)]
        counts = [_counts(side)[:words] for side in sides]
        self._relatives = [
            Relatives(side.words[:words], seen, traits.classes["lemma"])
            for side, seen, traits in zip(sides, counts, self._traits, strict=True)
        ]
        self._trust = list(map(vector_trust, counts))
        spellings = (traits.spellings for traits in self._traits)
        self._lookalikes = no_pairs() if "spelling" in ignored else lookalikes(*spellings)

    def prepare(self, source: Floats, target: Floats, pull: Pull = _FOR_LEARNING.pull) -> tuple[Floats, Floats]:
        """Return the scored words' vectors, centred and blended with their relatives'."""
        return self._blended(0, source, pull), self._blended(1, target, pull)

    def _blended(self, side: int, matrix: Floats, pull: Pull) -> Floats:
        matrix = normalized(matrix[: self.words])
        if "subwords" in self._ignored:
            return matrix
        matrix = self._relatives[side].blend(matrix, pull)
        return normalized(matrix)

    def score(self, x: Floats, z: Floats, pairs: Ints, depth: int) -> ScoredGraph:
        """Score each word's `depth` nearest neighbours and its lookalikes.

        Args:
            x: The source's vectors, from `prepare`.
            z: The target's.
            pairs: (n, 2), the dictionary so far. Both sides are whitened and re-weighted on it.
            depth: Neighbours for each word.
        """
        pairs = pairs[(pairs < self.words).all(axis=1)]
        return self.score_graph(self.link(*self.reweight(x, z, pairs), depth), pairs)

    def reweight(self, x: Floats, z: Floats, pairs: Ints) -> tuple[Floats, Floats]:
        """The first step of `score`. A caller that takes the steps itself can free each one's vectors."""
        if len(pairs) < _PAIRS_PER_DIMENSION * x.shape[1]:
            return x, z
        with threadpool_limits(self._run.threads):
            to_x, to_z = reweighting_maps(x[pairs[:, 0]], z[pairs[:, 1]])
            return Transform((Multiply(to_x), Unit())).apply(x), Transform((Multiply(to_z), Unit())).apply(z)

    def link(self, x: Floats, z: Floats, depth: int) -> CandidateGraph:
        """The second step of `score`."""
        return candidate_graph(x, z, depth, self._lookalikes, self._run)

    def score_graph(self, graph: CandidateGraph, pairs: Ints) -> ScoredGraph:
        """The last step of `score`."""
        # Correspondences are learned from one partner for each word.
        first_of_source, first_of_target = (np.unique(rows, return_index=True)[1] for rows in pairs.T)
        pairs = pairs[np.intersect1d(first_of_source, first_of_target)]
        if not len(pairs):
            pairs = graph.pairs(graph.mutual(graph.csls))
        return self._weigh(graph, pairs, _FOR_LEARNING)

    def for_look_ups(self, scored: ScoredGraph) -> ScoredGraph:
        """Score a graph again for ranking, with correspondences learned from its own best pairs."""
        graph = scored.graph
        scored = self._weigh(graph, graph.pairs(scored.mutual), _FOR_LOOK_UPS)
        words = (graph.sources.words, graph.targets.words)

        def bonuses(side: int) -> Floats:
            asked, offered = self._traits[side], self._traits[1 - side]
            total = direction_bonuses(asked, offered, words[side], words[1 - side], "quotation" not in self._ignored)
            total += (self._trust[side] - 1)[words[side]] * scored.by_vectors
            return total

        return replace(scored, bonuses=(bonuses(0), bonuses(1)))

    def _weigh(self, graph: CandidateGraph, pairs: Ints, emphasis: _Emphasis) -> ScoredGraph:
        features = Features(self._traits[0], self._traits[1], pairs, self._run.threads, self._ignored)
        with threadpool_limits(1):  # the products are too small to share
            weights = fit_weights(graph, features)
        for name in weights:
            is_spelling = name.startswith("spelling") and "frequency" not in name
            weights[name] *= emphasis.spelling if is_spelling else emphasis.others
        scores = np.zeros_like(graph.csls)
        for start in range(0, len(scores), _BLOCK_EDGES):
            part = slice(start, start + _BLOCK_EDGES)
            for name, values in features(graph.sources.words[part], graph.targets.words[part]):
                scores[part] += np.float32(weights[name]) * values
        return ScoredGraph(graph, graph.csls * np.float32(emphasis.csls / graph.spread), scores, weights)


def score_alignment(alignment: Alignment, run: Run, ignored: Collection[str] = ()) -> ScoredGraph:
    """Score the candidates of all searchable words, starting from the pairs that the frequent words form."""
    scorer = PairScorer(alignment.source, alignment.target, alignment.search_vocab, run, ignored)
    if alignment.method == "tuned-1":
        # Scoring re-weights, which must not be done twice; and the dictionary was chosen on blended vectors already.
        x, z = scorer.prepare(alignment.source.matrix, alignment.target.matrix, _FOR_LOOK_UPS.pull)
        pairs = known_pairs(alignment.dictionary.pairs, alignment.source, alignment.target)
    else:
        sides = zip(alignment.sides(), alignment.transforms(), strict=True)
        x, z = (transform.apply(side.matrix[: scorer.words]) for side, transform in sides)
        x, z = scorer.prepare(x, z, _FOR_LOOK_UPS.pull)
        pairs = mutual_pairs(x[:_STARTING_WORDS], z[:_STARTING_WORDS], run).pairs
    pairs = pairs[(pairs < scorer.words).all(axis=1)]
    x, z = scorer.reweight(x, z, pairs)
    graph = scorer.link(x, z, _FINAL_DEPTH)
    del x, z
    return scorer.for_look_ups(scorer.score_graph(graph, pairs))
