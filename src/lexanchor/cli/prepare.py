"""`lexanchor prepare`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lexanchor
from lexanchor.cli import options
from lexanchor.cli.console import progress_display, stderr


def prepare(
    inputs: Annotated[
        list[Path],
        Argument(metavar="INPUT...", help="Text, Wikipedia dumps, treebanks, documents and more, or folders."),
    ],
    output: Annotated[Path, Option("-o", "--output", help="The text file to write; .gz, .xz and so on compress it.")],
    language: options.Language = None,
    tokenizer: options.TokenizerName = "regex",
    case: options.CaseMode = "lower",
    word_chars: options.WordChars = "",
    orthography: options.Orthography = "default",
    chinese: options.Chinese = "keep",
    split_sentences: options.SplitSentences = True,
    lemmatize_corpus: Annotated[
        bool, Option("--lemmatize-corpus", help="Write lemmas. Implied by --lemmatizer.", rich_help_panel="Text")
    ] = False,
    lemmatizer: options.LemmatizerName = None,
    encoding: options.Encoding = "utf-8",
    threads: options.Threads = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Turn raw corpora into tokenised text, a sentence a line."""
    text = lexanchor.TextSettings(
        language=language,
        case=case,
        tokenizer=tokenizer,
        word_chars=word_chars,
        orthography=orthography,
        chinese=chinese,
        split_sentences=split_sentences,
        lemmatizer=lemmatizer or ("default" if lemmatize_corpus else None),
    )
    with progress_display() as callback:
        tokens = lexanchor.prepare(
            inputs, output, text, encoding=encoding, overwrite=overwrite, threads=threads, callback=callback
        )
    # Queries and dictionaries are normalised by the settings of the training run, so that run needs these too.
    flags = "--tokenizer none" + " --case keep" * (case == "keep") + f" --chinese {chinese}" * (chinese != "keep")
    flags += f" --orthography {shlex.quote(orthography)}" * (orthography != "default")
    flags += f", and the language {language}" * bool(language)
    stderr.print(f"Wrote {tokens:,} tokens to {output}. Train on it with {flags}.")
