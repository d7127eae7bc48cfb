"""A study file in, tables and plots out."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from lexanchor.core.checks import MAX_THREADS, check_choice, check_integer, check_number, thread_count
from lexanchor.core.errors import InputError, import_extra
from lexanchor.core.events import Callback, Note, ignore
from lexanchor.core.run import Device
from lexanchor.core.types import PathLike
from lexanchor.experiments import pools, result_files
from lexanchor.experiments.cache import Means, Outcome, cached
from lexanchor.experiments.figures import Figures
from lexanchor.experiments.grids import Grid, plan_grid
from lexanchor.experiments.inputs import Inputs
from lexanchor.experiments.parsing import check_known, located
from lexanchor.experiments.planner import Planner
from lexanchor.experiments.schedule import run_steps
from lexanchor.experiments.steps import Step, in_order
from lexanchor.experiments.study_files import read_study
from lexanchor.formats.outputs import check_output
from lexanchor.kernels.cuda.checks import check_device
from lexanchor.training.settings import CHECKPOINT_SECONDS


@dataclass(frozen=True, kw_only=True)
class StudyResults:
    """What a study has given so far.

    Attributes:
        folder: Holds the tables and plots.
        tables: Each table's name, and its Markdown.
        runs: A record for each finished run in each cell: `table`, `system`, `column`, `seed`, and its scores.
        steps: A record for each step: `step`, `status`, `cpu_seconds`, `seconds`, `message`, and `key`, its folder in
            the cache. The status is "done", "cached", "failed", "blocked" by another's failure, or "to do".
        failures: Each failed step's name, and the cause.
    """

    folder: Path
    tables: Mapping[str, str] = field(repr=False)
    runs: Sequence[Mapping[str, Any]] = field(repr=False)
    steps: Sequence[Mapping[str, Any]] = field(repr=False)
    failures: Mapping[str, str]


def run_experiment(
    study: PathLike,
    output: PathLike,
    *,
    data: PathLike | None = None,
    cache: PathLike | None = None,
    tables: Collection[str] = (),
    skip: Collection[str] = (),
    dry_run: bool = False,
    workers: int = 1,
    scheduler: str | None = None,
    threads: int | None = None,
    device: Device = "cpu",
    checkpoint_seconds: float = CHECKPOINT_SECONDS,
    callback: Callback = ignore,
) -> StudyResults:
    """Run the steps of a study that are not in the cache, and write its tables. A failed step stops no other.

    Args:
        study: The study file.
        output: Gets a folder with the study file's name. Its tables are written afresh as their steps finish.
        data: Where the study's paths start; by default the study file's folder.
        cache: Where steps are kept; by default "cache" in `output`.
        tables: Make only these tables, in this order.
        skip: Systems whose rows are not run.
        dry_run: Only check the study and list its steps. Nothing is written.
        workers: Steps to run at once. More than one starts processes.
        scheduler: The address of a Dask scheduler whose workers see the data and the cache at the same paths.
        threads: For each step. None shares this machine's cores among the workers, or takes all of a Dask worker's.
        device: "cuda" trains and searches on a GPU.
        checkpoint_seconds: The time between checkpoints within a step.
        callback: Receives progress, and the steps' warnings and failures as notes.

    Raises:
        InputError: The study, one of its files or an option cannot be used. No work has been done.
    """
    _check_options(workers, scheduler, threads, device, checkpoint_seconds)
    folder = Path(output) / Path(study).stem
    store = (Path(output) / "cache" if cache is None else Path(cache)).absolute()
    grids, inputs = _plan(Path(study), data, tables, skip)
    _check_places(folder, store, grids, [Path(study), *inputs.paths()])
    goals = [step for grid in grids for step in grid.goals()]
    every = in_order(goals)
    outcomes = {step.key: outcome for step in every if (outcome := cached(step, store))}
    wanted, earlier = in_order(goals, stop_at=outcomes), set(outcomes)

    def records() -> list[dict[str, Any]]:
        return list(_step_records(every, {step.key for step in wanted}, outcomes, earlier))

    def write(changed: Sequence[Grid]) -> None:
        for grid in changed:
            result_files.write_grid(folder, grid, outcomes)
        result_files.write_records(folder / result_files.STEPS, records())

    if not dry_run:
        if scheduler is None and threads is None:
            threads = max(1, thread_count(None) // workers)
        with _pool(Means(store, threads, device, checkpoint_seconds), workers, scheduler, callback) as pool:
            callback(Note(f"{len(wanted)} step(s) to do, {len(earlier)} cached."))
            result_files.claim_folder(folder)
            (store / "locks").mkdir(parents=True, exist_ok=True)
            write(grids)
            for step in run_steps(wanted, outcomes, pool, callback):
                write([grid for grid in grids if any(goal.key == step.key for goal in grid.goals())])
    figures, steps = {grid.name: Figures(grid, outcomes) for grid in grids}, records()
    return StudyResults(
        folder=folder,
        tables={name: each.table().markdown() for name, each in figures.items()},
        runs=[record for each in figures.values() for record in each.records()],
        steps=steps,
        failures={record["step"]: record["message"] for record in steps if record["status"] == "failed"},
    )


def _check_options(workers: int, scheduler: str | None, threads: int | None, device: Device, seconds: float) -> None:
    check_integer("workers", workers, 1, MAX_THREADS)
    check_integer("threads", threads, 1, MAX_THREADS)
    check_number("checkpoint_seconds", seconds, 0)
    check_choice("device", device, get_args(Device))
    if scheduler is None:
        check_device(device)
    elif workers > 1:
        raise InputError("--workers starts local processes, and a scheduler has workers of its own. Give one of them.")
    else:
        import_extra("distributed", "cluster", "--scheduler")


def _plan(
    path: Path, data: PathLike | None, tables: Collection[str], skip: Collection[str]
) -> tuple[list[Grid], Inputs]:
    study = read_study(path)
    if data is not None and not Path(data).is_dir():
        raise InputError(f"{data} is not a folder. Give --data the folder in which the study's paths start.")
    tables, skip = ([names] if isinstance(names, str) else names for names in (tables, skip))
    with located(path):
        for name in tables:
            check_known("table", name, study.tables)
        for name in skip:
            check_known("system", name, study.systems)
        inputs = Inputs(study, path.parent if data is None else Path(data), path.parent)
        planner = Planner(study, inputs)
        return [plan_grid(name, planner, skip) for name in dict.fromkeys(tables or study.tables)], inputs


def _check_places(folder: Path, store: Path, grids: Sequence[Grid], inputs: Sequence[Path]) -> None:
    if folder.resolve() == store.resolve():
        raise InputError(f"{folder} cannot hold both the tables and the cache. Give another --cache.")
    for place in (folder, store):
        for path in inputs:
            if place.resolve().is_relative_to(path.resolve()):
                raise InputError(f"{place} is inside the input {path}. Write it elsewhere.")
    result_files.check_folder(folder, grids, inputs)
    check_output(store / "locks" / "any", overwrite=True)


def _pool(means: Means, workers: int, scheduler: str | None, callback: Callback) -> AbstractContextManager[pools.Pool]:
    if scheduler is not None:
        return pools.dask_cluster(means, scheduler, callback)
    return pools.local_workers(means, workers) if workers > 1 else pools.this_process(means, callback)


def _step_records(
    steps: Sequence[Step], wanted: Collection[str], outcomes: Mapping[str, Outcome], earlier: Collection[str]
) -> Iterator[dict[str, Any]]:
    for step in steps:
        if step.key not in wanted and step.key not in earlier:
            continue  # deleted from the cache, and nothing needs it
        outcome = outcomes.get(step.key, Outcome())
        if outcome.error:
            status = "blocked" if outcome.blocked else "failed"
        else:
            status = "cached" if step.key in earlier else "done" if step.key in outcomes else "to do"
        times = {"cpu_seconds": outcome.cpu_seconds, "seconds": outcome.seconds}
        message = outcome.error or " ".join(outcome.warnings)
        yield {"step": step.label, "status": status, **times, "message": message, "key": step.key}
