"""Learning curves and the reliability plot, as SVG that is fit for a file or a page."""

import io
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from lexanchor.core.errors import InputError
from lexanchor.evaluation.calibration import calibration_error, reliability
from lexanchor.evaluation.predictions import Prediction

_BLUE, GREY = "#1d5fa8", "#5f6b76"
_CURVES = {
    "p_at_1": "P@1 on the monitored dictionary (%)",
    "validation_p_at_1": "P@1 on the validation pairs (%)",
    "size": "Pairs in the induced dictionary",
    "similarity": "Mean similarity of the pairs",
    "error": "Matching error",
    "keep": "Share of the scores kept",
}
_MOST_MARKERS = 40


def learning_curves(history: Sequence[Mapping[str, Any]]) -> list[str]:
    """Return a plot of each quantity that the history records. A dashed line marks each restart."""
    return [_curve(history, key) for key in _CURVES if any(record.get(key) is not None for record in history)]


def reliability_plot(predictions: Iterable[Prediction]) -> str:
    """Plot accuracy against confidence for an evaluation's `predictions`. Return the SVG.

    Raises:
        InputError: The predictions have no confidences.
    """
    predictions = list(predictions)
    error = calibration_error(predictions)
    if error is None:
        raise InputError("These predictions have no confidences to plot. Evaluate a model that has a reranker.")
    confidences, accuracies, words = zip(*reliability(predictions), strict=True)
    with styled_figure("reliability", 4.4, 5) as figure:
        curve, counts = figure.subplots(2, sharex=True, height_ratios=(4, 1))
        curve.plot((0, 1), (0, 1), "--", color=GREY, linewidth=1, label="Perfect calibration")
        curve.plot(confidences, accuracies, "o-", color=_BLUE, clip_on=False, label="Observed")
        curve.set(title=f"Expected calibration error {error:.3f}", ylabel="Share that is right", ylim=(0, 1))
        curve.legend(loc="best", frameon=False)
        counts.bar_label(counts.bar(confidences, words, width=0.04, color=_BLUE), fontsize=8)
        counts.set(xlabel="Confidence of the first candidate", ylabel="Words", xlim=(0, 1), ylim=(0, 1.3 * max(words)))
        return as_svg(figure)


def _curve(history: Sequence[Mapping[str, Any]], key: str) -> str:
    with styled_figure(key, 4.4, 3) as figure:
        axes = figure.subplots()
        axes.set_title(_CURVES[key])
        if all("rate" in record for record in history):
            _draw_trials(axes, history, key)
        else:
            _draw_runs(axes, history, key)
        return as_svg(figure)


def _draw_trials(axes: Axes, history: Sequence[Mapping[str, Any]], key: str) -> None:
    """RCSLS records one trial for each step size."""
    rates, values = zip(*sorted((record["rate"], record[key]) for record in history), strict=True)
    axes.semilogx(rates, values, "o-", color=_BLUE)
    axes.set_xticks(rates, [f"{rate:g}" for rate in rates])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlabel("Step size")


def _draw_runs(axes: Axes, history: Sequence[Mapping[str, Any]], key: str) -> None:
    numbered = enumerate(history, history[0].get("step", 1))
    runs = [(run, list(records)) for run, records in groupby(numbered, lambda pair: pair[1].get("run"))]
    for place, (run, records) in enumerate(runs):
        steps = [step for step, _ in records]
        marker = "o" if len(history) <= _MOST_MARKERS or len(steps) == 1 else ""
        values = np.array([record.get(key) for _, record in records], float)  # None becomes NaN, a gap
        axes.plot(steps, values, color=_BLUE, marker=marker, markersize=3.5)
        if place:
            axes.axvline(steps[0] - 0.5, color=GREY, linestyle="--", linewidth=1)
        if run is not None and len(runs) > 1:
            middle = (steps[0] + steps[-1]) / 2
            axes.text(middle, 0.03, f"run {run}", color=GREY, ha="center", transform=axes.get_xaxis_transform())
    axes.margins(y=0.15)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    axes.set_xlabel("Re-induction" if "run" in history[-1] else "Step")


@contextmanager
def styled_figure(name: str, width: float, height: float) -> Iterator[Figure]:
    """Yield a figure in our style, whatever the user's is. Its name keeps its ids apart from other figures'."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": name, "font.size": 9})
        matplotlib.rc("axes.spines", top=False, right=False)
        matplotlib.rc("axes", grid=True, axisbelow=True, titlesize=10, titlelocation="left", edgecolor=GREY)
        matplotlib.rc("grid", color="#e8ebee")
        yield Figure((width, height), layout="constrained")


def as_svg(figure: Figure) -> str:
    """Return the figure as SVG, the same for the same data."""
    text = io.StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # text stays text, and the viewer's fonts draw it
        figure.savefig(text, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    svg = text.getvalue()
    # In a page, the prologue has no place, and the groups' ids would repeat from plot to plot.
    return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])
