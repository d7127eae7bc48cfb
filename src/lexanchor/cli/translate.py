"""`lexanchor translate`."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

import lexanchor
from lexanchor.cli import options
from lexanchor.cli.console import stderr
from lexanchor.core.checks import check_integer
from lexanchor.core.entries import Entry
from lexanchor.formats.folders.models import load_model


def translate(
    model: options.Model,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[WORD]...", help="By default, each line of standard input.")
    ] = None,
    k: options.CandidateCount = 1,
    reverse: options.Reverse = False,
    retrieval: options.RetrievalName = None,
    lemmatize_output: options.LemmatizeOutput = False,
    lemmatizer: options.LemmatizerName = None,
    guesses: Annotated[
        bool, typer.Option("--guesses", help="When piped, print guesses at unknown words too, marked in column 4.")
    ] = False,
    explain: Annotated[
        bool, typer.Option("--explain", help="Say how far each kind of evidence favours a candidate, in column 4.")
    ] = False,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Translate words. When piped, print source, translation and score, tab-separated."""
    check_integer("k", k, 1, sys.maxsize)
    alignment = load_model(model)
    failed = bool(alignment.diagnosis and alignment.diagnosis.failed)
    guesses = guesses or sys.stdout.isatty()
    answered = False
    for lines in [words] if words else _typed_lines(encoding):
        # A tab or a line break inside a query would shift the columns.
        queries = [re.sub(r"[ \t\r\n]+", " ", line.strip()) for line in lines if line.strip()]
        entries = lexanchor.translate(
            alignment,
            queries,
            k,
            reverse=reverse,
            retrieval=retrieval,
            lemmatize_output=lemmatize_output,
            lemmatizer=lemmatizer,
            explain=explain,
        )
        print_entries(entries, guesses=guesses, failed=failed, explain=explain)
        answered |= not entries or any(entry.candidates and (guesses or not entry.fallback) for entry in entries)
    if not answered:
        raise typer.Exit(1)


def _typed_lines(encoding: str) -> Iterable[list[str]]:
    """Yield each line at once from a terminal, and all lines together from a pipe."""
    if sys.stdin.isatty():
        stderr.print("Type a word or phrase on each line; Ctrl-D ends.")
        return ([line] for line in sys.stdin)
    try:
        return [sys.stdin.buffer.read().decode(encoding).removeprefix("\ufeff").splitlines()]
    except (UnicodeError, LookupError) as error:
        raise lexanchor.InputError(f"Standard input is not {encoding} text. Name its --encoding.") from error


def print_entries(
    entries: Sequence[Entry], *, guesses: bool = False, failed: bool = False, explain: bool = False
) -> None:
    """Print a table on a terminal and plain lines elsewhere. Unknown words are named on stderr.

    Lines have three columns, and a fourth for notes with `guesses`, with `explain`, or for a `failed` model.
    """
    for entry in entries:
        if not entry.known:
            guess = f"; '{entry.candidates[0].word}' is a {_guess_note(entry)}" if entry.fallback else ""
            hint = " (to look up several words, put each on its own line)" if " " in entry.word else ""
            stderr.print(f"Not in the vocabulary: {entry.word}{hint}{guess}", style="yellow")
    if not sys.stdout.isatty():
        columns = 4 if guesses or failed or explain else 3
        sys.stdout.writelines("\t".join(row[:columns]) + "\n" for row in _rows(entries, guesses, failed, explain))
    elif entries:
        table = Table("word", "translation", "score", "", box=None)
        for row in _rows(entries, True, failed, explain):
            table.add_row(*row)
        Console(markup=False, emoji=False).print(table)


def _rows(entries: Sequence[Entry], guesses: bool, failed: bool, explain: bool) -> Iterator[tuple[str, str, str, str]]:
    """Yield word, translation, score and note; at least once for each entry."""
    for entry in entries:
        shown = entry.candidates if guesses or not entry.fallback else ()
        status = _guess_note(entry) if shown and entry.fallback else "" if shown or entry.known else "unknown"
        note = "; ".join(filter(None, (status, "failed model" * failed)))
        if not shown:
            yield entry.word, "", "", note
        for candidate in shown:
            why = ", ".join(f"{name} {odds:+.1f}" for name, odds in candidate.reasons.items())
            kept = "kept" if explain and candidate.accepted else ""
            yield entry.word, candidate.word, f"{candidate.score:.4f}", "; ".join(filter(None, (note, kept, why)))


def _guess_note(entry: Entry) -> str:
    return f"guess by {entry.fallback}" + (f" through '{entry.via}'" if entry.via else "")
