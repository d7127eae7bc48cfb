"""`lexanchor experiment`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

import lexanchor
from lexanchor.cli import options
from lexanchor.cli.console import progress_display, stderr
from lexanchor.training.settings import CHECKPOINT_SECONDS


def experiment(
    study: Annotated[Path, Argument(metavar="STUDY.toml", help="Languages, systems, and the tables to make of them.")],
    output: Annotated[Path, Option("-o", "--output", help="The folder for results. Studies may share one.")],
    data: Annotated[
        Path | None, Option("--data", help="Where the study's paths start.", show_default="the study file's folder")
    ] = None,
    cache: Annotated[
        Path | None, Option("--cache", help="Where finished steps are kept.", show_default="cache in the output")
    ] = None,
    tables: Annotated[list[str] | None, Option("--table", help="Make only this table. May be repeated.")] = None,
    skip: Annotated[list[str] | None, Option("--skip", help="Do not run this system. May be repeated.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Check the study, and list its steps.")] = False,
    workers: Annotated[int, Option("--workers", help="Steps to run at once on this machine.")] = 1,
    scheduler: Annotated[
        str | None, Option("--scheduler", metavar="ADDRESS", help="Run the steps on this Dask scheduler's workers.")
    ] = None,
    threads: Annotated[
        int | None, Option("--threads", help="Threads for each step.", show_default="the cores, shared out")
    ] = None,
    device: options.Device = "cpu",
    checkpoint_seconds: options.CheckpointSeconds = CHECKPOINT_SECONDS,
) -> None:
    """Run a study of several systems and language pairs, and write its tables."""
    try:
        with progress_display() as callback:
            results = lexanchor.run_experiment(
                study,
                output,
                data=data,
                cache=cache,
                tables=tables or (),
                skip=skip or (),
                dry_run=dry_run,
                workers=workers,
                scheduler=scheduler,
                threads=threads,
                device=device,
                checkpoint_seconds=checkpoint_seconds,
                callback=callback,
            )
    except KeyboardInterrupt:
        stderr.print("Stopped. Finished steps and checkpoints are kept; repeat the command to go on.")
        raise
    statuses = [step["status"] for step in results.steps]
    if dry_run:
        echo("\n".join(f"{step['status']}\t{step['step']}\t{step['key']}" for step in results.steps))
        stderr.print(f"{statuses.count('to do')} step(s) to do, {statuses.count('cached')} cached.")
        return
    echo("\n".join(results.tables.values()), nl=False)
    spent = sum(step["cpu_seconds"] for step in results.steps if step["status"] == "done")
    stderr.print(f"Wrote {results.folder}, after {statuses.count('done')} step(s) and {spent:,.0f} CPU s.")
    for name, cause in results.failures.items():
        stderr.print(f"Error: {name}: {cause}", style="red")
    if results.failures:
        stderr.print(f"{len(results.failures)} step(s) failed. Repeat the command to try them again.", style="red")
        raise Exit(1)
