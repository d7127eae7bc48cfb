"""Progress, news and warnings on stderr."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from rich.console import Console
from rich.progress import BarColumn, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars

from lexanchor.cli.interrupts import watching_ctrl_c
from lexanchor.core.diagnosis import Diagnosis
from lexanchor.core.events import Callback, Event, Note, Progress, Reinduction


class _Expendable:
    """Standard error, on which a failure to write loses only the message: `2>&1 | head` must not end a run."""

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr, name)

    def write(self, text: str) -> None:
        try:
            sys.stderr.write(text)
            sys.stderr.flush()
        except OSError:
            # What is still buffered would fail again at exit, and so would other libraries' messages.
            with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
                os.dup2(nowhere.fileno(), sys.stderr.fileno())

    def flush(self) -> None:
        self.write("")


# Users' words and paths are never read as markup.
stderr = Console(file=cast(IO[str], _Expendable()), markup=False, highlight=False, emoji=False, soft_wrap=True)
_LOG_SECONDS = 30


def _describe(event: Reinduction) -> str:
    monitored = "" if event.p_at_1 is None else f", P@1 {event.p_at_1:.1f}"
    return (
        f"Run {event.run}, re-induction {event.step}/{event.steps}: "
        f"{event.size:,} pairs, mean similarity {event.similarity:.3f}{monitored}"
    )


class _Display:
    """A bar for each stage on a terminal; in a log, a line now and then."""

    def __init__(self, bars: Bars, check_ctrl_c: Callable[[], None]) -> None:
        self.bars, self.check_ctrl_c = bars, check_ctrl_c
        self.tasks: dict[str, TaskID] = {}
        self.logged_at = 0.0

    def __call__(self, event: Event) -> None:
        self.check_ctrl_c()
        if isinstance(event, Progress):
            self._advance(event)
        else:
            stderr.print(event.message if isinstance(event, Note) else _describe(event))

    def _advance(self, event: Progress) -> None:
        if event.stage not in self.tasks:
            self.tasks[event.stage] = self.bars.add_task(event.stage, total=event.total, completed=int(event.done))
            self._log(event.stage)
        self.bars.update(self.tasks[event.stage], completed=event.done, total=event.total)
        if self.bars.get_time() - self.logged_at > _LOG_SECONDS:
            task = self.bars.tasks[self.tasks[event.stage]]
            if task.time_remaining:
                self._log(f"{event.stage}: {task.percentage:.0f}%, {task.time_remaining:.0f} s left")

    def _log(self, line: str) -> None:
        self.logged_at = self.bars.get_time()
        if not stderr.is_terminal:
            stderr.print(line)


@contextmanager
def progress_display() -> Iterator[Callback]:
    """Yield a callback that shows the library's events."""
    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(elapsed_when_finished=True),
    )
    bars = Bars(*columns, console=stderr, disable=not stderr.is_terminal, redirect_stdout=False)
    with watching_ctrl_c() as check_ctrl_c, bars:
        yield _Display(bars, check_ctrl_c)


def print_diagnosis(diagnosis: Diagnosis | None) -> None:
    """Say how good a new model is. The library has warned of one that failed."""
    if diagnosis and not diagnosis.failed:
        stderr.print(f"{diagnosis.summary} {diagnosis.advice}".strip())


@contextmanager
def resume_hint(resumable: bool = True) -> Iterator[None]:
    """Say how to go on after Ctrl-C."""
    try:
        yield
    except KeyboardInterrupt:
        hint = " To go on from the last checkpoint, repeat the command with --resume." if resumable else ""
        stderr.print(f"Stopped.{hint}")
        raise
