"""Where steps run: in this process, in local worker processes, or on a Dask cluster."""

import math
import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from lexanchor.core.errors import InputError, LexanchorError, import_extra
from lexanchor.core.events import Callback, Event, Note
from lexanchor.experiments.cache import Means, Outcome, perform
from lexanchor.experiments.steps import Step

_ATTEMPTS = 3
_KILLED = "Its worker died on every attempt. It may have run out of memory: give it more, or use fewer workers."


@dataclass(frozen=True)
class Pool:
    """`submit` takes a step and its place in the order and returns a future; `outcome` opens one that is done."""

    capacity: float
    submit: Callable[[Step, int], Any]
    outcome: Callable[[Any], Outcome] = Future.result


@contextmanager
def this_process(means: Means, callback: Callback) -> Iterator[Pool]:
    """Run one step at a time, with its progress shown."""

    def forward(event: Event) -> None:
        if not isinstance(event, Note) or event.message.startswith(("Resuming", "Another process")):
            callback(event)

    def submit(step: Step, place: int) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        future.set_result(perform(step, means, forward))
        return future

    yield Pool(1, submit)


@contextmanager
def local_workers(means: Means, workers: int) -> Iterator[Pool]:
    """Run steps in processes that end with this one. Each has its own executor, so a death stops only one step."""
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    idle: queue.SimpleQueue[ProcessPoolExecutor] = queue.SimpleQueue()

    def new_worker() -> ProcessPoolExecutor:
        return ProcessPoolExecutor(1, context, initializer=_serve_while, initargs=(lifeline,))

    def run(step: Step) -> Outcome:
        worker = idle.get()
        try:
            for _ in range(_ATTEMPTS):
                if not held.closed:
                    with suppress(BrokenProcessPool):
                        return worker.submit(perform, step, means).result()
                    worker = new_worker()
            return Outcome(error=_KILLED)
        finally:
            idle.put(worker)

    def dismiss() -> None:
        while not idle.empty():
            idle.get().shutdown()

    for _ in range(workers):
        idle.put(new_worker())
    threads = ThreadPoolExecutor(workers)
    try:
        yield Pool(workers, lambda step, place: threads.submit(run, step))
        dismiss()
    finally:
        held.close()
        threads.shutdown()
        dismiss()
        lifeline.close()


def _serve_while(lifeline: Connection) -> None:
    """Leave Ctrl-C to the parent, and end at once when it lets go or dies. Steps are safe to cut off anywhere."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def dask_cluster(means: Means, address: str, callback: Callback) -> Iterator[Pool]:
    """Hand every step that is ready to a scheduler, which gives a dead worker's steps to another."""
    distributed = import_extra("distributed", "cluster", "--scheduler")
    try:
        client = distributed.Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Give the address that dask scheduler printed."
        ) from error

    def submit(step: Step, place: int) -> Any:
        with _connected(address):
            # A key of its own each time, or the scheduler would answer with an earlier failure.
            key = f"{step.key}-{os.urandom(4).hex()}"
            return client.submit(perform, step, means, key=key, priority=-place)

    def outcome(future: Any) -> Outcome:
        with _connected(address):
            if future.cancelled():
                raise ConnectionError("its tasks were cancelled")
            error = future.exception()
            if error is None:
                return future.result()
        if isinstance(error, distributed.KilledWorker):
            return Outcome(error=_KILLED)
        return Outcome(error=f"The worker could not start it ({error}). Install the same lexanchor on every machine.")

    with client:
        workers = len(client.nthreads())
        callback(Note(f"The scheduler has {workers} worker(s)." + ("" if workers else " Waiting for one.")))
        yield Pool(math.inf, submit, outcome)


@contextmanager
def _connected(address: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise LexanchorError(
            f"Lost the scheduler at {address} ({error}). Finished steps are kept: start it and repeat the command."
        ) from error
