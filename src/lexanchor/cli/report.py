"""`lexanchor report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import lexanchor
from lexanchor.cli import options
from lexanchor.cli.console import progress_display, stderr
from lexanchor.formats.folders.models import load_model


def report(
    model: options.Model,
    output: Annotated[Path, Option("-o", "--output", metavar="PAGE.html", help="The page to write.")],
    gold: Annotated[
        Path | None,
        Option("--gold", metavar="GOLD", help="A dictionary to score against, the language translated from first."),
    ] = None,
    headwords: Annotated[int, Option(min=1, help="How many of the most frequent words to list.")] = 5000,
    k: options.CandidateCount = 3,
    reverse: options.Reverse = False,
    src_corpus: Annotated[
        Path | None, Option(help="Text for the source's examples, if the model was mapped or trained elsewhere.")
    ] = None,
    tgt_corpus: Annotated[Path | None, Option(help="The same for the target.")] = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
) -> None:
    """Write one HTML page on which to search and review the lexicon, with plots of the model."""
    alignment = load_model(model)
    with progress_display() as callback:
        lexanchor.report(
            alignment,
            output,
            gold=gold,
            headwords=headwords,
            k=k,
            reverse=reverse,
            src_corpus=src_corpus,
            tgt_corpus=tgt_corpus,
            encoding=encoding,
            overwrite=overwrite,
            callback=callback,
        )
    stderr.print(f"Wrote {output}. Open it in a browser.")
