"""`lexanchor export`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

import lexanchor
from lexanchor.cli.console import stderr
from lexanchor.cli.options import Model, Overwrite
from lexanchor.formats.folders.models import load_model
from lexanchor.formats.vectors.table import FormatName, format_list


def export(
    model: Model,
    output: Annotated[Path, Option("-o", "--output", metavar="FOLDER", help="The folder for the two files.")],
    space: Annotated[
        Literal["retrieval", "pivot"], Option(help="Where look-ups happen, or the space of the untouched target.")
    ] = "retrieval",
    format: Annotated[FormatName, Option(help=f"word2vec's {format_list()}.")] = "text",
    overwrite: Overwrite = False,
) -> None:
    """Write the aligned vectors for gensim, MUSE or VecMap."""
    source, target = lexanchor.export(load_model(model), output, space=space, format=format, overwrite=overwrite)
    stderr.print(f"Wrote {source} and {target}.")
