"""The final ranking: every searchable word's candidates, scored for look-ups in both directions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence import direction
from lexanchor.evidence.blending import Pull
from lexanchor.evidence.closeness import closeness
from lexanchor.evidence.frozen import UsersScorer
from lexanchor.evidence.growing import GROWN_WORDS, best_grown
from lexanchor.evidence.judging import Marks, columns_of, pulled_weights, users_choices
from lexanchor.evidence.kinds import Sources
from lexanchor.evidence.scoring import LEARNING, Engine, Purpose, ScoredGraph, enough_pairs, one_to_one
from lexanchor.retrieval.graph import CandidateGraph
from lexanchor.retrieval.induction import mutual_pairs
from lexanchor.retrieval.seeds import known_pairs, rejected_pairs, without

_DEPTH = 25
# Constants for look-ups, between distant languages and between close ones. Close languages match form for form and
# rank for rank. Between distant ones many forms have one translation, which is usually a common word.
_CSLS = (1.2, 0.75)
_CONTEST = (0.25, 0.4)
_POOLING = (1, 0)
_COMMONER = (1, 0.5)
_PULL = Pull(14, 0.7)
# An encoder has read the words' letters, so its surest pairs are cognates and common words, and they earn spelling and
# frequency large weights for what it knows already. Those should only settle near ties.
_ENCODERS_CSLS = 9
# In log odds. A rejected pair must not hold back its words' other candidates.
REJECTION = 30


class Ranking(NamedTuple):
    """The scores, their sources with a user's own kinds frozen, and the (n, 2) pairs behind the vectors' map."""

    scored: ScoredGraph
    sources: Sources
    pairs: Ints


def ranked(alignment: Alignment, sources: Sources, run: Run, news: Sequence[Ints] = ()) -> Ranking:
    """Score the candidates of all searchable words.

    `news` are (n, 2) pairs that the vectors were aligned without. They may give a better map than the model has.
    """
    close = closeness(alignment, run)
    csls, contest, pooling, commoner = (
        float(np.interp(close, (0, 1), ends)) for ends in (_CSLS, _CONTEST, _POOLING, _COMMONER)
    )
    if all("encoder" in side.settings for side in alignment.sides()):
        csls = _ENCODERS_CSLS
    purpose = Purpose(csls, contest, True, _PULL, pooling)
    engine = Engine(sources, alignment.search_vocab, run)
    right, wrong = users_pairs(alignment)
    graph, pairs = _candidates(alignment, engine, purpose, wrong, news, run)
    engine.sources = sources = _frozen(sources, graph, one_to_one(graph, pairs))
    # Correspondences are learned again, from the pairs that all the evidence prefers.
    dictionary = without(graph.pairs(engine.weighed(graph, pairs, LEARNING).mutual), wrong)
    scored = engine.weighed(graph, dictionary, purpose)
    weights = {**scored.weights, "direction": {**direction.WEIGHTS, "commoner candidate": commoner}}
    edges, picked = users_choices(graph.sources.words, graph.holds(right), graph.holds(wrong))
    if edges.any():
        columns = columns_of(graph, edges, sources, dictionary)
        columns |= {("direction", name): values for name, values in _direction(scored, sources, False, edges)}
        rivalry = -scored.contest * scored.rivalry(False)[edges]
        weights = pulled_weights(weights, columns, rivalry, graph.sources.words[edges], picked[edges])
        scored = engine.scored(graph, dictionary, weights, purpose)
    forward, backward = (
        sum(np.float32(weights["direction"][name]) * values for name, values in _direction(scored, sources, reverse))
        for reverse in (False, True)
    )
    scores = np.where(graph.holds(wrong), scored.scores - REJECTION, scored.scores)
    return Ranking(replace(scored, scores=scores, weights=weights, bonuses=(forward, backward)), sources, pairs)


def users_pairs(alignment: Alignment) -> tuple[Ints, Ints]:
    """Return the searchable (n, 2) pairs that the user listed or accepted, and those that she rejected."""
    wrong = rejected_pairs(alignment.verdicts, *alignment.sides())
    listed = [pair for pair in alignment.seed.pairs if pair not in alignment.seed.guessed]
    right = without(known_pairs([*alignment.verdicts.accepted, *listed], *alignment.sides()), wrong)
    return right[(right < alignment.search_vocab).all(axis=1)], wrong[(wrong < alignment.search_vocab).all(axis=1)]


def _candidates(
    alignment: Alignment, engine: Engine, purpose: Purpose, wrong: Ints, news: Sequence[Ints], run: Run
) -> tuple[CandidateGraph, Ints]:
    """Return the candidates, and the pairs on which the vectors were re-weighted for them."""
    pivot = alignment.pivot_transform
    # Vectors that share a space as they are come with their dictionary. Re-weighting must not be done twice.
    anchored = pivot is not None and not pivot.steps and len(alignment.dictionary) > 0
    x, z = (
        engine.blended(at, side.matrix if anchored else transform.apply(side.matrix[: engine.words]), purpose)
        for at, (side, transform) in enumerate(zip(alignment.sides(), alignment.transforms(), strict=True))
    )
    if alignment.reranker and "pairs" in alignment.reranker.arrays:
        pairs = alignment.reranker.arrays["pairs"]
    elif anchored:
        pairs = known_pairs(alignment.dictionary.pairs, *alignment.sides())
    else:
        pairs = mutual_pairs(x[:GROWN_WORDS], z[:GROWN_WORDS], run).pairs
    if news and enough_pairs(np.concatenate(news), x.shape[1]):
        small = Engine(engine.sources, min(GROWN_WORDS, engine.words), run)
        pairs = best_grown(small, x[: small.words], z[: small.words], [pairs, np.concatenate(news)])
    pairs = without(engine.within(pairs), wrong)
    x, z = engine.reweight(x, z, pairs)
    return engine.link(x, z, _DEPTH), pairs


def _frozen(sources: Sources, graph: CandidateGraph, dictionary: Ints) -> Sources:
    kinds = [
        replace(kind, scorer=kind.scorer.frozen(graph.pairs(slice(None)), dictionary))
        if isinstance(kind.scorer, UsersScorer)
        else kind
        for kind in sources.kinds
    ]
    return replace(sources, kinds=kinds)


def _direction(
    scored: ScoredGraph, sources: Sources, reverse: bool, edges: Marks | None = None
) -> Iterator[tuple[str, Floats]]:
    chosen = slice(None) if edges is None else edges
    asked, offered = (sources.target, sources.source) if reverse else (sources.source, sources.target)
    rows, columns = (end.words[chosen] for end in scored.graph.ends(reverse))
    found = direction.direction_columns(
        asked, offered, rows, columns, scored.parts["vectors"][chosen].astype(np.float32)
    )
    return zip(direction.WEIGHTS, found, strict=True)
