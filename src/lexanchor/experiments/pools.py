"""Where steps run: in this process, in local worker processes, or on a Dask cluster."""

import math
import os
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import loky

from lexanchor.core.errors import InputError, LexanchorError, import_extra
from lexanchor.core.events import Callback, Note
from lexanchor.core.processes import follow
from lexanchor.experiments.cache import ATTEMPTS, Means, Outcome, perform
from lexanchor.experiments.steps import Step


@dataclass(frozen=True)
class Pool:
    """Workers.

    Attributes:
        capacity: How many steps they take at once.
        submit: Takes a step and its place in the order, and returns a future.
        outcome: Opens a future that is done. None means that the step was lost with a worker.
        losses: A step fails when it has been lost this often.
    """

    capacity: float
    submit: Callable[[Step, int], Any]
    outcome: Callable[[Any], Outcome | None] = Future.result
    losses: int = ATTEMPTS


@contextmanager
def this_process(means: Means, callback: Callback) -> Iterator[Pool]:
    """Run one step at a time, with its progress shown."""

    def submit(step: Step, place: int) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        future.set_result(perform(step, means, callback))
        return future

    yield Pool(1, submit)


@contextmanager
def local_workers(means: Means, workers: int) -> Iterator[Pool]:
    """Run steps in processes that end with this one. Each has its own executor, so a death stops only one step."""
    idle: list[Any] = []
    busy: dict[Any, Any] = {}

    def submit(step: Step, place: int) -> Any:
        while True:
            if not idle:
                idle.append(loky.ProcessPoolExecutor(1, initializer=follow, initargs=(os.getpid(),)))
                stack.callback(idle[0].shutdown, kill_workers=True)  # a step is safe to cut off anywhere
            worker = idle.pop()
            with suppress(BrokenExecutor):
                busy[future := worker.submit(perform, step, means)] = worker
                return future

    def outcome(future: Any) -> Outcome | None:
        idle.append(busy.pop(future))
        return None if isinstance(future.exception(), BrokenExecutor) else future.result()

    with warnings.catch_warnings(), ExitStack() as stack:
        warnings.filterwarnings("ignore", module="loky")  # it warns when it replaces a worker that has grown
        yield Pool(workers, submit, outcome)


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

    def outcome(future: Any) -> Outcome | None:
        with _connected(address):
            if future.cancelled():
                raise ConnectionError("its tasks were cancelled")
            error = future.exception()
            if error is None:
                return future.result()
        if isinstance(error, distributed.KilledWorker):
            return None
        return Outcome(error=f"The worker could not start it ({error}). Install the same lexanchor on every machine.")

    with client:
        workers = len(client.nthreads())
        callback(Note(f"The scheduler has {workers} worker(s)." + ("" if workers else " Waiting for one.")))
        # Dask blames a death on every step in the worker's queue, so `perform` counts the deaths of those it began.
        # This limit is only for workers that die before they begin anything.
        yield Pool(math.inf, submit, outcome, losses=100)


@contextmanager
def _connected(address: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise LexanchorError(
            f"Lost the scheduler at {address} ({error}). Finished steps are kept: start it and repeat the command."
        ) from error
