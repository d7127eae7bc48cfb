"""The files that a study leaves beside its cache."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lexanchor.core.errors import InputError
from lexanchor.experiments.cache import Outcome
from lexanchor.experiments.figures import Figures
from lexanchor.experiments.grids import Grid
from lexanchor.formats.outputs import check_not_input, check_output, new_file
from lexanchor.formats.tables.files import write_table
from lexanchor.reports.curves import compared_curves

STEPS = "steps.csv"
_SUFFIXES = ("md", "tex", "svg", "csv", "runs.csv")
_MARK = ".lexanchor-study"


def check_folder(folder: Path, grids: Sequence[Grid], inputs: Sequence[Path]) -> None:
    """Refuse a folder that cannot be written, that is not a study's, or in which a table would replace an input."""
    if folder.is_dir() and any(folder.iterdir()) and not (folder / _MARK).exists():
        raise InputError(f"{folder} already exists, and is not a study's results. Choose another --output.")
    check_output(folder / STEPS, overwrite=True)
    for name in (STEPS, *(f"{grid.name}.{suffix}" for grid in grids for suffix in _SUFFIXES)):
        check_not_input(folder / name, inputs)


def claim_folder(folder: Path) -> None:
    """Make the folder, and mark it as one whose tables may be replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARK).touch()


def write_grid(folder: Path, grid: Grid, outcomes: Mapping[str, Outcome]) -> None:
    """Write a table in every format, its single runs, and its plot if it has one."""
    figures = Figures(grid, outcomes)
    table = figures.table()
    texts = {"md": table.markdown(), "tex": table.latex()}
    if grid.table.kind == "curves":
        texts["svg"] = compared_curves(figures.panels())
    for suffix, text in texts.items():
        with new_file(folder / f"{grid.name}.{suffix}", overwrite=True) as draft:
            draft.write_text(text, encoding="utf-8")
    table.write_csv(folder / f"{grid.name}.csv")
    write_records(folder / f"{grid.name}.runs.csv", list(figures.records()))


def write_records(path: Path, records: Sequence[Mapping[str, Any]]) -> None:
    """Write a row for each record, and a column for each key that any has."""
    columns = list(dict.fromkeys(name for record in records for name in record)) or ["table"]
    write_table(path, columns, ([record.get(name) for name in columns] for record in records), overwrite=True)
