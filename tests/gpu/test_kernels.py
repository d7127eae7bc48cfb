import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("numba_cuda", reason="install the cuda extra to run this test")
torch = pytest.importorskip("torch")

from numba import cuda  # noqa: E402
from numba.cuda.typing.typeof import typeof  # noqa: E402

from lexanchor.kernels.cuda import runtime, skipgram  # noqa: E402
from lexanchor.kernels.cuda.chunks import Chunk  # noqa: E402
from lexanchor.kernels.cuda.layout import MAX_DIMENSION, choose_layout  # noqa: E402

H100 = (9, 0)


def test_the_kernels_pass_in_the_simulator():
    # Numba chooses between the simulator and the compiler when it is imported.
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "-p",
        "no:cacheprovider",
        Path(__file__).with_name("kernel_cases.py"),
    ]
    environment = os.environ | {"NUMBA_ENABLE_CUDASIM": "1"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("settings", [(300, 5, 10, True), (MAX_DIMENSION, 1000, 1000, True), (96, 5, 10, False)])
def test_the_kernels_compile_to_single_precision_in_registers(monkeypatch, settings):
    compiled = []

    def compile_instead(kernel, blocks, threads, *arguments):
        signature = tuple(typeof(value.numpy() if torch.is_tensor(value) else value) for value in arguments)
        compiled.append(cuda.compile_ptx(kernel.py_func, signature, fastmath=True, cc=H100)[0])

    # Device functions would ask the driver what to compile for.
    monkeypatch.setattr("numba.cuda.dispatcher.get_current_device", lambda: SimpleNamespace(compute_capability=H100))
    monkeypatch.setattr(runtime, "DEVICE", "cpu")
    monkeypatch.setattr(skipgram, "launch", compile_instead)
    matrix, ids, table = torch.zeros(2, 2), np.zeros(2, np.int32), torch.zeros(2, 2, dtype=torch.int64)
    chunk = Chunk(ids, np.array([0, 2]), np.ones(1, np.float32), (np.uint64(0), np.uint64(1)))
    model = skipgram.Model(matrix, matrix, torch.from_numpy(ids), table[0], table)
    skipgram.train_chunk(model, chunk, choose_layout(*settings), 1)

    _, descent = compiled
    for ptx in compiled:
        assert ".entry" in ptx
        assert ".f64" not in ptx
        assert ".local" not in ptx
    assert re.search(r"(atom|red)\.global\.add\.f32", descent)
    assert "ld.global.nc" not in descent  # which would not see this block's own updates
    assert 0 < sum(map(int, re.findall(r"\.shared .*\.b8 \w+\[(\d+)\]", descent))) <= 48 * 1024
