"""`--columns`, which picks the two sides of a dictionary that leaves a choice."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import lexanchor
from lexanchor.core.errors import InputError

Columns = Annotated[
    list[str] | None,
    Option(
        "--columns",
        metavar="A,B",
        help="A dictionary's source and target, by number, name or language. Repeat it for each file; auto skips one.",
    ),
]


def picked(columns: list[str] | None, encoding: str, *options: Sequence[Path] | Path | None) -> list[Any]:
    """Return each option's files, with a `Dictionary` in place of each whose columns are picked."""
    paths = [[each] if isinstance(each, Path) else list(each or ()) for each in options]
    count = sum(map(len, paths))
    if columns and len(columns) != count:
        raise InputError(
            f"Give --columns once for each of the {count} dictionary files, in order, and auto for one that needs none."
        )
    picks = iter(columns or ["auto"] * count)

    def read(path: Path) -> object:
        pick = next(picks)
        return path if pick == "auto" else lexanchor.read_dictionary(path, encoding=encoding, case="keep", columns=pick)

    return [read(each) if isinstance(each, Path) else [*map(read, each or ())] or None for each in options]
