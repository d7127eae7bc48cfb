from collections import deque

import numpy as np
import pytest

import lexanchor
from lexanchor.core.run import Run
from lexanchor.kernels.simd import aligned_zeros
from lexanchor.training.busy_rows import borrowed, busy_row_count
from lexanchor.training.skipgram import SkipGram


@pytest.mark.parametrize(("threads", "expected"), [(1, 0), (2, 128), (16, 62), (2000, 0)])
def test_only_rows_that_each_thread_trains_often_are_copied(threads, expected):
    assert busy_row_count(1e6 / np.arange(1, 5000), threads) == expected


def test_no_row_is_copied_after_a_rare_one():
    assert busy_row_count(np.array([1e6, 5, 1e6]), 2) == 1


def test_overlapping_jobs_each_add_a_share_of_their_change():
    rows = aligned_zeros(3, 16)
    rows[:] = 1
    with borrowed(rows[:2], 2) as first, borrowed(rows[:2], 2) as second:
        first += 4
        second[0] += 2
        assert (rows == 1).all()
    assert rows[:, 0].tolist() == [5.5, 4, 1]


@pytest.mark.parametrize("threads", [2, 3, 16, 64])
def test_a_row_settles_although_every_job_corrects_its_whole_error(threads):
    rows, running = aligned_zeros(1, 16), deque()
    for _ in range(200 * threads):
        if len(running) == threads:
            running.popleft().__exit__(None, None, None)
        running.append(borrowed(rows, threads))
        running[-1].__enter__()[:] = 1
    np.testing.assert_allclose(rows, 1, atol=0.01)


def test_threads_train_busy_rows_like_one_thread_and_leave_frozen_rows(tmp_path):
    rng = np.random.default_rng(0)
    lines = rng.integers(0, 10, (4000, 20)) + 10 * rng.integers(0, 4, (4000, 1))  # four topics
    np.savetxt(tmp_path / "text.txt", lines, "w%d")
    corpus, frozen = lexanchor.read_corpus(tmp_path / "text.txt"), rng.normal(0, 0.3, (1, 16)).astype(np.float32)

    def products(threads):
        model = SkipGram(corpus, lexanchor.SkipGramSettings(dim=16, sample=0, epochs=5), (0,), frozen)
        model.anchor(np.array([[0, 0]]))
        model.advance(model.schedule.length, Run(threads=threads), on_progress=int, save=int)
        model.anchor(np.empty((0, 2), int))  # the released word takes over the frozen row
        assert (model.outputs[0] == frozen[0]).all()
        return (model.inputs @ model.outputs.T).ravel()

    assert busy_row_count(corpus.count_array * 5, 3) == 40
    assert np.corrcoef(products(1), products(3))[0, 1] > 0.98
