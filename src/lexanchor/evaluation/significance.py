"""Paired tests and bootstrap intervals."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

RESAMPLES = 1000
# Resampling fewer runs gives far too narrow an interval: that of two misses half the time.
BOOTSTRAP_FROM_RUNS = 5
_VALUES_AT_ONCE = 1 << 22


class Verdict(NamedTuple):
    """The name of a two-sided test, and its p-value."""

    test: str
    p_value: float


def bootstrap_interval(values: NDArray[np.float64], seed: int = 0) -> tuple[float, float]:
    """Return the 95% percentile interval of the mean of (n,) values."""
    if _constant(values):
        return float(values.mean()), float(values.mean())
    low, high = stats.bootstrap(
        (values,),
        np.mean,
        n_resamples=RESAMPLES,
        batch=max(1, _VALUES_AT_ONCE // len(values)),
        method="percentile",
        rng=np.random.default_rng(seed),
    ).confidence_interval
    return float(low), float(high)


def interval_over_runs(values: NDArray[np.float64], seed: int = 0) -> tuple[float, float]:
    """Return the 95% interval of the mean of (runs,) values: the bootstrap's, or Student's for only a few."""
    if len(values) >= BOOTSTRAP_FROM_RUNS or _constant(values):
        return bootstrap_interval(values, seed)
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    return float(low), float(high)


def over_words(differences: NDArray[np.float64]) -> Verdict:
    """Test (words,) differences of right and wrong. Only the words that one system alone gets right count."""
    return Verdict("exact McNemar test", _sign_test(differences))


def over_runs(differences: NDArray[np.float64]) -> Verdict:
    """Test (runs,) differences of scores."""
    if _constant(differences):  # t is undefined without variance.
        return Verdict("sign test", _sign_test(differences))
    return Verdict("paired t-test", float(stats.ttest_1samp(differences, 0).pvalue))


def _sign_test(differences: NDArray[np.float64]) -> float:
    decided = int(np.count_nonzero(differences))
    return float(stats.binomtest(int(np.sum(differences > 0)), decided).pvalue) if decided else 1.0


def _constant(values: NDArray[np.float64]) -> bool:
    return bool(np.ptp(values) < 1e-9)
