"""Whether confidences mean what they say."""

from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from lexanchor.evaluation.predictions import Prediction

_BINS = 10


class Bin(NamedTuple):
    """Words of similar confidence. Both shares run from 0 to 1."""

    confidence: float
    accuracy: float
    words: int


def reliability(predictions: Iterable[Prediction]) -> list[Bin]:
    """Sort covered words into ten equal-width bins by their first candidate's confidence; leave out empty bins."""
    bins: list[list[tuple[float, bool]]] = [[] for _ in range(_BINS)]
    for prediction in predictions:
        if prediction.covered and prediction.confidence is not None:
            bins[min(int(prediction.confidence * _BINS), _BINS - 1)].append((prediction.confidence, prediction.correct))
    return [
        Bin(fmean(confidence for confidence, _ in members), fmean(correct for _, correct in members), len(members))
        for members in bins
        if members
    ]


def calibration_error(predictions: Iterable[Prediction]) -> float | None:
    """Return the expected calibration error, from 0 to 1, or None when there are no confidences."""
    bins = reliability(predictions)
    if not bins:
        return None
    return fmean([abs(one.confidence - one.accuracy) for one in bins], [one.words for one in bins])
