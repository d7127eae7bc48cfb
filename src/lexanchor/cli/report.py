"""`lexanchor report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import lexanchor
from lexanchor.cli import entry_options, options
from lexanchor.cli.columns import Columns, picked
from lexanchor.cli.console import progress_display, stderr
from lexanchor.formats.folders.models import load_model


def report(
    model: options.Model,
    output: Annotated[Path, Option("-o", "--output", metavar="PAGE.html", help="The page to write.")],
    gold: Annotated[
        Path | None,
        Option("--gold", metavar="GOLD", help="A dictionary to score against, the language translated from first."),
    ] = None,
    columns: Columns = None,
    headwords: Annotated[int, Option(min=1, help="How many headwords to list.")] = 5000,
    k: options.CandidateCount = 3,
    reverse: options.Reverse = False,
    entries: entry_options.Entries = "lemmas",
    words: entry_options.Words = None,
    order: entry_options.Order = None,
    reference: entry_options.Reference = None,
    lemmatizer: options.LemmatizerName = None,
    headword_lemmatizer: entry_options.HeadwordLemmatizer = None,
    src_corpus: entry_options.SourceCorpus = None,
    tgt_corpus: entry_options.TargetCorpus = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
) -> None:
    """Write one HTML page on which to search and review the lexicon, with plots of the model."""
    alignment = load_model(model)
    with progress_display() as callback:
        lexanchor.report(
            alignment,
            output,
            gold=picked(columns, encoding, gold)[0],
            headwords=headwords,
            k=k,
            entries=entries,
            words=words,
            order=order,
            reference=reference,
            reverse=reverse,
            lemmatizer=lemmatizer,
            headword_lemmatizer=headword_lemmatizer,
            src_corpus=src_corpus,
            tgt_corpus=tgt_corpus,
            encoding=encoding,
            overwrite=overwrite,
            callback=callback,
        )
    stderr.print(f"Wrote {output}. Open it in a browser.")
