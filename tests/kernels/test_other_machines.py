import os
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

from lexanchor.kernels import cache_folder, threads

posix_only = pytest.mark.skipif(not hasattr(os, "getuid"), reason="needs POSIX permissions")

# Permissions do not bind root, so the folders are refused where Numba tries them.
_READ_ONLY = """
import os, tempfile
make = os.makedirs
def refuse(path, *arguments, **options):
    if not str(path).startswith(tempfile.gettempdir()):
        raise PermissionError(path)
    make(path, *arguments, **options)
os.makedirs = refuse
from lexanchor.kernels.encoding import find_tokens
print(find_tokens.stats.cache_path)
"""


@posix_only
def test_kernels_load_with_no_writable_installation_or_home(tmp_path):
    environment = {**os.environ, "TMPDIR": str(tmp_path), "NUMBA_CACHE_DIR": ""}
    cache = Path(subprocess.check_output([sys.executable, "-c", _READ_ONLY], env=environment, text=True).strip())
    assert cache.parent == tmp_path / f"lexanchor-kernels-{os.getuid()}"
    assert cache.parent.stat().st_mode & 0o777 == 0o700


@posix_only
@pytest.mark.parametrize("fault", ["open to others", "a link", "another user's"])
def test_a_cache_that_others_could_have_filled_is_not_used(tmp_path, monkeypatch, fault):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    if fault == "another user's":
        monkeypatch.setattr(os, "getuid", lambda: tmp_path.stat().st_uid + 1)
    usual = tmp_path / f"lexanchor-kernels-{os.getuid()}"
    (tmp_path / "made").mkdir(0o700)
    usual.symlink_to(tmp_path / "made") if fault == "a link" else (tmp_path / "made").rename(usual)
    if fault == "open to others":
        usual.chmod(0o777)
    folder = cache_folder._private_folder()
    assert folder.resolve() != usual.resolve()
    assert folder.stat().st_mode & 0o777 == 0o700


def test_on_macos_each_worker_keeps_accelerate_on_its_own_thread(monkeypatch):
    limited, workers = {}, set()
    accelerate = SimpleNamespace(BLASSetThreading=lambda mode: limited.update({threading.get_ident(): mode}))
    monkeypatch.setattr(threads, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(threads, "ctypes", SimpleNamespace(CDLL=lambda path: accelerate))
    threads.run_jobs(lambda job: workers.add(threading.get_ident()), range(9), 2)
    assert {limited[worker] for worker in workers - {threading.get_ident()}} == {1}
    assert threading.get_ident() not in limited
