"""Where the weights come from: the pairs that each independent kind is sure of, and then those that a user gave."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.kinds import UNKNOWN, Kind, Sources
from lexanchor.evidence.weighing import Examples, Weights, weigh
from lexanchor.retrieval.graph import CandidateGraph
from lexanchor.retrieval.spelling import similarities

# The name of a kind, to the names of its columns, to their weights.
NamedWeights: TypeAlias = dict[str, dict[str, float]]
Columns: TypeAlias = dict[tuple[str, str], Floats]
Marks: TypeAlias = NDArray[np.bool_]

_EXAMPLES = 3000
_WRONG = (0.3, 0.98)
_FIRMNESS = 0.6
_ALIKE = 0.6
# Emphasised, a weight that is only noise would shape the next dictionary, and grow with each round.
_NEGLIGIBLE = 0.1
_JUDGES_FIRMNESS = 0.02
_LEAST_SHARE_IF_PROVEN = 0.7
# The weights found without a user's pairs count for as much as this many of them.
_WORTH_OF_PRIOR = 50
_USERS_WRONG = (0.05, 0.98)


def fitted_weights(
    graph: CandidateGraph, sources: Sources, dictionary: Ints, csls: float, emphasised: bool
) -> NamedWeights:
    """Fit every kind's weights on the picks of the vectors, and of each other kind that judges.

    `csls` is the vectors' weight. The emphasis of a judge always applies, and that of the others if `emphasised`.
    """
    judged = list(_judged(graph, sources))
    used = np.logical_or.reduce([options for _, options, _ in judged])
    columns = columns_of(graph, used, sources, dictionary)
    table = np.column_stack(list(columns.values()))
    owners = np.array([owner for owner, _ in columns])
    wrong = _WRONG if len(judged) > 1 else (_WRONG[0], _WRONG[0])
    # A judge's columns may have any scale, and be nearly alike. So they are standardised, and held more firmly.
    is_judges = np.isin(owners, [kind.name for kind in sources.kinds if kind.judges])
    scales = np.where(is_judges, table.std(axis=0, dtype=np.float64), 0)
    scales[scales == 0] = 1
    table = ((table - is_judges * table.mean(axis=0, dtype=np.float64)) / scales).astype(np.float32)
    judges = [
        Examples(table[options[used]] * (owners != name), graph.sources.words[options], picked[options], wrong)
        for name, options, picked in judged
    ]
    # An encoder that only knows the letters would look right on names and loans, and be trusted on all other words.
    by_vectors, limited = judges[0], np.isin(owners, [kind.name for kind in sources.kinds if kind.most < np.inf])
    by_vectors.options[np.ix_(_spelled_alike(graph, sources, *judged[0][1:]), limited)] = 0
    is_csls = owners == "vectors"
    firmness = _FIRMNESS + is_judges * _JUDGES_FIRMNESS * np.count_nonzero(by_vectors.picked)
    with threadpool_limits(1):  # the products are too small to share
        fitted = weigh(judges, is_csls * csls, firmness) / scales
    # The other judges' picks tell how good the vectors are alone, and not how much they add.
    fitted[is_csls] = csls
    # Having been encoded only shows that a word is common. Fitted apart, that earns the encoder no weight.
    fitted[limited & [name.endswith(UNKNOWN) for _, name in columns]] = 0
    for kind in sources.kinds:
        if emphasised or kind.judges:
            own = owners == kind.name
            fitted[own] *= _emphasis(kind, float(fitted[own].sum())) * (csls if kind.judges else 1)
            if kind.is_proven and fitted[own].sum() < _LEAST_SHARE_IF_PROVEN * kind.most * csls:
                # Vectors that know nothing vouch for nothing, and that is when the translations are needed most.
                fitted[own] = kind.most * csls / own.sum()
    return _named(columns, fitted)


def _emphasis(kind: Kind, total: float) -> float:
    if kind.most == np.inf:
        return kind.emphasis
    return min(kind.emphasis * (total - _NEGLIGIBLE), kind.most) / total if total > _NEGLIGIBLE else 0


def columns_of(graph: CandidateGraph, edges: Marks, sources: Sources, dictionary: Ints) -> Columns:
    """Return all columns of some edges, by their kind's name and their own."""
    columns = {("vectors", "csls"): graph.csls[edges] / np.float32(graph.spread)}
    for kind in sources.kinds:
        columns |= {(kind.name, name): values for name, values in kind.columns(graph.pairs(edges), dictionary)}
    return columns


def _judged(graph: CandidateGraph, sources: Sources) -> Iterator[tuple[str, Marks, Marks]]:
    """Yield each judge's name, the edges among which it chose for the words that it is surest of, and its picks."""
    words, agreed = graph.sources.words, graph.mutual(graph.csls)
    edges = np.flatnonzero(agreed)
    confident = edges[np.argsort(-graph.csls[edges], kind="stable")[: min(_EXAMPLES, len(edges) // 2 + 1)]]
    yield "vectors", np.isin(words, words[confident]) & (graph.near | agreed), agreed
    for kind in sources.kinds:
        # Only among neighbours. A pick is always a candidate, so among all candidates distance would look like merit.
        if (picked := graph.holds(kind.picks) & graph.near).any():
            yield kind.name, np.isin(words, words[picked]) & graph.near, picked


def _spelled_alike(graph: CandidateGraph, sources: Sources, options: Marks, picked: Marks) -> Marks:
    """Mark those of the options whose word's pick looks like it."""
    rows, columns = graph.pairs(options & picked).T
    alike = similarities(sources.source.spellings[rows], sources.target.spellings[columns]) >= _ALIKE
    return np.isin(graph.sources.words[options], rows[alike])


def users_choices(words: Ints, accepted: Marks, rejected: Marks) -> tuple[Marks, Marks]:
    """Mark the edges of the words that a user ruled on, and those that may be right: hers, or else all the rest."""
    picked = np.where(np.isin(words, words[accepted]), accepted, ~rejected)
    ruled = np.intersect1d(words[accepted | rejected], words[picked])
    return np.isin(words, ruled[:: len(ruled) // _EXAMPLES + 1]), picked


def pulled_weights(
    weights: Mapping[str, Mapping[str, float]], columns: Columns, fixed: Floats, groups: Ints, picked: Marks
) -> NamedWeights:
    """Return the weights as a user's choices move them. `fixed` is the part of each option's score that stays.

    A reviewer mostly accepts what was ranked first, which would only make every score more extreme. So the choices
    change the weights' proportions, and the scores keep their spread.
    """
    table = np.column_stack(list(columns.values()))
    _, starts, group, sizes = np.unique(groups, return_index=True, return_inverse=True, return_counts=True)
    table -= (np.add.reduceat(table, starts) / sizes[:, None])[group]
    prior = np.array([weights[owner].get(name, 0) for owner, name in columns])
    options = np.column_stack([table, table @ prior + fixed]).astype(np.float32)
    # A change costs as much as it changes the scores among each word's likely candidates.
    chances = np.exp(np.minimum(options[:, -1] - np.maximum.reduceat(options[:, -1], starts)[group], 0) / 2)
    spreads = (chances / chances.sum()) @ table**2
    firmness = np.append(_WORTH_OF_PRIOR * spreads + _FIRMNESS, _WORTH_OF_PRIOR)
    with threadpool_limits(1):
        found = weigh([Examples(options, groups, picked, _USERS_WRONG)], np.eye(len(firmness))[-1], firmness)
    pulled = prior * max(found[-1], 0.1) + found[:-1]
    return _named(columns, pulled * np.std(table @ prior) / max(float(np.std(table @ pulled)), 1e-6))


def _named(columns: Columns, values: Weights) -> NamedWeights:
    weights: NamedWeights = {}
    for (owner, name), weight in zip(columns, values.tolist(), strict=True):
        weights.setdefault(owner, {})[name] = weight
    return weights
