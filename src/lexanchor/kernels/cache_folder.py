"""A place for compiled kernels where neither the installation nor the home folder can be written."""

import atexit
import os
import shutil
import stat
import tempfile
from contextlib import suppress
from pathlib import Path


def ensure_cache_folder() -> None:
    """Give Numba a private folder if it finds none itself, in which case defining a kernel would fail."""
    import numba

    try:
        numba.njit(cache=True)(lambda: None)  # looks for a folder, and compiles nothing
    except RuntimeError:
        numba.config.CACHE_DIR = str(_private_folder())


def _private_folder() -> Path:
    """Numba runs what it finds in its cache, so a folder is used again only if no other user can have written to it."""
    if hasattr(os, "getuid"):
        folder = Path(tempfile.gettempdir(), f"lexanchor-kernels-{os.getuid()}")
        with suppress(OSError):
            folder.mkdir(0o700, exist_ok=True)
            status = folder.lstat()
            if status.st_uid == os.getuid() and status.st_mode & ~stat.S_ISGID == stat.S_IFDIR | 0o700:
                return folder
    folder = Path(tempfile.mkdtemp(prefix="lexanchor-kernels-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder
