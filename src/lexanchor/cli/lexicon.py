"""`lexanchor lexicon`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import lexanchor
from lexanchor.cli import entry_options, models, options
from lexanchor.cli.console import progress_display, stderr


def lexicon(
    model: models.Model,
    output: Annotated[
        Path, Option("-o", "--output", metavar="FILE", help="A .tsv, .csv, .xlsx, .lift, .sfm (Toolbox) or .tbx file.")
    ],
    target: models.Target = None,
    headwords: Annotated[int | None, Option(min=1, help="How many headwords to translate.", show_default="all")] = None,
    min_confidence: Annotated[
        float | None, Option(min=0, max=1, help="Leave out candidates that are less likely. Needs rerank retrieval.")
    ] = None,
    accepted_only: Annotated[
        bool, Option("--accepted-only", help="Write the finished dictionary: all accepted pairs, and nothing else.")
    ] = False,
    examples: Annotated[
        bool | None,
        Option("--examples/--no-examples", help="Quote a sentence for each candidate.", show_default="with lemmas"),
    ] = None,
    entries: entry_options.Entries = "forms",
    words: entry_options.Words = None,
    order: entry_options.Order = None,
    reference: entry_options.Reference = None,
    headword_lemmatizer: entry_options.HeadwordLemmatizer = None,
    src_corpus: entry_options.SourceCorpus = None,
    tgt_corpus: entry_options.TargetCorpus = None,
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
    """Write a bilingual lexicon, to review or to take to another program."""
    from lexanchor.formats.dictionaries.files import lexicon_writer
    from lexanchor.formats.outputs import check_output
    from lexanchor.lexicon.verdicts import reviewed_pairs

    lexicon_writer(output)
    check_output(output, overwrite)
    alignment = models.open_model(model, target, src_lang, tgt_lang, max_vocab, encoding)
    with progress_display() as callback:
        found = lexanchor.build_lexicon(
            alignment,
            k=k,
            headwords=headwords,
            min_confidence=min_confidence,
            entries=entries,
            words=words,
            order=order,
            reference=reference,
            accepted_only=accepted_only,
            examples=examples,
            reverse=reverse,
            retrieval=retrieval,
            lemmatize_output=lemmatize_output,
            lemmatizer=lemmatizer,
            headword_lemmatizer=headword_lemmatizer,
            src_corpus=src_corpus,
            tgt_corpus=tgt_corpus,
            encoding=encoding,
            callback=callback,
        )
    lexanchor.write_lexicon(found, output, alignment=alignment, accepted_only=accepted_only, overwrite=overwrite)
    reviewed = reviewed_pairs(alignment)
    accepted, rejected = len(reviewed.pairs), len(reviewed.rejected)
    carried = f", with {accepted:,} accepted and {rejected:,} rejected earlier" if accepted or rejected else ""
    stderr.print(f"Wrote {len(found):,} headwords to {output}{'' if accepted_only else carried}.")
    if any(each.example for entry in found for each in entry.candidates):
        stderr.print("It quotes sentences of your text, which --no-examples leaves out.")
