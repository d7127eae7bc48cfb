"""`lexanchor export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

import lexanchor
from lexanchor.cli.console import stderr
from lexanchor.cli.options import Model, Overwrite
from lexanchor.core.alignment import Space
from lexanchor.formats.folders.models import load_model
from lexanchor.formats.vectors.table import FormatName, format_list


def export(
    model: Model,
    source: Annotated[Path | None, Argument(metavar="[SRC_OUT]", help="The source's file, in place of -o.")] = None,
    target: Annotated[Path | None, Argument(metavar="[TGT_OUT]", help="The target's file.")] = None,
    output: Annotated[
        Path | None, Option("-o", "--output", metavar="FOLDER", help="The folder for source.vec and target.vec.")
    ] = None,
    space: Annotated[
        Space,
        Option(help="Where CSLS looks words up; the untouched target's space; or with the reranker folded in."),
    ] = "retrieval",
    format: Annotated[
        FormatName | None, Option(help=f"word2vec's {format_list()}.", show_default="by the name, else text")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """Write the aligned vectors for gensim, MUSE or VecMap."""
    place = (source, target) if source and target else output
    if place is None or (source and output):
        raise BadParameter("Give either -o FOLDER, or two files after the model: the source's and the target's.")
    written = lexanchor.export(load_model(model), place, space=space, format=format, overwrite=overwrite)
    stderr.print(f"Wrote {written[0]} and {written[1]}.")
