"""Where the two hot loops run. A public function chooses for all that it calls, as `threadpool_limits` does."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, TypeAlias, get_args

from lexanchor.core.checks import check_choice

Device: TypeAlias = Literal["cpu", "cuda"]

_current: ContextVar[Device] = ContextVar("device", default="cpu")


def current_device() -> Device:
    """Return the device of the innermost `on_device`."""
    return _current.get()


@contextmanager
def on_device(device: Device) -> Iterator[None]:
    """Run skip-gram and the neighbour sweep on `device` inside the block."""
    check_choice("device", device, get_args(Device))
    token = _current.set(device)
    try:
        yield
    finally:
        _current.reset(token)
