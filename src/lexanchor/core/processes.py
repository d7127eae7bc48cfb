"""What every worker process does first."""

import os
import signal
import threading
from contextlib import suppress

import psutil


def follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end at once if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
