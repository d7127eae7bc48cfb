"""`lexanchor embed`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import lexanchor
from lexanchor.cli import options
from lexanchor.cli.console import progress_display, resume_hint, stderr
from lexanchor.training.settings import CHECKPOINT_SECONDS, EmbedFormat, SkipGramSettings


def embed(
    corpus: Annotated[Path, Argument(metavar="CORPUS", help="Text, a Wikipedia dump, JSON Lines, or a folder.")],
    output: Annotated[Path, Option("-o", "--output", help="The vectors folder or file to write.")],
    language: options.Language = None,
    format: Annotated[
        EmbedFormat, Option("--format", help="Only a folder can be the target of train; the others are word2vec's.")
    ] = "folder",
    phrases: options.Phrases = False,
    lemmatize_corpus: Annotated[bool, Option("--lemmatize-corpus", help="Train on lemmas.")] = False,
    lemmatizer: options.LemmatizerName = None,
    tokenizer: options.TokenizerName = "regex",
    case: options.CaseMode = "lower",
    word_chars: options.WordChars = "",
    orthography: options.Orthography = "default",
    chinese: options.Chinese = "keep",
    split_sentences: options.SplitSentences = False,
    encoding: options.Encoding = "utf-8",
    dim: options.Dim = SkipGramSettings.dim,
    window: options.Window = SkipGramSettings.window,
    negatives: options.Negatives = SkipGramSettings.negatives,
    negative_sharing: options.Sharing = SkipGramSettings.negative_sharing,
    sample: options.Sample = SkipGramSettings.sample,
    epochs: options.Epochs = SkipGramSettings.epochs,
    learning_rate: options.LearningRate = SkipGramSettings.learning_rate,
    min_count: options.MinCount = SkipGramSettings.min_count,
    max_vocab: options.MaxVocab = SkipGramSettings.max_vocab,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    device: options.Device = "cpu",
    resume: options.Resume = False,
    checkpoint_seconds: options.CheckpointSeconds = CHECKPOINT_SECONDS,
    overwrite: options.Overwrite = False,
) -> None:
    """Train skip-gram vectors for one language."""
    if lemmatizer is not None and not lemmatize_corpus:
        raise lexanchor.InputError("--lemmatizer has no effect without --lemmatize-corpus. Add that option.")
    settings = lexanchor.TrainSettings(
        dim=dim,
        window=window,
        negatives=negatives,
        negative_sharing=negative_sharing,
        sample=sample,
        epochs=epochs,
        learning_rate=learning_rate,
        min_count=min_count,
        max_vocab=max_vocab,
    ).over(SkipGramSettings())
    lemmatizer = (lemmatizer or "default") if lemmatize_corpus else None
    with resume_hint(), progress_display() as callback:
        vectors = lexanchor.embed(
            corpus,
            settings,
            text=lexanchor.TextSettings(
                language, case, tokenizer, word_chars, chinese, split_sentences, lemmatizer, orthography=orthography
            ),
            phrases=phrases,
            encoding=encoding,
            output=output,
            format=format,
            overwrite=overwrite,
            resume=resume,
            checkpoint_seconds=checkpoint_seconds,
            threads=threads,
            seed=seed,
            device=device,
            callback=callback,
        )
    stderr.print(f"Wrote {len(vectors):,} vectors of {vectors.dim} dimensions to {output}.")
