"""Filling a grid with what its steps have given so far."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np

from lexanchor.evaluation.significance import BOOTSTRAP_FROM_RUNS, RESAMPLES, interval_over_runs
from lexanchor.experiments.cache import Outcome
from lexanchor.experiments.grids import Grid, Slot
from lexanchor.experiments.steps import Step
from lexanchor.reports.curves import Panel
from lexanchor.reports.tables import Cell, ResultTable

DIVERGED_UNDER = 5.0
_SIGNIFICANT_UNDER = 0.05
_FIRST_RANK = ("p_at_1", "p_at_1_copy", "p_at_1_strict")
_VALUE = {"seed-size": "seed_pairs", "xnli": "accuracy", "lemma-test": "difference"}
_MEASURES = {
    "p_at_1_copy": "P@1 over all test words; an unknown word is its own translation",
    "p_at_1_strict": "P@1 over all test words; an unknown word is wrong",
    "p_at_1": "P@1 over covered test words",
    "p_at_5": "P@5 over covered test words",
    "p_at_10": "P@10 over covered test words",
    "mrr": "Mean reciprocal rank over covered test words",
    "r_at_1": "R@1 over all test pairs",
    "coverage": "Test words that the vocabularies cover",
    "accuracy": "XNLI accuracy",
}


class Figures:
    """A grid, and the outcomes of the steps that have finished or failed, by key."""

    def __init__(self, grid: Grid, outcomes: Mapping[str, Outcome]) -> None:
        self._grid, self._table, self._outcomes = grid, grid.table, outcomes
        self._value = "p_at_1" if grid.table.kind == "curves" else _VALUE.get(grid.table.kind, grid.table.metric)

    def table(self) -> ResultTable:
        """Return the table, with an average for each group of several columns. For curves, their last points."""
        groups = [column.group for column in self._grid.columns]
        averaged = [group for group in dict.fromkeys(groups) if group is not None and groups.count(group) > 1]
        rows = {}
        for system, slots in self._grid.rows.items():
            members = ([slot for slot, its in zip(slots, groups, strict=True) if its == group] for group in averaged)
            rows[system] = [self._marked(self._cell(slot), slot) for slot in slots]
            rows[system] += [self._marked(self._average(each), *each) for each in members]
        headings = [column.heading for column in self._grid.columns] + [f"avg{group}" for group in averaged]
        cells = [cell for row in rows.values() for cell in row]
        decimals, signed = 0 if self._table.kind == "seed-size" else 1, self._table.kind == "lemma-test"
        return ResultTable(self._table.title or self._grid.name, headings, rows, self._notes(cells), decimals, signed)

    def panels(self) -> list[Panel]:
        """Return each pair's learning curves, averaged over the seeds."""
        panels = []
        for place, column in enumerate(self._grid.columns):
            curves, levels = {}, {}
            for system, slots in self._grid.rows.items():
                if self._gap(slots[place].steps):
                    continue
                name = system + " (failed to align)" * self._failed(slots[place])
                if system == self._table.baseline:
                    levels[name] = fmean(self._scores(slots[place]))
                    continue
                runs = [self._values(step)["curve"] for step in slots[place].steps]
                points = zip(*runs, strict=True)
                curves[name] = [{**same[0], "p_at_1": fmean(each["p_at_1"] for each in same)} for same in points]
            panels.append(Panel(column.heading, curves, levels))
        return panels

    def records(self) -> Iterator[dict[str, Any]]:
        """Yield every finished run's values; for curves, every point."""
        for system, slots in self._grid.rows.items():
            for column, slot in zip(self._grid.columns, slots, strict=True):
                if column.metric not in (None, *self._table.metrics[:1]):
                    continue  # a run's record holds all its metrics
                heading = column.heading.removesuffix(f" {column.metric}")
                seeds = (None,) if self._table.kind == "lemma-test" else self._table.seeds
                for seed, step in zip(seeds, slot.steps, strict=False):
                    if self._gap([step]):
                        continue
                    where = {"table": self._grid.name, "system": system, "column": heading, "seed": seed}
                    values = dict(self._values(step))
                    curve = values.pop("curve", [])
                    failed = values.get("failed_to_align", self._failed(slot))
                    for each in curve if curve and self._table.kind == "curves" else [values]:
                        yield {**where, **each, "failed_to_align": failed, "key": step.key}

    def _values(self, step: Step) -> dict[str, Any]:
        return self._outcomes[step.key].values

    def _scores(self, slot: Slot) -> list[float]:
        runs, value = map(self._values, slot.steps), slot.metric or self._value
        return [(run if value in run else run["curve"][-1])[value] for run in runs]

    def _gap(self, steps: Sequence[Step]) -> str | None:
        found = [self._outcomes.get(step.key) for step in steps]
        if any(outcome and outcome.error for outcome in found):
            return "failed"
        return None if found and all(found) else "not run"

    def _failed(self, *slots: Slot) -> bool:
        """Say whether any model behind the slots was diagnosed as not aligned."""
        steps = (step for slot in slots for step in (*slot.steps, *slot.judges))
        return any(self._outcomes.get(step.key, Outcome()).values.get("failed_to_align") for step in steps)

    def _marked(self, cell: Cell, *slots: Slot) -> Cell:
        return replace(cell, failed=not cell.gap and self._failed(*slots))

    def _cell(self, slot: Slot) -> Cell:
        if gap := self._gap(slot.steps):
            return Cell(gap=gap)
        if self._table.kind != "lemma-test":
            return self._mean(self._scores(slot), self._diverged(slot))
        test = self._values(slot.steps[0])
        return Cell(
            test["difference"],
            interval=(test["low"], test["high"]),
            p_value=test["p_value"],
            bold=test["p_value"] < _SIGNIFICANT_UNDER,
            diverged=min(test["pre"], test["post"]) < DIVERGED_UNDER,
            dagger=test["over"] == "words" and len(self._table.seeds) > 1,
        )

    def _average(self, slots: Sequence[Slot]) -> Cell:
        if gap := self._gap([step for slot in slots for step in slot.steps]):
            return Cell(gap=gap)
        return self._mean([fmean(same_seed) for same_seed in zip(*map(self._scores, slots), strict=True)], False)

    def _mean(self, by_seed: Sequence[float], diverged: bool) -> Cell:
        interval = interval_over_runs(np.array(by_seed, float)) if len(by_seed) > 1 else None
        return Cell(fmean(by_seed), interval=interval, diverged=diverged)

    def _diverged(self, slot: Slot) -> bool:
        """Judge by the P@1 shown, and by that of the covered words, which copying unknown ones cannot flatter."""
        if (slot.metric or self._value) in _FIRST_RANK and fmean(self._scores(slot)) < DIVERGED_UNDER:
            return True
        judges = slot.steps if self._table.kind == "bli" else slot.judges
        return not self._gap(judges) and fmean(self._values(step)["p_at_1"] for step in judges) < DIVERGED_UNDER

    def _measures(self) -> Iterator[str]:
        table = self._table
        for name in table.metrics or (self._value,):
            measure = "Pairs in the seed" if table.kind == "seed-size" else f"{_MEASURES[name]} (%)"
            if table.protocol == "xling":
                measure = measure.replace("est words", "est pairs")
            yield f"{name}: {measure}." if len(table.metrics) > 1 else f"{measure}."

    def _notes(self, cells: Sequence[Cell]) -> list[str]:
        table, seeds = self._table, len(self._table.seeds)
        method = "Student's t" if 1 < seeds < BOOTSTRAP_FROM_RUNS else f"{RESAMPLES:,} bootstrap resamples"
        interval = f"a 95% interval from {method}"
        if table.kind == "lemma-test":
            test = f"paired t-test over {seeds} seeds" if seeds > 1 else "exact McNemar test over words"
            notes = [f"P@1 of pre-alignment minus post-retrieval lemmatisation, in points, with {interval}."]
            notes.append(f"Bold: p under {_SIGNIFICANT_UNDER} ({test}).")
        else:
            notes = [*self._measures(), *([f"Mean of {seeds} seeds, with {interval}."] if seeds > 1 else [])]
        extras = {
            "XLING's protocol: each pair counts, by the rank of its own translation.": table.protocol == "xling",
            "Identical words are removed.": table.no_identical,
            "The test pairs are lemmatised.": table.lemmatize_test,
            "An asterisk marks divergence: a P@1 under 5% in lexicon induction.": any(c.diverged for c in cells),
            "A double dagger marks a model that failed to align the languages.": any(c.failed for c in cells),
            "A dagger marks a test and bootstrap over words, as the seeds changed nothing.": any(
                c.dagger for c in cells
            ),
        }
        return [*notes, *(note for note, wanted in extras.items() if wanted)]
