"""Running kernels, which release the interpreter lock, on several threads."""

import ctypes
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from itertools import islice
from typing import TypeVar

Job = TypeVar("Job")
_TICK_SECONDS = 0.2
_ACCELERATE = "/System/Library/Frameworks/Accelerate.framework/Accelerate"
_SINGLE_THREADED = 1


def run_jobs(
    work: Callable[[Job], None], jobs: Iterable[Job], threads: int, tick: Callable[[], None] = lambda: None
) -> None:
    """Hand the jobs in order to `threads` threads, calling `tick` on this one meanwhile.

    After Ctrl-C or an error no further job starts, so short jobs mean a quick stop.
    """
    pending = iter(jobs)
    # The first job may compile its kernels, and only this thread can be interrupted while it does.
    for job in islice(pending, 1):
        work(job)
    taking = threading.Lock()
    stopped = threading.Event()

    def drain() -> None:
        while not stopped.is_set():
            with taking:
                try:
                    job = next(pending)
                except StopIteration:
                    return
            work(job)

    with ThreadPoolExecutor(threads, initializer=_keep_accelerate_on_this_thread) as pool:
        try:
            running = {pool.submit(drain) for _ in range(threads)}
            while running:
                finished, running = wait(running, _TICK_SECONDS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                tick()
        finally:
            stopped.set()


def _keep_accelerate_on_this_thread() -> None:
    """Apple's BLAS is out of threadpoolctl's reach. Since macOS 15 it has a switch of its own for each thread."""
    if sys.platform == "darwin" and (set_threading := getattr(ctypes.CDLL(_ACCELERATE), "BLASSetThreading", None)):
        set_threading(_SINGLE_THREADED)
