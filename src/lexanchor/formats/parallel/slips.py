"""Finding where two texts stop translating each other, from the lengths of their lines (Gale and Church 1993)."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.types import Ints

Scores: TypeAlias = NDArray[np.float64]

# How much likelier a stretch must be as unrelated lines than as translations, as a natural logarithm.
_LEAST_EVIDENCE = 8.0
# The share of true pairs whose lengths say nothing.
_FREE_TRANSLATIONS = 0.1
_WINDOW = 100
_FARTHEST = 3000
# Among translations, lengths correlate by 0.7 to 0.95.
_UNRELATED = 0.3


class Slip(NamedTuple):
    """Pairs `start` to `stop` do not match. If `lag` is known, source i goes with target i + lag at their start."""

    start: int
    stop: int
    lag: int | None


def find_slip(source: Ints, target: Ints) -> Slip | None:
    """Return the worst stretch that is out of step, given the (pairs,) lengths of each side."""
    if len(source) < 20 or not np.ptp(source) or not np.ptp(target):
        return None
    x, y = _scores(source), _scores(target)
    windows = np.array_split(np.arange(len(x)), np.clip(len(x) // _WINDOW, 1, 1000))
    rho = np.clip(np.quantile([_correlation(x[rows], y[rows]) for rows in windows], 0.8), 0.7, 0.9)
    against = np.concatenate([[0], -_fit(x, y, rho).cumsum()])
    rises = against - np.minimum.accumulate(against)
    stop = int(rises.argmax())
    start = int(against[: stop + 1].argmin())
    if rises[stop] < _LEAST_EVIDENCE:
        return None
    # The last few pairs may fit by chance.
    if rises[-1] > rises[stop] - _LEAST_EVIDENCE and stop - start > 2 * (len(x) - stop):
        stop = len(x)
    lag = _lag(x, y, np.arange(start, min(stop, start + _WINDOW)), rho)
    if lag is None:
        unrelated = stop - start >= _WINDOW / 2 and _correlation(x[start:stop], y[start:stop]) < _UNRELATED
        return Slip(start, stop, None) if unrelated else None
    # The place is told more exactly by where the shifted pairs begin to fit better.
    rows = np.arange(max(0, start - _WINDOW), min(stop, start + _WINDOW // 2))
    gains = _shifted_fits(x, y, rows, np.array([lag]), rho)[0] - _fit(x[rows], y[rows], rho)
    return Slip(int(rows[np.concatenate([[0], gains.cumsum()[:-1]]).argmin()]), stop, lag)


def _scores(lengths: Ints) -> Scores:
    """Return each length's rank as a normal score, which makes scripts comparable and tames outliers."""
    from scipy.special import ndtri

    ordered = np.sort(lengths)
    return ndtri((ordered.searchsorted(lengths) + ordered.searchsorted(lengths, "right")) / (2 * len(lengths)))


def _correlation(x: Scores, y: Scores) -> float:
    return float(np.mean((x - x.mean()) * (y - y.mean())) / max(x.std() * y.std(), 1e-9))


def _fit(x: Scores, y: Scores, rho: float) -> Scores:
    """Return each pair's log odds of being a translation, in which the scores correlate by `rho`."""
    odds = np.exp((2 * rho * x * y - rho**2 * (x * x + y * y)) / (2 - 2 * rho**2)) / np.sqrt(1 - rho**2)
    return np.log(_FREE_TRANSLATIONS + (1 - _FREE_TRANSLATIONS) * odds)


def _shifted_fits(x: Scores, y: Scores, rows: Ints, lags: Ints, rho: float) -> Scores:
    others = rows + lags[:, None]  # (lags, rows)
    return np.where((others >= 0) & (others < len(y)), _fit(x[rows], y.take(others, mode="clip"), rho), 0)


def _lag(x: Scores, y: Scores, rows: Ints, rho: float) -> int | None:
    """Return the shift of the target under which the `rows` are plainly translations."""
    lags = np.arange(-_FARTHEST, _FARTHEST + 1)
    fits = _shifted_fits(x, y, rows, lags, rho)
    # A further slip may follow soon, so the best opening counts. A far shift is less likely than a near one.
    evidence = fits.cumsum(axis=1).max(axis=1) - 2 * np.log1p(np.abs(lags))
    evidence[_FARTHEST] = 0
    return int(lags[evidence.argmax()]) if evidence.max() > _LEAST_EVIDENCE else None
