"""Making Ctrl-C arrive as Ctrl-C."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def watching_ctrl_c() -> Iterator[Callable[[], None]]:
    """Raise `KeyboardInterrupt` even if compiled code turns it into another error, as Numba may.

    Yields a check that raises it again, for where it was swallowed.
    """
    pressed = False

    def on_signal(*details: object) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    def check() -> None:
        if pressed:
            raise KeyboardInterrupt

    earlier = signal.getsignal(signal.SIGINT)
    if earlier is not signal.default_int_handler or threading.current_thread() is not threading.main_thread():
        yield check
        return
    signal.signal(signal.SIGINT, on_signal)
    try:
        yield check
    except Exception:
        check()
        raise
    finally:
        signal.signal(signal.SIGINT, earlier)
