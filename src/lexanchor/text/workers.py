"""Running the slow jobs of reading in other processes, once there prove to be enough of them."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from typing import Any, NamedTuple

# Workers take a moment to start, so they are for at least so many seconds of work.
WORTH_SECONDS = 1.0
# More would only wait for the process that numbers the words.
_MOST_WORKERS = 16
_JOBS_AHEAD = 3


class Job(NamedTuple):
    """A function that can be pickled, whether it is worth sending anywhere, and the share of all that it completes."""

    run: Callable[[], list[str]]
    is_slow: bool
    share: float


def results(jobs: Iterable[Job], cores: int) -> Generator[tuple[Job, list[str]], None, None]:
    """Yield each job and its result, in order. Where a job runs changes nothing but the time."""
    workers = _Workers(min(cores, _MOST_WORKERS))
    waiting: deque[tuple[Job, Future[list[str]] | None]] = deque()
    try:
        for job in jobs:
            waiting.append((job, workers.submit(job)))
            while waiting and (waiting[0][1] is None or len(waiting) > _JOBS_AHEAD * workers.count):
                yield workers.finish(*waiting.popleft())
        while waiting:
            yield workers.finish(*waiting.popleft())
    finally:
        workers.stop()


class _Workers:
    """Processes that are started late, and that nothing waits for: until one answers, this process does the work."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: Any = None
        self._started: Future[None] | None = None
        self._first_share: float | None = None
        self._seconds = 0.0

    def submit(self, job: Job) -> Future[list[str]] | None:
        if job.is_slow and self._started and self._started.done() and not self._started.exception():
            with suppress(BrokenExecutor):
                return self._pool.submit(job.run)
        return None

    def finish(self, job: Job, future: Future[list[str]] | None) -> tuple[Job, list[str]]:
        # A job whose worker was killed, perhaps for memory, is done here.
        if future and not isinstance(future.exception(), BrokenExecutor):
            return job, future.result()
        start = time.perf_counter()
        result = job.run()
        if job.is_slow and self.count > 1 and self._pool is None:
            self._consider_starting(job, time.perf_counter() - start)
        return job, result

    def stop(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)

    def _consider_starting(self, job: Job, seconds: float) -> None:
        if self._first_share is None:  # The first job's time is that of its imports.
            self._first_share = job.share
            return
        self._seconds += seconds
        measured = job.share - self._first_share
        if measured <= 0 or self._seconds / measured * (1 - job.share) < WORTH_SECONDS:
            return
        # Unlike `multiprocessing`, loky does not run the main script again, so that needs no guard.
        import loky

        from lexanchor.core.processes import follow

        try:
            self._pool = loky.ProcessPoolExecutor(self.count, initializer=follow, initargs=(os.getpid(),))
            self._started = self._pool.submit(_answer, job.run)
        except (AssertionError, OSError, NotImplementedError):  # A daemon may have no children; a sandbox, no locks.
            self.count = 1


def _answer(example: Callable[[], list[str]]) -> None:
    """Run a job in vain, so that the next does not wait for imports."""
    example()
