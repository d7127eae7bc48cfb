"""Checks on settings, made before any work starts."""

import math
import os
from collections.abc import Collection
from numbers import Integral, Real

from lexanchor.core.errors import InputError

MAX_DIMENSION = 16_384
MAX_THREADS = 1024


def check_choice(name: str, value: object, choices: Collection[object]) -> None:
    """Refuse a value that is not one of `choices`."""
    if value not in choices:
        raise InputError(f"{name} cannot be {value!r}. Choose from: {', '.join(map(str, choices))}.")


def check_number(name: str, value: float | None, least: float, most: float = math.inf) -> None:
    """Refuse anything but a finite number from `least` to `most`. None means unset, and passes."""
    if value is not None and not (isinstance(value, Real) and least <= value <= most and abs(value) < math.inf):
        allowed = f"at least {least}" if most == math.inf else f"from {least} to {most}"
        raise InputError(f"{name} must be {allowed}, not {value!r}.")


def check_integer(name: str, value: int | None, least: int, most: float = math.inf) -> None:
    """Like `check_number`, for whole numbers."""
    if value is not None and not isinstance(value, Integral):
        raise InputError(f"{name} must be a whole number, not {value!r}.")
    check_number(name, value, least, most)


def thread_count(threads: int | None) -> int:
    """Return `threads`, or for None the number of cores that this process may use."""
    check_integer("threads", threads, 1, MAX_THREADS)
    if threads is not None:
        return threads
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
