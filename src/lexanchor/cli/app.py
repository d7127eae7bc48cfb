"""The `lexanchor` program: its commands, and how failures reach the user."""

import io
import sys
import warnings
from collections.abc import Callable
from typing import Annotated

import typer

from lexanchor.cli.apply import apply
from lexanchor.cli.compare import compare
from lexanchor.cli.console import stderr
from lexanchor.cli.demo import demo
from lexanchor.cli.embed import embed
from lexanchor.cli.evaluate import evaluate
from lexanchor.cli.experiment import experiment
from lexanchor.cli.export import export
from lexanchor.cli.info import info
from lexanchor.cli.lexicon import lexicon
from lexanchor.cli.map import map
from lexanchor.cli.pairs import PairingCommand
from lexanchor.cli.peers import answer
from lexanchor.cli.prepare import prepare
from lexanchor.cli.report import report
from lexanchor.cli.rerank import rerank
from lexanchor.cli.train import train
from lexanchor.cli.translate import translate
from lexanchor.cli.xnli import xnli
from lexanchor.core.errors import InputWarning, LexanchorError
from lexanchor.core.version import __version__
from lexanchor.formats.sparing import spares_inputs

COMMANDS: tuple[Callable[..., None], ...] = (
    *(demo, train, rerank, info, translate, lexicon, report),
    *(embed, prepare, evaluate, compare, export, map, apply, experiment),
)

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in COMMANDS:
    app.command(cls=PairingCommand)(spares_inputs(command))
app.add_typer(xnli, name="xnli")


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"lexanchor {__version__}")
        raise typer.Exit


@app.callback()
def _program(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Aligned word vectors and a bilingual dictionary from text in two languages."""


def _show_warning(message: Warning | str, *details: object, **named_details: object) -> None:
    stderr.print(f"Warning: {message}", style="yellow")


def _settle_stdout() -> None:
    """Write UTF-8 to files and pipes, as to every other output. A terminal shows ? for a character that it lacks."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=sys.stdout.encoding if sys.stdout.isatty() else "utf-8", errors="replace")


def main(arguments: list[str] | None = None) -> None:
    """Run the command line and exit: 0 done, 1 bad input or failed run, 2 bad usage, 130 interrupted."""
    _settle_stdout()
    if ours := answer(sys.argv[1:] if arguments is None else arguments):
        stderr.print(f"Error: {ours}")
        raise SystemExit(2)
    with warnings.catch_warnings():
        warnings.simplefilter("always", InputWarning)
        warnings.showwarning = _show_warning
        try:
            app(arguments, prog_name="lexanchor")
        except (LexanchorError, OSError) as error:
            stderr.print(f"Error: {error}", style="red")
            raise SystemExit(1) from None
        except MemoryError:
            stderr.print("Error: out of memory. Lower --max-vocab, or close other programs.", style="red")
            raise SystemExit(1) from None
