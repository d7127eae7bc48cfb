"""`lexanchor apply`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lexanchor
from lexanchor.cli import options
from lexanchor.cli.console import stderr
from lexanchor.cli.map import IgnoreHeaderCount, MaxVocab, SkipUndecodable
from lexanchor.formats.folders.models import load_model
from lexanchor.formats.outputs import check_output
from lexanchor.formats.vectors.table import FormatOrFolder, format_list, output_format
from lexanchor.mapping.names import Side


def apply(
    model: options.Model,
    vectors: Annotated[Path, Argument(metavar="VECTORS", help="A vector file or folder.")],
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="The vectors to write.")],
    side: Annotated[Side, Option(help="The side of the model that the vectors belong to.")] = "source",
    format: Annotated[
        FormatOrFolder | None,
        Option(help=f"{format_list()}, or a vectors folder.", show_default="by the name, else text"),
    ] = None,
    max_vocab: MaxVocab = None,
    encoding: options.Encoding = "utf-8",
    ignore_header_count: IgnoreHeaderCount = False,
    skip_undecodable: SkipUndecodable = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Move new vectors with a model's mapping, normalisation included."""
    check_output(output, overwrite, folder=format == "folder")
    format = output_format(output, format)
    moved = lexanchor.apply(
        load_model(model),
        vectors,
        side=side,
        max_vocab=max_vocab,
        encoding=encoding,
        ignore_header_count=ignore_header_count,
        skip_undecodable=skip_undecodable,
    )
    if format == "folder":
        lexanchor.save(moved, output, overwrite=overwrite)
    else:
        lexanchor.write_vectors(moved, output, format=format, overwrite=overwrite)
    stderr.print(f"Wrote {len(moved):,} vectors to {output}")
