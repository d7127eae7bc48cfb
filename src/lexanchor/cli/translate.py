"""`lexanchor translate`."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table

import lexanchor
from lexanchor.cli import models, options
from lexanchor.cli.console import stderr
from lexanchor.core.checks import check_integer
from lexanchor.core.entries import Entry
from lexanchor.core.records import entry_records


def translate(
    model: models.Model,
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TGT_VECTORS] [WORD]...",
            help="The second vector file, if any; and the words, by default each line of standard input.",
        ),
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
    src_lang: models.SourceLanguage = None,
    tgt_lang: models.TargetLanguage = None,
    max_vocab: models.MaxVocab = None,
    encoding: options.Encoding = "utf-8",
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a JSON array, with a record for each candidate.")
    ] = False,
) -> None:
    """Translate words. When piped, print source, translation and score, tab-separated."""
    check_integer("k", k, 1, sys.maxsize)
    target = None
    if words and models.is_one_side(model) and (Path(words[0]).exists() or "." in words[0]):
        target, words = Path(words[0]), words[1:]
    alignment = models.open_model(model, target, src_lang, tgt_lang, max_vocab, encoding)
    failed = bool(alignment.diagnosis and alignment.diagnosis.failed)
    guesses = guesses or (sys.stdout.isatty() and not as_json)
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
        if as_json:
            _print_records(entries, guesses, failed)
        else:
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


def _print_records(entries: Sequence[Entry], guesses: bool, failed: bool) -> None:
    _name_unknown(entries)
    shown = (each if guesses or not each.fallback else Entry(each.word, known=False) for each in entries)
    records = (record | {"failed": failed} for entry in shown for record in entry_records(entry))
    typer.echo("[" + ",\n ".join(json.dumps(record, ensure_ascii=False) for record in records) + "]")


def _name_unknown(entries: Sequence[Entry]) -> None:
    for entry in entries:
        if not entry.known:
            guess = f"; '{entry.candidates[0].word}' is a {_guess_note(entry)}" if entry.fallback else ""
            hint = " (to look up several words, put each on its own line)" if " " in entry.word else ""
            stderr.print(f"Not in the vocabulary: {entry.word}{hint}{guess}", style="yellow")


def print_entries(
    entries: Sequence[Entry], *, guesses: bool = False, failed: bool = False, explain: bool = False
) -> None:
    """Print a table on a terminal and plain lines elsewhere. Unknown words are named on stderr.

    Lines have three columns, and a fourth for notes with `guesses`, with `explain`, or for a `failed` model.
    """
    _name_unknown(entries)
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
