from collections import deque

import numpy as np
import pytest

from lexanchor.kernels.simd import aligned_zeros
from lexanchor.training.busy_rows import borrowed, busy_row_count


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
