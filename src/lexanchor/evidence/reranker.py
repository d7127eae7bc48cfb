"""The reranker: each word's best candidates by all the evidence, with their confidence and the reasons for them.

A model stores the finished lists. Look-ups only read them, and a later release's evidence cannot change them.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.alignment import DIRECTIONS, REASON_UNIT, Alignment, Reranker
from lexanchor.core.events import Progress
from lexanchor.core.run import Run
from lexanchor.core.types import Ints
from lexanchor.evidence.confidence import COEFFICIENTS, list_confidences, quality_of
from lexanchor.evidence.diagnosis import FAILED_CONFIDENCE, common_words, diagnosis_of
from lexanchor.evidence.kinds import Sources, gather, plain_kinds
from lexanchor.evidence.ranking import ranked
from lexanchor.evidence.scoring import ScoredGraph
from lexanchor.evidence.vocabulary import Vocabulary, vocabulary_of

_LISTED = 20
_STAGE = "Fitting the reranker"


def vocabularies(alignment: Alignment) -> list[Vocabulary]:
    """Return the words that a reranker ranks."""
    return [vocabulary_of(side, alignment.search_vocab) for side in alignment.sides()]


def plain_sources(alignment: Alignment, run: Run) -> Sources:
    """Return the evidence that every model has."""
    source, target = vocabularies(alignment)
    return gather(source, target, (), run)


def reranked(alignment: Alignment, sources: Sources, run: Run, news: Sequence[Ints] = ()) -> Alignment:
    """Return the alignment with a reranker that weighs the sources, and with the diagnosis that follows from it."""
    run.callback(Progress(_STAGE, 0, 1))
    scored, sources, pairs = ranked(alignment, sources, run, news)
    kinds, arrays = plain_kinds(sources.kinds)
    arrays["pairs"] = pairs.astype(np.int32)
    for reverse, name in enumerate(DIRECTIONS):
        asked, offered = scored.graph.ends(bool(reverse))
        edges = asked.top(scored.shares[reverse], _LISTED)
        arrays[f"{name}-candidates"] = np.where(edges < 0, -1, offered.words[edges]).astype(np.int32)
        arrays[f"{name}-shares"] = np.where(edges < 0, -np.inf, scored.shares[reverse][edges]).astype(np.float16)
        arrays[f"{name}-reasons"] = _reasons(scored, bool(reverse), edges)
    parameters = {"weights": scored.weights, "evidence": kinds, "reasons": [*scored.parts, "rivalry", "direction"]}
    del scored
    alignment = with_confidence(replace(alignment, reranker=Reranker(parameters, arrays)), sources, run)
    run.callback(Progress(_STAGE, 1, 1))
    return alignment


def with_confidence(alignment: Alignment, sources: Sources, run: Run, coefficients: Any = COEFFICIENTS) -> Alignment:
    """Give a reranker's lists their confidence, and the model its diagnosis, which bounds that."""
    lists = alignment.reranker
    assert lists
    quality = quality_of(alignment, lists.arrays["pairs"], run)
    found = list_confidences(lists, quality, coefficients)
    diagnosis = diagnosis_of(found["forward-confidences"][common_words(sources, lists), 0], quality, lists.parameters)
    if diagnosis and diagnosis.failed:
        found = {name: np.minimum(chances, np.float32(FAILED_CONFIDENCE)) for name, chances in found.items()}
    reranker = Reranker({**lists.parameters, **quality._asdict()}, {**lists.arrays, **found})
    return replace(alignment, reranker=reranker, diagnosis=diagnosis)


def _reasons(scored: ScoredGraph, reverse: bool, edges: Ints) -> NDArray[np.int8]:
    """Return (words, listed, parts): how far each part of the score favours a candidate over the word's others."""
    parts: list[Any] = [*scored.parts.values(), -scored.contest * scored.rivalry(reverse), scored.bonuses[reverse]]
    reasons, listed = np.empty((*edges.shape, len(parts)), np.int8), edges >= 0
    for at, part in enumerate(parts):
        values = np.where(listed, part[edges], 0).astype(np.float32)
        values -= values.sum(axis=1, keepdims=True) / np.maximum(listed.sum(axis=1, keepdims=True), 1)
        reasons[:, :, at] = np.clip(np.rint(values / REASON_UNIT), -127, 127)
    return reasons
