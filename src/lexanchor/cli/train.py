"""`lexanchor train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lexanchor
from lexanchor.cli import options
from lexanchor.cli.columns import Columns, picked
from lexanchor.cli.console import print_diagnosis, progress_display, resume_hint, stderr
from lexanchor.cli.pairs import in_pairs
from lexanchor.recipes.table import DEFAULT_RECIPE
from lexanchor.recipes.train_settings import Init, Sides
from lexanchor.training.settings import CHECKPOINT_SECONDS


def train(
    output: Annotated[Path, Option("-o", "--output", help="The model folder to write.")],
    source: Annotated[
        Path | None,
        Argument(
            metavar="SRC_CORPUS", help="Text, a Wikipedia dump, JSON Lines, or a folder. Optional with parallel text."
        ),
    ] = None,
    target: Annotated[
        Path | None,
        Argument(metavar="TGT_CORPUS", help="The same, best the larger one; or a vectors folder from embed."),
    ] = None,
    parallel: options.Parallel = None,
    parallel_pairs: options.ParallelPairs = None,
    encoder: options.Encoder = None,
    phrases: options.Phrases = False,
    src_lang: options.SourceLanguage = None,
    tgt_lang: options.TargetLanguage = None,
    recipe: Annotated[
        options.RecipeName,
        Option("--recipe", help="tuned-1 fits its settings to the corpora; the others follow their papers."),
    ] = DEFAULT_RECIPE,
    init: Annotated[Init | None, Option("--init", help="The seed dictionary.", show_default="identical")] = None,
    dictionaries: options.Dictionaries = None,
    keep_dictionary: Annotated[bool, Option("--keep-dictionary", help="Never replace the given pairs.")] = False,
    runs: Annotated[int | None, Option("--runs", help="Runs in all.")] = None,
    reinductions: Annotated[int | None, Option("--reinductions", help="Re-inductions in each run.")] = None,
    src_epochs: Annotated[float | None, Option("--src-epochs", help="Passes over the source in each run.")] = None,
    monitor: Annotated[
        Path | None, Option("--monitor", metavar="GOLD", help="Record a learning curve. It steers nothing.")
    ] = None,
    lemmatize_corpus: Annotated[Sides | None, Option("--lemmatize-corpus", help="Train on lemmas.")] = None,
    lemmatizer: options.LemmatizerName = None,
    src_lemmatizer: Annotated[str | None, Option(help="--lemmatizer for the source.", rich_help_panel="Text")] = None,
    tgt_lemmatizer: Annotated[str | None, Option(help="--lemmatizer for the target.", rich_help_panel="Text")] = None,
    tokenizer: options.TokenizerName = "regex",
    case: options.CaseMode = "lower",
    word_chars: options.WordChars = "",
    orthography: options.Orthography = "default",
    src_orthography: options.SourceOrthography = None,
    tgt_orthography: options.TargetOrthography = None,
    chinese: options.Chinese = "keep",
    split_sentences: options.SplitSentences = False,
    encoding: options.Encoding = "utf-8",
    src_encoding: options.SourceEncoding = None,
    tgt_encoding: options.TargetEncoding = None,
    columns: Columns = None,
    dictionary_encoding: options.DictionaryEncoding = None,
    dim: options.Dim = None,
    window: options.Window = None,
    negatives: options.Negatives = None,
    negative_sharing: options.Sharing = None,
    sample: options.Sample = None,
    epochs: options.Epochs = None,
    learning_rate: options.LearningRate = None,
    min_count: options.MinCount = None,
    max_vocab: options.MaxVocab = None,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    device: options.Device = "cpu",
    resume: options.Resume = False,
    checkpoint_seconds: options.CheckpointSeconds = CHECKPOINT_SECONDS,
    overwrite: options.Overwrite = False,
) -> None:
    """Train aligned vectors and a dictionary from two corpora, parallel text, or both."""
    settings = lexanchor.TrainSettings(
        recipe=recipe,
        init=init,
        runs=runs,
        reinductions=reinductions,
        src_epochs=src_epochs,
        dim=dim,
        window=window,
        negatives=negatives,
        negative_sharing=negative_sharing,
        sample=sample,
        epochs=epochs,
        learning_rate=learning_rate,
        min_count=min_count,
        max_vocab=max_vocab,
    )
    seeds, gold = picked(columns, dictionary_encoding or encoding, dictionaries, monitor)
    with resume_hint(), progress_display() as callback:
        alignment = lexanchor.train(
            source,
            target,
            settings,
            parallel=parallel,
            parallel_pairs=in_pairs(parallel_pairs),
            encoder=encoder,
            phrases=phrases,
            src_lang=src_lang,
            tgt_lang=tgt_lang,
            text=lexanchor.TextSettings(
                None, case, tokenizer, word_chars, chinese, split_sentences, lemmatizer, orthography=orthography
            ),
            src_orthography=src_orthography,
            tgt_orthography=tgt_orthography,
            lemmatize_corpus=lemmatize_corpus,
            src_lemmatizer=src_lemmatizer,
            tgt_lemmatizer=tgt_lemmatizer,
            encoding=encoding,
            src_encoding=src_encoding,
            tgt_encoding=tgt_encoding,
            dictionary_encoding=dictionary_encoding,
            dictionary=seeds,
            keep_dictionary=keep_dictionary,
            monitor=gold,
            output=output,
            overwrite=overwrite,
            resume=resume,
            checkpoint_seconds=checkpoint_seconds,
            threads=threads,
            seed=seed,
            device=device,
            callback=callback,
        )
    stderr.print(f"Wrote {output}, with a dictionary of {len(alignment.dictionary):,} pairs.")
    print_diagnosis(alignment.diagnosis)
