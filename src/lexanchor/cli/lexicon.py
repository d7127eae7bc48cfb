"""`lexanchor lexicon`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import lexanchor
from lexanchor.cli import options
from lexanchor.cli.console import progress_display, stderr
from lexanchor.formats.folders import load_model


def lexicon(
    model: options.Model,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="A .tsv, .csv or .xlsx file.")],
    headwords: Annotated[
        int | None, Option(min=1, help="How many of the most frequent words to translate.", show_default="all")
    ] = None,
    min_confidence: Annotated[
        float | None, Option(min=0, max=1, help="Leave out candidates that are less likely than this.")
    ] = None,
    k: options.CandidateCount = 1,
    reverse: options.Reverse = False,
    retrieval: options.RetrievalName = None,
    lemmatize_output: options.LemmatizeOutput = False,
    lemmatizer: options.LemmatizerName = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a bilingual lexicon, with a column in which to accept or reject each candidate."""
    from lexanchor.formats.tables import check_table_output

    check_table_output(output, overwrite)
    alignment = load_model(model)
    with progress_display() as callback:
        entries = lexanchor.build_lexicon(
            alignment,
            k=k,
            headwords=headwords,
            min_confidence=min_confidence,
            reverse=reverse,
            retrieval=retrieval,
            lemmatize_output=lemmatize_output,
            lemmatizer=lemmatizer,
            callback=callback,
        )
    # A seed that was neither kept nor reviewed was only a starting point, and is no verdict.
    reviewed = alignment.seed if alignment.keep_seed or alignment.seed.rejected else None
    lexanchor.write_lexicon(entries, output, reverse=reverse, reviewed=reviewed, overwrite=overwrite)
    carried = (
        f", with {len(reviewed.pairs):,} accepted and {len(reviewed.rejected):,} rejected earlier"
        if reviewed is not None
        else ""
    )
    stderr.print(f"Wrote {len(entries):,} headwords to {output}{carried}.")
