"""A table's rows and columns, and the steps behind each cell."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import product

from lexanchor.core.errors import import_extra
from lexanchor.experiments import scoring_actions as actions
from lexanchor.experiments.planner import Planner, Trial
from lexanchor.experiments.steps import Step
from lexanchor.experiments.study import UNALIGNED, Lemmatize, Metric, Table, languages_of


@dataclass(frozen=True)
class Column:
    """A heading, and what it stands for. Columns of one `group` are averaged; None is in no average."""

    heading: str
    pair: str
    reverse: bool = False
    lemmatize: Lemmatize = "none"
    group: str | None = ""
    metric: Metric | None = None


@dataclass(frozen=True)
class Slot:
    """A cell's steps, one for each seed; and the evaluations that tell whether its model diverged.

    A `metric` of None is the table's.
    """

    steps: tuple[Step, ...] = ()
    judges: tuple[Step, ...] = ()
    metric: Metric | None = None


@dataclass(frozen=True)
class Grid:
    """A table before it has figures. A skipped system's slots are empty."""

    name: str
    table: Table
    columns: list[Column]
    rows: dict[str, list[Slot]] = field(default_factory=dict)

    def goals(self) -> Iterator[Step]:
        """Yield the steps that the table shows, in reading order."""
        return (step for row in self.rows.values() for slot in row for step in (*slot.steps, *slot.judges))


def plan_grid(name: str, planner: Planner, skipped: Collection[str]) -> Grid:
    """Return the grid of the study's table `name`."""
    table = planner.study.tables[name]
    grid, cells = Grid(name, table, _columns(table)), _Cells(planner, table)
    kinds: dict[str, Callable[[str, Column], Slot]] = {
        "bli": cells.scores,
        "seed-size": cells.models,
        "curves": cells.models,
        "lemma-test": cells.comparison,
        "xnli": cells.transfer,
    }
    rows = [(system, kinds[table.kind]) for system in table.systems]
    if table.baseline is not None:
        rows.append((table.baseline, cells.scores))
    for system, slot in rows:
        grid.rows[system] = [Slot() if system in skipped else slot(system, column) for column in grid.columns]
    if table.kind == "xnli":
        grid.rows[UNALIGNED] = [cells.transfer(None, column) for column in grid.columns]
    return grid


def _columns(table: Table) -> list[Column]:
    if table.kind == "xnli":
        english = Column(languages_of(table.pairs[0])[1], table.pairs[0], reverse=True, group=None)
        return [english, *(Column(languages_of(pair)[0], pair) for pair in table.pairs)]
    if table.kind == "seed-size":
        return [Column(pair, pair, group=None) for pair in table.pairs]
    columns = []
    metrics: tuple[Metric | None, ...] = table.metrics or (None,)
    for pair, direction, way, metric in product(table.pairs, table.directions, table.lemmatize, metrics):
        reverse = direction == "reverse"
        suffix = f" {way}" * (table.lemmatize != ("none",)) + f" {metric}" * (len(metrics) > 1)
        group = None if table.kind == "lemma-test" else suffix
        columns.append(Column("→".join(languages_of(pair, reverse)) + suffix, pair, reverse, way, group, metric))
    return columns


class _Cells:
    def __init__(self, planner: Planner, table: Table) -> None:
        self._planner, self._table = planner, table
        self._study, self._inputs = planner.study, planner.inputs

    def models(self, system: str, column: Column) -> Slot:
        return Slot(tuple(self._planner.model(Trial(system, column.pair, seed)) for seed in self._table.seeds))

    def scores(self, system: str, column: Column) -> Slot:
        steps = (self._evaluation(system, column, column.lemmatize, seed) for seed in self._table.seeds)
        return Slot(tuple(steps), metric=column.metric)

    def comparison(self, system: str, column: Column) -> Slot:
        ways: tuple[Lemmatize, ...] = ("pre", "post")
        seeds = self._table.seeds
        runs = {f"{way} {seed}": self._evaluation(system, column, way, seed) for seed in seeds for way in ways}
        label = f"compare {system}, {column.heading}, {len(seeds)} seed{'s' * (len(seeds) > 1)}"
        return Slot((Step(actions.compare_lemmatisation, label, runs),), tuple(runs.values()))

    def transfer(self, system: str | None, column: Column) -> Slot:
        """Score XNLI in the column's language; with no system, on that language's own vectors."""
        name, steps = languages_of(column.pair, column.reverse)[0], []
        unaligned, system = system is None and not column.reverse, None if column.reverse else system
        for seed in self._table.seeds:
            arguments: dict[str, object] = {
                "classifier": self._classifier(languages_of(column.pair)[1], seed),
                "unaligned": unaligned,
            }
            arguments["test"] = self._inputs.nli("test", name)
            if system is None:
                arguments["vectors"] = self._planner.vectors(name, seed)
            else:
                arguments["model"] = self._planner.model(Trial(system, column.pair, seed))
            label = f"score XNLI in {name}, {system or 'own vectors'}, seed {seed}"
            steps.append(Step(actions.score_classifier, label, arguments))
        if system is None or self._study.dictionaries.test is None:
            return Slot(tuple(steps))
        return Slot(tuple(steps), self.scores(system, column).steps)

    def _classifier(self, name: str, seed: int) -> Step:
        import_extra("torch", "xnli", "The XNLI classifier")
        assert self._study.xnli is not None
        files = {part: self._inputs.nli(part, name) for part in ("train", "dev")}
        arguments = {"english": self._planner.vectors(name, seed), "settings": self._study.xnli.settings, "seed": seed}
        return Step(actions.train_classifier, f"train the XNLI classifier, seed {seed}", {**arguments, **files})

    def _evaluation(self, system: str, column: Column, way: Lemmatize, seed: int) -> Step:
        source, target = languages_of(column.pair, column.reverse)
        lemmas, no_identical, protocol = self._table.lemmatize_test, self._table.no_identical, self._table.protocol
        arguments = {
            "model": self._planner.model(Trial(system, column.pair, seed, lemmas=way == "pre")),
            "gold": self._test_of_lemmas(column) if lemmas else self._inputs.dictionary("test", source, target),
            "reverse": column.reverse,
            "protocol": protocol,
            "retrieval": self._study.systems[system].retrieval or ("cosine" if protocol == "xling" else "csls"),
            "no_identical": no_identical,
            "lemmatize_output": way == "post",
            "lemmatizer": self._inputs.lemmatizer(target) if way == "post" else None,
        }
        how = ("" if way == "none" else f" {way}") + " without identical words" * no_identical
        how += " as XLING does" * (protocol == "xling")
        return Step(actions.score, f"evaluate {system}, {source}→{target}{how}, seed {seed}", arguments)

    def _test_of_lemmas(self, column: Column) -> Step:
        names = languages_of(column.pair, column.reverse)
        arguments: dict[str, object] = {"reverse": column.reverse, "test": self._inputs.dictionary("test", *names)}
        if self._study.dictionaries.train is not None:
            arguments["train"] = self._inputs.dictionary("train", *languages_of(column.pair))
        for side, name in zip(("source", "target"), names, strict=True):
            arguments |= {f"{side}_text": self._inputs.text(name), f"{side}_lemmatizer": self._inputs.lemmatizer(name)}
        return Step(actions.lemmatize_test, f"lemmatise the test pairs, {'→'.join(names)}", arguments)
