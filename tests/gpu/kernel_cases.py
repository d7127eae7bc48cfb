"""Tests that launch kernels. test_kernels.py runs them in Numba's simulator; on a GPU, name this file to pytest."""

import runpy
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import lexanchor
from lexanchor.core.events import Progress
from lexanchor.core.run import Run
from lexanchor.kernels.cuda import runtime
from lexanchor.training import gpu_skipgram
from lexanchor.training.skipgram import SkipGram
from lexanchor.training.trainers import new_skipgram

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
sys.path.append(str(BENCHMARKS))
sys.setswitchinterval(1e-5)  # the simulator's barriers spin
compare = runpy.run_path(BENCHMARKS / "gpu_reference.py")["compare"]

SETTINGS = lexanchor.SkipGramSettings(dim=6, window=1, negatives=1, sample=0, epochs=1, min_count=1)


def small_corpus(prefix="w", lines=6):
    tokens = np.arange(3 * lines, dtype=np.int32) % 5
    names = ["1", "2", *(prefix + letter for letter in "abc")]
    return lexanchor.Corpus(
        dict(zip(names, np.bincount(tokens).tolist(), strict=True)), tokens, np.arange(lines + 1) * 3
    )


def on_gpu(settings=SETTINGS, frozen=None):
    return new_skipgram(small_corpus(), settings, Run(device="cuda"), frozen=frozen)


def finish(model):
    model.advance(model.schedule.length, Run(threads=1), on_progress=lambda done: None, save=None)


@pytest.mark.parametrize(
    ("dim", "window", "negatives", "shared", "lengths"),
    [
        (17, 2, 3, True, [12, 0, 1, 2, 7]),
        (17, 2, 3, False, [8, 5]),
        (3, 9, 1, True, [10]),  # windows of several spans
        (5, 2, 13, True, [5]),  # two groups, the second not full
    ],
)
def test_one_block_takes_the_steps_of_the_cpu(dim, window, negatives, shared, lengths):
    error, intact = compare(dim, window, negatives, shared, lengths)
    assert error < 1e-3
    assert intact


def test_the_papers_layout_takes_the_steps_of_the_cpu():
    error, intact = compare(300, 5, 10, True, [3], words=40, rate=0.025, warp=32)
    assert error < 1e-3
    assert intact


def test_anchoring_and_releasing_match_the_cpu():
    frozen = np.random.default_rng(0).standard_normal((3, 6)).astype(np.float32)
    models = on_gpu(frozen=frozen), SkipGram(small_corpus(), SETTINGS, (0, 0), frozen)
    for model in models:
        model.anchor(np.array([[0, 2], [3, 1], [0, 1]]))
        model.anchor(np.array([[3, 0]]))
    for name, value in models[1].state().items():
        np.testing.assert_array_equal(models[0].state()[name], value)
    assert models[0]._model.row_of.tolist() == [0, 1, 2, 5, 4]


def test_a_state_moves_between_devices():
    trained, restored = SkipGram(small_corpus(), SETTINGS, (1, 0)), on_gpu()
    finish(trained)
    restored.restore(trained.state())
    restored.inputs[:] = restored.outputs[:] = 0  # so that they must come back from the device
    for name, value in trained.state().items():
        np.testing.assert_array_equal(restored.state()[name], value)


def test_every_piece_is_trained_once_an_epoch_at_a_falling_rate(monkeypatch):
    chunks = []
    monkeypatch.setattr(gpu_skipgram, "train_chunk", lambda model, chunk, *shape: chunks.append(chunk))
    model = on_gpu(replace(SETTINGS, epochs=2))
    model.blocks = 10
    finish(model)
    pieces = [tuple(piece) for chunk in chunks for piece in np.split(chunk.tokens, chunk.offsets[1:-1])]
    assert sorted(pieces) == sorted(2 * list(map(tuple, small_corpus().tokens.reshape(-1, 3))))
    np.testing.assert_allclose(np.concatenate([chunk.rates for chunk in chunks]), 0.025 * (1 - np.arange(12) / 12))
    assert len({chunk.seeds for chunk in chunks}) == len(chunks) == 3


def test_divergence_is_reported():
    model = on_gpu(frozen=np.full((1, 6), 1e30, np.float32))
    model.anchor(np.array([[0, 0], [1, 0]]))
    with pytest.raises(lexanchor.TrainingError, match="diverged"):
        finish(model)


@pytest.mark.parametrize("device", ["cuda", "cpu"])
def test_an_interrupted_run_resumes_on_either_device(tmp_path, device):
    seen = []

    def watch(event):
        if isinstance(event, Progress) and "Training" in event.stage:
            seen.append(event.done)
            if seen[-1] == 3 and len(seen) == seen.index(3) + 1:
                raise KeyboardInterrupt

    options = {"output": tmp_path / "out", "checkpoint_seconds": 0, "callback": watch}
    with pytest.raises(KeyboardInterrupt):
        lexanchor.embed(small_corpus(), SETTINGS, device="cuda", **options)
    before = len(seen)
    vectors = lexanchor.embed(small_corpus(), SETTINGS, device=device, resume=True, **options)
    assert min(seen[before:]) >= 2
    assert seen[-1] == 6
    assert vectors.outputs.any(axis=1).all()


@pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")
def test_tuned_1_trains_on_the_gpu(monkeypatch):
    monkeypatch.setattr(SkipGram, "_train", None)
    settings = lexanchor.TrainSettings(dim=4, window=1, negatives=1, sample=0, epochs=1, runs=1, reinductions=2)
    model = lexanchor.train(small_corpus("s"), small_corpus("t"), settings, device="cuda")
    assert len(model.history) == 2
    assert model.dictionary.pairs


@pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")
def test_the_papers_reinduction_stays_on_the_gpu(monkeypatch):
    monkeypatch.setattr(SkipGram, "reinduce", None)
    settings = lexanchor.TrainSettings(recipe="anchoring", dim=4, negatives=1, epochs=1, min_count=1, reinductions=2)
    assert len(lexanchor.train(small_corpus("s"), small_corpus("t"), settings, device="cuda").history) == 6


def test_a_run_that_cannot_fit_the_gpu_is_refused(monkeypatch):
    monkeypatch.setattr(runtime, "available_memory", lambda: 100)
    with pytest.raises(lexanchor.InputError, match="GPU memory"):
        lexanchor.embed(small_corpus(), SETTINGS, device="cuda")


def test_the_benchmark_passes_on_toy_sizes(capsys):
    assert runpy.run_path(BENCHMARKS / "gpu.py")["main"](["--tiny"]) == 0
    assert "P@1" in capsys.readouterr().out
