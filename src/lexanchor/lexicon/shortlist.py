"""The best candidates of some query words, by cosine or CSLS."""

from typing import NamedTuple

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.transform import Unit
from lexanchor.core.types import Floats, Ints
from lexanchor.retrieval.csls import NEIGHBOURHOOD, mean_similarity
from lexanchor.retrieval.space import search_space

# Up to this many scores, NumPy is done before Numba would have loaded.
_DIRECT_SCORES = 40_000_000


class Shortlist(NamedTuple):
    """Candidates for the (n,) query `rows`: (n, k) `columns`, best first, with their cosines and CSLS scores."""

    rows: Ints
    columns: Ints
    cosines: Floats
    csls: Floats


def _best(queries: Floats, candidates: Floats, penalty: Floats, k: int, threads: int | None) -> tuple[Ints, Floats]:
    """Return each query's k best columns by product - penalty, and those scores; ties go to the lower column."""
    if len(queries) * len(candidates) > _DIRECT_SCORES:
        from lexanchor.kernels.sweep import sweep

        found = sweep(queries, candidates, row_k=k, column_k=0, column_penalty=penalty, threads=threads)[0]
        return found.indices.astype(np.int64), found.scores
    k = min(k, len(candidates))
    scores = queries @ candidates.T
    scores -= penalty
    columns = np.empty((len(queries), k), np.int64)
    for place, row in enumerate(scores):
        contenders = np.flatnonzero(row >= np.partition(row, -k)[-k])
        columns[place] = contenders[np.argsort(-row[contenders], kind="stable")[:k]]
    return columns, np.take_along_axis(scores, columns, axis=1)


def shortlist(
    alignment: Alignment, rows: Ints, k: int, *, reverse: bool, by_csls: bool = True, threads: int | None = None
) -> Shortlist:
    """Rank the searchable words of the other language for the words at `rows`."""
    space = search_space(alignment, reverse, threads)
    no_penalty = np.zeros_like(space.candidate_hubness)
    searchable = np.minimum(rows, len(space.queries) - 1)
    queries, query_hubness = space.queries[searchable], space.query_hubness[searchable]
    rare = rows != searchable
    if rare.any():
        transform = alignment.transforms(reverse)[0].then(Unit())
        queries[rare] = transform.apply(alignment.sides(reverse)[0].matrix[rows[rare]])
        nearest = _best(queries[rare], space.candidates, no_penalty, NEIGHBOURHOOD, threads)[1]
        query_hubness[rare] = mean_similarity(nearest)
    penalty = space.candidate_hubness / 2 if by_csls else no_penalty
    columns, scores = _best(queries, space.candidates, penalty, k, threads)
    cosines = scores + penalty[columns]
    return Shortlist(rows, columns, cosines, 2 * cosines - query_hubness[:, None] - space.candidate_hubness[columns])
