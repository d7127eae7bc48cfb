"""`lexanchor lexicon`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import lexanchor
from lexanchor.cli import models, options
from lexanchor.cli.console import progress_display, stderr


def lexicon(
    model: models.Model,
    output: Annotated[Path, Option("-o", "--output", metavar="FILE", help="A .tsv, .csv or .xlsx file.")],
    target: models.Target = None,
    headwords: Annotated[
        int | None, Option(min=1, help="How many of the most frequent words to translate.", show_default="all")
    ] = None,
    min_confidence: Annotated[
        float | None, Option(min=0, max=1, help="Leave out candidates that are less likely. Needs rerank retrieval.")
    ] = None,
    k: options.CandidateCount = 1,
    reverse: options.Reverse = False,
    retrieval: options.RetrievalName = None,
    lemmatize_output: options.LemmatizeOutput = False,
    lemmatizer: options.LemmatizerName = None,
    src_lang: models.SourceLanguage = None,
    tgt_lang: models.TargetLanguage = None,
    max_vocab: models.MaxVocab = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
) -> None:
    """Write a bilingual lexicon, with a column in which to accept or reject each candidate."""
    from lexanchor.formats.dictionaries.files import lexicon_writer
    from lexanchor.formats.outputs import check_output
    from lexanchor.lexicon.verdicts import reviewed_pairs

    lexicon_writer(output)
    check_output(output, overwrite)
    alignment = models.open_model(model, target, src_lang, tgt_lang, max_vocab, encoding)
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
    lexanchor.write_lexicon(entries, output, alignment=alignment, overwrite=overwrite)
    reviewed = reviewed_pairs(alignment)
    accepted, rejected = len(reviewed.pairs), len(reviewed.rejected)
    carried = f", with {accepted:,} accepted and {rejected:,} rejected earlier" if accepted or rejected else ""
    stderr.print(f"Wrote {len(entries):,} headwords to {output}{carried}.")
