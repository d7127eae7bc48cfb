"""`lexanchor translate`."""

import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

import lexanchor
from lexanchor.cli import options
from lexanchor.cli.console import stderr
from lexanchor.core.entries import Entry
from lexanchor.formats.folders.models import load_model


def translate(
    model: options.Model,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="By default, those on standard input.")
    ] = None,
    k: options.CandidateCount = 1,
    reverse: options.Reverse = False,
    retrieval: options.RetrievalName = None,
    lemmatize_output: options.LemmatizeOutput = False,
    lemmatizer: options.LemmatizerName = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Translate words. When piped, print source, translation and score, tab-separated."""
    alignment = load_model(model)
    answered = False
    for batch in [words] if words else _typed_words(encoding):
        entries = lexanchor.translate(
            alignment,
            batch,
            k,
            reverse=reverse,
            retrieval=retrieval,
            lemmatize_output=lemmatize_output,
            lemmatizer=lemmatizer,
        )
        print_entries(entries)
        answered |= not entries or any(entry.candidates for entry in entries)
    if not answered:
        raise typer.Exit(1)


def _typed_words(encoding: str) -> Iterable[list[str]]:
    """Yield each line at once from a terminal, and all lines together from a pipe."""
    if sys.stdin.isatty():
        stderr.print("Type words to translate; Ctrl-D ends.")
        return (line.split() for line in sys.stdin)
    try:
        return [sys.stdin.buffer.read().decode(encoding).removeprefix("\ufeff").split()]
    except (UnicodeError, LookupError) as error:
        raise lexanchor.InputError(f"Standard input is not {encoding} text. Name its --encoding.") from error


def print_entries(entries: Sequence[Entry]) -> None:
    """Print a table on a terminal and plain lines elsewhere. Unknown words are named on stderr."""
    for entry in entries:
        if not entry.known:
            through = f" through '{entry.via}'" if entry.via else ""
            guess = f"; guessed by {entry.fallback}{through}" if entry.fallback else ""
            stderr.print(f"Not in the vocabulary: {entry.word}{guess}", style="yellow")
    rows = [(entry, candidate) for entry in entries for candidate in entry.candidates]
    if not sys.stdout.isatty():
        sys.stdout.writelines(f"{entry.word}\t{each.word}\t{each.score:.4f}\n" for entry, each in rows)
    elif rows:
        table = Table("word", "translation", "score", "", box=None)
        for entry, each in rows:
            table.add_row(entry.word, each.word, f"{each.score:.3f}", f"by {entry.fallback}" if entry.fallback else "")
        Console(markup=False, emoji=False).print(table)
