"""Several systems' learning curves in one plot."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from lexanchor.reports.plots import GREY, as_svg, styled_figure

_MARKERS = "osD^v<>"


@dataclass(frozen=True)
class Panel:
    """One language pair: each system's re-inductions, with `run`, `step`, `steps` and `p_at_1`; and level lines."""

    title: str
    curves: Mapping[str, Sequence[Mapping[str, Any]]]
    levels: Mapping[str, float]


def compared_curves(panels: Sequence[Panel]) -> str:
    """Return an SVG with a plot for each panel. A dashed line marks each restart."""
    with styled_figure("curves", 7.5, 3.2 * len(panels)) as figure:
        for axes, panel in zip(figure.subplots(len(panels), squeeze=False)[:, 0], panels, strict=True):
            _draw(axes, panel)
        return as_svg(figure)


def _draw(axes: Axes, panel: Panel) -> None:
    lines = []
    for place, records in enumerate(panel.curves.values()):
        # In runs, so that systems with different numbers of re-inductions restart at the same place.
        elapsed = [record["run"] - 1 + record["step"] / record["steps"] for record in records]
        scores, marker = [record["p_at_1"] for record in records], _MARKERS[place % len(_MARKERS)]
        lines += axes.plot(elapsed, scores, marker=marker, markersize=3.5, markevery=1 + len(records) // 40)
    lines += [axes.axhline(level, color="black", linestyle=":", linewidth=1.2) for level in panel.levels.values()]
    names = [*panel.curves, *panel.levels]
    runs = max((records[-1]["run"] for records in panel.curves.values()), default=1)
    restarts = [axes.axvline(run, color=GREY, linestyle="--", linewidth=1) for run in range(1, runs)]
    if names:
        labels = names + ["Restart"] * bool(restarts)
        legend = axes.legend(lines + restarts[:1], labels, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)
        for text in legend.get_texts():
            text.set_parse_math(False)
    else:
        axes.text(0.5, 0.5, "No curve has been finished", color=GREY, ha="center", transform=axes.transAxes)
    axes.set(title=panel.title, xlabel="Runs", ylabel="P@1 (%)", xlim=(0, runs * 1.01))
    axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(8, steps=(1, 5, 10)))
