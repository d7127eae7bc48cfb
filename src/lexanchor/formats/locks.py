"""Telling a live process's files from those that a kill left behind."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def holding(path: Path) -> Iterator[bool]:
    """Hold the lock file `path`, and delete it afterwards; or yield False if another holds it. Death frees a lock."""
    from filelock import FileLock, Timeout  # look-ups write nothing, and need not wait for this import

    lock, free = FileLock(path), True
    try:
        lock.acquire(blocking=False)
    except Timeout:
        free = False
    except (OSError, NotImplementedError):
        pass  # A file system without locks can still be written to.
    try:
        yield free
    finally:
        if free:
            with suppress(OSError):  # On Windows, releasing deletes it.
                path.unlink()
            lock.release()
