"""`lexanchor apply`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

import lexanchor
from lexanchor.cli import options
from lexanchor.cli.console import stderr
from lexanchor.cli.map import IgnoreHeaderCount, MaxVocab
from lexanchor.formats.folders.models import load_model
from lexanchor.formats.outputs import check_not_input, check_output
from lexanchor.mapping.names import Side


def apply(
    model: options.Model,
    vectors: Annotated[Path, Argument(metavar="VECTORS", help="A vector file or folder.")],
    output: Annotated[Path, Option("--output", "-o", metavar="OUT", help="The vectors to write.")],
    side: Annotated[Side, Option(help="The side of the model that the vectors belong to.")] = "source",
    format: Annotated[
        Literal["text", "binary", "folder"] | None,
        Option(help="word2vec text or binary, or a vectors folder.", show_default="binary for .bin, else text"),
    ] = None,
    max_vocab: MaxVocab = None,
    encoding: options.Encoding = "utf-8",
    ignore_header_count: IgnoreHeaderCount = False,
    overwrite: options.Overwrite = False,
) -> None:
    """Move new vectors with a model's mapping, normalisation included."""
    format = format or ("binary" if ".bin" in Path(output.name.lower()).suffixes else "text")
    check_not_input(output, (model, vectors))
    check_output(output, overwrite, folder=format == "folder")
    moved = lexanchor.apply(
        load_model(model),
        vectors,
        side=side,
        max_vocab=max_vocab,
        encoding=encoding,
        ignore_header_count=ignore_header_count,
    )
    if format == "folder":
        lexanchor.save(moved, output, overwrite=overwrite)
    else:
        lexanchor.write_vectors(moved, output, format=format, overwrite=overwrite)
    stderr.print(f"Wrote {len(moved):,} vectors to {output}")
