"""The best candidates of some query words, by cosine, CSLS or the reranker."""

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.entries import Retrieval
from lexanchor.core.transform import Unit
from lexanchor.core.types import Floats, Ints
from lexanchor.lexicon.reranker import reranked_lists
from lexanchor.retrieval.csls import NEIGHBOURHOOD, mean_similarity
from lexanchor.retrieval.space import search_space, unit_vectors

# Up to this many scores, NumPy is done before Numba would have loaded.
_DIRECT_SCORES = 40_000_000


# A candidate's row, score and confidence.
Scored = tuple[int, float, float | None]


def rank(alignment: Alignment, rows: Ints, depth: int, reverse: bool, retrieval: Retrieval) -> list[list[Scored]]:
    """Return at least `depth` candidates for the word at each row, or all that there are, best first."""
    if retrieval != "rerank":
        return _by_vectors(alignment, rows, depth, reverse, retrieval == "csls")
    columns, confidences = reranked_lists(alignment, reverse)
    lists: dict[int, list[Scored]] = {
        row: [
            (column, confidence, confidence)
            for column, confidence in zip(columns[row].tolist(), confidences[row].tolist(), strict=True)
            if column >= 0
        ]
        for row in rows.tolist()
        if row < len(columns)
    }
    short = [row for row in dict.fromkeys(rows.tolist()) if len(lists.get(row, ())) < depth]
    if short:
        # Past the reranker's list the order is by CSLS; a word too rare to have a list keeps its CSLS scores.
        for row, more in zip(short, _by_vectors(alignment, np.array(short), depth, reverse, True), strict=True):
            lists[row] = [*lists[row], *((column, 0.0, 0.0) for column, _, _ in more)] if row in lists else more
    return [lists[row] for row in rows.tolist()]


def _best(queries: Floats, candidates: Floats, penalty: Floats, k: int) -> tuple[Ints, Floats]:
    """Return each query's k best columns by product - penalty, and those scores; ties go to the lower column."""
    if len(queries) * len(candidates) > _DIRECT_SCORES:
        from lexanchor.kernels.sweep import sweep

        found = sweep(queries, candidates, row_k=k, column_k=0, column_penalty=penalty)[0]
        return found.indices.astype(np.int64), found.scores
    k = min(k, len(candidates))
    scores = queries @ candidates.T
    scores -= penalty
    columns = np.empty((len(queries), k), np.int64)
    for place, row in enumerate(scores):
        contenders = np.flatnonzero(row >= np.partition(row, -k)[-k])
        columns[place] = contenders[np.argsort(-row[contenders], kind="stable")[:k]]
    return columns, np.take_along_axis(scores, columns, axis=1)


def _by_vectors(alignment: Alignment, rows: Ints, k: int, reverse: bool, by_csls: bool) -> list[list[Scored]]:
    searched, candidates = unit_vectors(alignment, reverse)
    no_penalty = np.zeros(len(candidates), np.float32)
    searchable = np.minimum(rows, len(searched) - 1)
    queries, rare = searched[searchable], rows != searchable
    if rare.any():
        transform = alignment.transforms(reverse)[0].then(Unit())
        queries[rare] = transform.apply(alignment.sides(reverse)[0].matrix[rows[rare]])
    if by_csls:
        space = search_space(alignment, reverse)
        query_hubness = space.query_hubness[searchable]
        if rare.any():
            query_hubness[rare] = mean_similarity(_best(queries[rare], candidates, no_penalty, NEIGHBOURHOOD)[1])
        columns, scores = _best(queries, candidates, np.asarray(space.candidate_hubness / 2, np.float32), k)
        scores *= 2
        scores -= query_hubness[:, None]
    else:
        columns, scores = _best(queries, candidates, no_penalty, k)
    return [
        [(column, score, None) for column, score in zip(*found, strict=True)]
        for found in zip(columns.tolist(), scores.tolist(), strict=True)
    ]
