import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexanchor
from lexanchor.kernels.cuda import checks
from lexanchor.kernels.cuda.layout import MAX_DIMENSION, choose_layout, stable_blocks
from lexanchor.kernels.sampling import keep_thresholds


@given(st.integers(1, MAX_DIMENSION), st.integers(1, 1000), st.integers(1, 1000), st.booleans())
def test_every_layout_fits_a_block(dim, window, negatives, shared):
    layout = choose_layout(dim, window, negatives, shared)
    assert layout.width >= dim
    assert layout.groups * (layout.slots - 1) >= negatives
    assert layout.threads % 32 == 0
    assert layout.threads * 256 <= 65_536  # registers
    assert 1 <= layout.span <= layout.threads >= layout.slots
    assert 4 * (layout.span * (layout.width + 1) + layout.slots * (layout.threads + 5) + 2) <= 48 * 1024


def test_fewer_blocks_train_where_more_would_collide():
    def blocks(words=200_000, sample=1e-5, rate=0.025, negatives=10):
        counts = 10**8 // np.arange(1, words + 1)
        return stable_blocks(counts, keep_thresholds(counts, sample), rate, choose_layout(300, 5, negatives, True))

    assert blocks() >= 500
    assert max(blocks(words=300), blocks(sample=0), blocks(rate=0.25), blocks(negatives=200)) < 250
    assert blocks(words=300, sample=0, negatives=100) < 10
    assert blocks(words=2, rate=10) == 1


@pytest.mark.parametrize("command", ["train", "embed", "map"])
def test_a_missing_extra_is_named_before_any_work(cli, corpora, tmp_path, monkeypatch, command):
    monkeypatch.setitem(sys.modules, "numba_cuda", None)
    outcome = cli(command, *corpora[: 1 if command == "embed" else 2], "-o", tmp_path / "out", "--device", "cuda")
    assert outcome.status == 1
    assert "'cuda' extra" in " ".join(outcome.stderr.split())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("build", "cause"), [(None, "CUDA build of PyTorch"), ("13.0", "no NVIDIA GPU")])
def test_a_missing_gpu_is_explained(corpora, monkeypatch, build, cause):
    torch = pytest.importorskip("torch")
    monkeypatch.setitem(sys.modules, "numba_cuda", SimpleNamespace())
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(torch.version, "cuda", build)
    with pytest.raises(lexanchor.InputError, match=f"{cause}.*--device cpu"):
        lexanchor.embed(corpora[0], device="cuda")


def test_a_failing_compiler_is_explained(monkeypatch):
    pytest.importorskip("numba_cuda", reason="install the cuda extra to run this test")
    from lexanchor.kernels.cuda import runtime

    def fail(*arguments):
        raise OSError("libnvvm.so is missing\nand a long story")

    monkeypatch.setattr(runtime, "DEVICE", "cpu")
    monkeypatch.setattr(runtime, "launch", fail)
    with pytest.raises(lexanchor.InputError, match=r"\(OSError: libnvvm.so is missing\)"):
        checks._try_a_kernel()


def test_vectors_too_long_for_a_block_are_refused(corpora):
    with pytest.raises(lexanchor.InputError, match="up to 1,280 dimensions"):
        lexanchor.embed(corpora[0], lexanchor.SkipGramSettings(dim=MAX_DIMENSION + 1), device="cuda")


def test_a_gpu_too_old_for_cuda_13_is_named(monkeypatch):
    torch = pytest.importorskip("torch")
    monkeypatch.setitem(sys.modules, "numba_cuda", SimpleNamespace())
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda: (7, 0))
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    with pytest.raises(lexanchor.InputError, match=r"compute capability 7\.5.*has 7\.0.*--device cpu"):
        checks.check_device("cuda")
