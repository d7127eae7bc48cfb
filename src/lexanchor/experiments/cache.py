"""Performing a step exactly once, whoever else wants it and wherever an earlier attempt was cut off."""

import os
import shutil
import threading
import time
import traceback
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from threadpoolctl import threadpool_limits

from lexanchor.core.errors import InputError, InputWarning, LexanchorError
from lexanchor.core.events import Callback, Event, Note, ignore
from lexanchor.core.run import Device
from lexanchor.experiments.steps import Job, Step
from lexanchor.formats.folders.parts import read_json, write_json
from lexanchor.formats.outputs import new_file

RECORD = "step.json"
ATTEMPTS = 3
KILLED = "Its worker died on every attempt. It may have run out of memory: give it more, or use fewer workers."
_SPENT = ".spent.json"
_SPENT_EVERY_SECONDS = 10
# Warning filters, BLAS threads and CPU time belong to the process, and a Dask worker may have several threads.
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Means:
    """Where and with what the steps run. None of it decides a result's key."""

    cache: Path
    threads: int | None
    device: Device
    checkpoint_seconds: float
    command: str = field(default_factory=lambda: os.urandom(4).hex())


@dataclass(frozen=True)
class Outcome:
    """A finished step's JSON values, or the cause of its failure. A step is `blocked` by the failure of another."""

    values: dict[str, Any] = field(default_factory=dict)
    cpu_seconds: float | None = None
    seconds: float | None = None
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    blocked: bool = False


def cached(step: Step, cache: Path) -> Outcome | None:
    """Return the outcome of a finished step, or None."""
    folder = cache / step.key
    if not folder.exists():
        return None
    try:
        record = read_json(folder / RECORD)
        return Outcome(record["values"], record["cpu_seconds"], record["seconds"], record["warnings"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder} is damaged: {RECORD} cannot be used. Delete that folder to redo it.") from error


def perform(step: Step, means: Means, callback: Callback = ignore) -> Outcome:
    """Return a step's outcome, from the cache or by doing it. A failure is returned, and never kept."""
    try:
        if not means.cache.is_dir():
            raise InputError(f"This worker cannot see {means.cache}. Use a folder that all machines share.")
        # The system frees the lock of a process that dies.
        lock = FileLock(means.cache / "locks" / step.key)
        with _ONE_AT_A_TIME:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                callback(Note("Another process is at this step; waiting for it."))
                lock.acquire(poll_interval=0.2)
            try:
                return cached(step, means.cache) or _compute(step, means, callback)
            finally:
                lock.release()
    except (LexanchorError, OSError) as error:
        return Outcome(error=str(error))
    except MemoryError:
        return Outcome(error="Out of memory. Lower max_vocab or --workers.")
    except Exception as error:
        origin = traceback.extract_tb(error.__traceback__)[-1]
        return Outcome(error=f"{type(error).__name__}: {error} ({Path(origin.filename).name}, line {origin.lineno})")


def _compute(step: Step, means: Means, callback: Callback) -> Outcome:
    """Work in a folder that outlives a kill, with its checkpoints, and rename it when all is there."""
    step.check_versions()
    arguments = step.bound(means.cache)
    work = means.cache / f"{step.key}.unfinished"
    if work.exists():
        callback(Note("Going on from an earlier attempt."))
    work.mkdir(exist_ok=True)
    # One command begins a step again only if its worker died.
    attempts = len(list(work.glob(f".{means.command}-*")))
    if attempts >= ATTEMPTS:
        return Outcome(error=KILLED)
    (work / f".{means.command}-{attempts}").touch()
    clock = _Clock(work / _SPENT)

    def watch(event: Event) -> None:
        clock.keep()
        if not isinstance(event, Note):
            callback(event)

    made_by = {"threads": means.threads, "device": means.device}
    job = Job(work, {**made_by, "callback": watch}, means.checkpoint_seconds)
    with warnings.catch_warnings(record=True) as caught, threadpool_limits(means.threads):
        warnings.simplefilter("always", InputWarning)
        values = step.action(job, **arguments)
    messages = list(dict.fromkeys(str(each.message) for each in caught if each.category is InputWarning))
    cpu_seconds, seconds = clock.spent()
    outcome = {"values": values, "cpu_seconds": cpu_seconds, "seconds": seconds, "warnings": messages}
    with new_file(work / RECORD, overwrite=True) as draft:
        write_json(draft, {"label": step.label, **step.identity(), **made_by, **outcome}, indent=1)
    for path in work.glob(".*"):  # what only the work itself needed
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink()
    work.rename(means.cache / step.key)
    return cached(step, means.cache) or Outcome(error=f"{step.key} vanished from the cache. Give the command again.")


class _Clock:
    """CPU and wall-clock seconds of a step, over all its attempts."""

    def __init__(self, path: Path) -> None:
        self._path, self._kept_at = path, time.monotonic()
        cpu_seconds = seconds = 0.0
        with suppress(OSError, ValueError):
            cpu_seconds, seconds = read_json(path)
        self._start = (time.process_time() - cpu_seconds, time.monotonic() - seconds)

    def spent(self) -> tuple[float, float]:
        return round(time.process_time() - self._start[0], 2), round(time.monotonic() - self._start[1], 2)

    def keep(self) -> None:
        if time.monotonic() - self._kept_at > _SPENT_EVERY_SECONDS:
            self._kept_at = time.monotonic()
            write_json(self._path, self.spent())
