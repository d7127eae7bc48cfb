"""`lexanchor xnli`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer, echo

import lexanchor
from lexanchor.cli import options
from lexanchor.cli.console import progress_display, resume_hint, stderr
from lexanchor.cli.map import SkipUndecodable
from lexanchor.core.run import Device
from lexanchor.core.text_settings import Tokenizer
from lexanchor.mapping.names import Side
from lexanchor.xnli.settings import EsimSettings

xnli = Typer(no_args_is_help=True, help="Train an entailment classifier on English, and score it on another language.")

_PAIRS = "MultiNLI or XNLI as published, or premise TAB hypothesis TAB label."
_ESIM = "ESIM"
_Language = Annotated[
    str | None, Option("--lang", help="The rows to take from a file of several languages.", show_default="the vectors'")
]
_Tokenizer = Annotated[
    Tokenizer | None, Option("--tokenizer", help="How to cut sentences into words.", show_default="the vectors'")
]
_Encoding = Annotated[str, Option("--encoding", help="Encoding of the sentence pairs.")]
_Device = Annotated[Device, Option("--device", help="Where to compute.")]


@xnli.command()
def train(
    english: Annotated[
        Path, Argument(metavar="ENGLISH", help="A vectors folder or file, or a model whose target is English.")
    ],
    pairs: Annotated[Path, Argument(metavar="TRAIN", help=_PAIRS)],
    dev: Annotated[Path, Option("--dev", help="English pairs that choose the epoch.")],
    output: Annotated[Path, Option("-o", "--output", help="The classifier folder to write.")],
    hidden: Annotated[int, Option(help="Units in each LSTM direction.", rich_help_panel=_ESIM)] = EsimSettings.hidden,
    epochs: Annotated[int, Option(help="Passes over the pairs, at most.", rich_help_panel=_ESIM)] = EsimSettings.epochs,
    patience: Annotated[
        int, Option(help="Stop after this many epochs without a gain.", rich_help_panel=_ESIM)
    ] = EsimSettings.patience,
    batch_size: Annotated[int, Option(help="Pairs in each step.", rich_help_panel=_ESIM)] = EsimSettings.batch_size,
    dropout: Annotated[float, Option(help="The share dropped.", rich_help_panel=_ESIM)] = EsimSettings.dropout,
    learning_rate: Annotated[float, Option(help="Adam's rate.", rich_help_panel=_ESIM)] = EsimSettings.learning_rate,
    decay: Annotated[
        bool, Option(help="Let the rate fall linearly to zero.", rich_help_panel=_ESIM)
    ] = EsimSettings.decay,
    max_tokens: Annotated[int, Option(help="Cut longer sentences.", rich_help_panel=_ESIM)] = EsimSettings.max_tokens,
    shared_weights: Annotated[
        bool, Option(help="Read both sentences with the same LSTMs.", rich_help_panel=_ESIM)
    ] = EsimSettings.shared_weights,
    projection: Annotated[
        bool, Option(help="Reduce the second LSTM's input, which is faster.", rich_help_panel=_ESIM)
    ] = EsimSettings.projection,
    language: _Language = None,
    tokenizer: _Tokenizer = None,
    encoding: _Encoding = "utf-8",
    skip_undecodable: SkipUndecodable = False,
    threads: options.Threads = None,
    seed: options.Seed = 0,
    device: _Device = "cpu",
    overwrite: options.Overwrite = False,
) -> None:
    """Train ESIM on English sentence pairs, with frozen vectors."""
    settings = EsimSettings(
        hidden=hidden,
        epochs=epochs,
        patience=patience,
        batch_size=batch_size,
        dropout=dropout,
        learning_rate=learning_rate,
        decay=decay,
        max_tokens=max_tokens,
        shared_weights=shared_weights,
        projection=projection,
    )
    with resume_hint(resumable=False), progress_display() as callback:
        classifier = lexanchor.train_xnli(
            english,
            pairs,
            dev,
            settings,
            output=output,
            overwrite=overwrite,
            language=language,
            tokenizer=tokenizer,
            encoding=encoding,
            skip_undecodable=skip_undecodable,
            threads=threads,
            seed=seed,
            device=device,
            callback=callback,
        )
    stderr.print(
        f"Wrote the classifier of epoch {classifier.best_epoch}, "
        f"with development accuracy {classifier.dev_accuracy:.2f}, to {output}."
    )


@xnli.command()
def evaluate(
    classifier: Annotated[Path, Argument(metavar="CLASSIFIER", help="A classifier folder, from xnli train.")],
    model: Annotated[Path, Argument(metavar="MODEL", help="A model aligned to the classifier's English, or vectors.")],
    test: Annotated[Path, Argument(metavar="TEST", help=_PAIRS)],
    side: Annotated[Side, Option("--side", help="The model's side to plug in; target scores English.")] = "source",
    unaligned: Annotated[
        bool, Option("--unaligned", help="Accept vectors that are not aligned to the English, as a control.")
    ] = False,
    language: _Language = None,
    tokenizer: _Tokenizer = None,
    encoding: _Encoding = "utf-8",
    skip_undecodable: SkipUndecodable = False,
    threads: options.Threads = None,
    device: _Device = "cpu",
    as_json: options.Json = False,
) -> None:
    """Score a classifier on one language's sentence pairs, with that language's vectors plugged in."""
    with resume_hint(resumable=False), progress_display() as callback:
        scores = lexanchor.evaluate_xnli(
            classifier,
            model,
            test,
            side=side,
            language=language,
            unaligned=unaligned,
            tokenizer=tokenizer,
            encoding=encoding,
            skip_undecodable=skip_undecodable,
            threads=threads,
            device=device,
            callback=callback,
        )
    if as_json:
        echo(json.dumps(scores.as_dict(), indent=2))
        return
    skipped = f"; {scores.skipped:,} more have no gold label" if scores.skipped else ""
    echo(f"{'accuracy':<11}{scores.accuracy:6.2f}  of {scores.pairs:,} pairs are right{skipped}")
    echo(f"{'coverage':<11}{scores.coverage:6.2f}  of the tokens have a vector")
    if scores.failed:
        echo(f"{'failed':<11}the model did not align the two languages")
    echo(f"{'signature':<11}{scores.signature}")
