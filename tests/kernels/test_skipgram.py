import os
import platform
import subprocess
import sys
from functools import partial
from itertools import zip_longest

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexanchor.kernels import sampling
from lexanchor.kernels.pair_descent import descend
from lexanchor.kernels.pair_products import pair_products
from lexanchor.kernels.shared_descent import TOGETHER, descend_shared
from lexanchor.kernels.simd import aligned_zeros

SEED = np.uint64(7)


def read_only(values, dtype):
    array = np.array(values, dtype)
    array.flags.writeable = False
    return array


def draw(lines, keep, window):
    tokens = read_only([word for line in lines for word in line], np.int32)
    offsets = read_only(np.cumsum([0, *map(len, lines)]), np.int64)
    return sampling.draw_windows(tokens, offsets, np.arange(len(lines)), keep, window, SEED)


def keep_all(words):
    return sampling.keep_thresholds(np.ones(words, np.int64), 0)


def reference_step(inputs, outputs, trainable, words, rows, weights):
    old_inputs, old_outputs = inputs[words], outputs[rows]
    chances = 1 / (1 + np.exp(-old_inputs @ old_outputs.T))
    gradients = weights * np.where(weights > 0, 1 - chances, chances)
    np.add.at(inputs, words, gradients @ old_outputs)
    np.add.at(outputs, rows[rows < trainable], (gradients.T @ old_inputs)[rows < trainable])


def reference_steps(inputs, outputs, trainable, steps):
    chances = [1 / (1 + np.exp(-inputs[words] @ outputs[rows].T)) for words, rows, _ in steps]
    for (words, rows, weights), chance in zip(steps, chances, strict=True):
        old_inputs = inputs[words]
        for row, gradients in zip(rows, (weights * np.where(weights > 0, 1 - chance, chance)).T, strict=True):
            np.add.at(inputs, words, np.outer(gradients, outputs[row]))
            outputs[row] += (row < trainable) * gradients @ old_inputs


def reference_shared(inputs, outputs, trainable, row_of, words, windows, noise_rows, negatives, rate):
    positions, tile = np.arange(len(words)), sampling.TILE
    near = (windows[:, :1] <= positions) & (positions < windows[:, 2:]) & (positions != positions[:, None])
    for span, noise in enumerate(noise_rows):
        starts = (np.arange(sampling.SPAN // tile) * len(noise_rows) + span) * tile
        blocks = [positions[start : start + tile] for start in starts]
        reaches = [chunks(np.arange(windows[b, 0].min(), windows[b, 2].max()), tile) if len(b) else [] for b in blocks]
        steps = []
        groups = chunks(np.concatenate([noise[noise >= trainable], noise[noise < trainable][::-1]]), tile)
        for turn in range(len(groups)):
            for place, block in enumerate(blocks):
                weights = -rate * negatives * near[block].sum(axis=1, keepdims=True) / len(noise)
                steps.append((words[block], groups[(turn + place % TOGETHER) % len(groups)], weights))
        steps += [
            (words[block], row_of[words[others]], rate * near[np.ix_(block, others)])
            for turn in zip_longest(*reaches)
            for block, others in zip(blocks, turn, strict=True)
            if others is not None
        ]
        for first in range(0, len(steps), TOGETHER):
            reference_steps(inputs, outputs, trainable, steps[first : first + TOGETHER])


def reference_pairs(inputs, outputs, trainable, words, pairs, rows, rate):
    for (neighbour, _, _), groups in zip(pairs, rows, strict=True):
        for group in groups:
            slots = np.flatnonzero(group != sampling.NO_ROW)
            reference_step(inputs, outputs, trainable, words[[neighbour]], group[slots], np.where(slots, -rate, rate))


def chunks(values, size):
    return np.split(values, range(size, len(values), size))


@pytest.mark.parametrize(("dim", "negatives"), [(1, 10), (16, 10), (50, 10), (300, 10), (40, 19), (20, 5)])
@pytest.mark.parametrize("shared", [True, False])
def test_step_equals_numpy_and_leaves_frozen_rows(dim, negatives, shared):
    rng = np.random.default_rng(dim)
    words, windows = draw(
        [rng.integers(0, 40, size).tolist() for size in (12, 2, 23, 3, 1, 11 + dim % 7)], keep_all(40), 4
    )
    row_of = np.where(np.arange(40) % 3, np.arange(40), 40 + np.arange(40) % 7).astype(np.int32)
    noise = sampling.noise_table(np.arange(40, 0, -1))
    inputs, outputs = aligned_zeros(40, dim), aligned_zeros(47, dim)
    inputs[:, :dim], outputs[:, :dim] = rng.normal(0, 0.4, (40, dim)), rng.normal(0, 0.4, (47, dim))
    expected_inputs, expected_outputs, frozen = inputs.astype(float), outputs.astype(float), outputs[40:].copy()
    if shared:
        rows = sampling.draw_shared(windows, noise, row_of, negatives / 1.5, SEED)
        kernel = partial(descend_shared, busy=outputs[:0])
        reference, draws = reference_shared, (row_of, words, windows, rows, negatives)
    else:
        pairs = sampling.single_pairs(windows)
        rows = sampling.draw_outputs(words, pairs, noise, row_of, negatives, sampling.group_shape(negatives), SEED)
        kernel, reference, draws = descend, reference_pairs, (words, pairs, rows)

    kernel(inputs, outputs, 40, *draws, 0.02)
    reference(expected_inputs, expected_outputs, 40, *draws, 0.02)

    np.testing.assert_allclose(inputs, expected_inputs, atol=1e-4)
    np.testing.assert_allclose(outputs, expected_outputs, atol=1e-4)
    assert (outputs[40:] == frozen).all()


@given(st.integers(1, 60), st.integers(1, 40), st.integers(1, 12), st.integers(0, 12), st.integers(2, 90))
def test_shared_steps_equal_numpy_for_any_window_and_any_repeats(window, negatives, size, trainable, length):
    rng = np.random.default_rng(length)
    words, windows = draw([rng.integers(0, size, length).tolist()], keep_all(size), window)
    row_of = np.arange(size, dtype=np.int32)
    rows = sampling.draw_shared(windows, sampling.noise_table(np.ones(size, np.int64)), row_of, negatives / 8, SEED)
    inputs, outputs = (rng.normal(0, 0.2, (size, 16)).astype(np.float32) for _ in range(2))
    expected, draws = (inputs.astype(float), outputs.astype(float)), (row_of, words, windows, rows, negatives, 1e-4)

    descend_shared(inputs, outputs, trainable, *draws, outputs[:0])
    reference_shared(*expected, trainable, *draws)

    np.testing.assert_allclose([inputs, outputs], expected, atol=1e-4)


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="needs an x86 CPU")
def test_step_equals_numpy_when_compiled_for_avx2(tmp_path):
    target = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    tests = [f"{__file__}::test_step_equals_numpy_and_leaves_frozen_rows[{shared}-50-10]" for shared in (True, False)]
    run = subprocess.run([sys.executable, "-m", "pytest", *tests], env=os.environ | target, capture_output=True)
    assert b"2 passed" in run.stdout, run.stdout


def test_busy_rows_are_trained_in_place_of_the_first_outputs():
    rng = np.random.default_rng(0)
    words, windows = draw([rng.integers(0, 40, 90).tolist()], keep_all(40), 4)
    row_of = np.arange(40, dtype=np.int32)
    rows = sampling.draw_shared(windows, sampling.noise_table(np.arange(40, 0, -1)), row_of, 5.0, SEED)
    inputs, outputs, busy = (rng.normal(0, 0.4, (size, 32)).astype(np.float32) for size in (40, 40, 6))
    expected_inputs, expected_outputs, replaced = inputs.copy(), np.concatenate([busy, outputs[6:]]), outputs[:6].copy()

    descend_shared(inputs, outputs, 40, row_of, words, windows, rows, 10, 0.02, busy)
    reference_shared(expected_inputs, expected_outputs, 40, row_of, words, windows, rows, 10, 0.02)

    np.testing.assert_allclose(inputs, expected_inputs, atol=1e-4)
    np.testing.assert_allclose(np.concatenate([busy, outputs[6:]]), expected_outputs, atol=1e-4)
    assert (outputs[:6] == replaced).all()


def test_a_job_that_keeps_no_word_changes_nothing():
    words, windows = draw([[0], [1]], keep_all(2), 4)
    row_of, matrix = np.arange(2, dtype=np.int32), aligned_zeros(2, 3)
    matrix[:] = 1
    rows = sampling.draw_shared(windows, sampling.noise_table(np.array([1, 1])), row_of, 10.0, SEED)
    descend_shared(matrix, matrix, 2, row_of, words, windows, rows, 10, 0.1, matrix[:0])
    assert (matrix == 1).all()


def test_shared_negatives_follow_the_noise_and_the_number_of_pairs():
    counts = np.array([5000, 1000, 300, 40, 5, 1])
    _, windows = draw([[5] * 40_000], keep_all(6), 4)  # five neighbours on average
    row_of = np.array([9, 1, 2, 3, 4, 5], np.int32)
    rows = sampling.draw_shared(windows, sampling.noise_table(counts), row_of, 7.0, SEED)
    assert rows.shape == (2500, 36)
    np.testing.assert_allclose([(rows == row).mean() for row in row_of], counts**0.75 / sum(counts**0.75), atol=0.004)


@given(st.lists(st.integers(1, 30), min_size=1, max_size=8), st.integers(1, 6))
def test_every_token_is_a_centre_and_windows_stay_in_their_line(lengths, window):
    lines = [[number] * length for number, length in enumerate(lengths)]
    words, windows = draw(lines, keep_all(len(lines)), window)
    assert words.tolist() == [word for line in lines if len(line) > 1 for word in line]
    assert windows[:, 1].tolist() == list(range(len(words)))
    for first, centre, end in windows:
        assert 1 <= max(centre - first, end - 1 - centre) <= window
        assert set(words[first:end]) == {words[centre]}
    pairs = [(other, centre) for first, centre, end in windows for other in range(first, end) if other != centre]
    assert sampling.single_pairs(windows).tolist() == [[other, centre, other + 1] for other, centre in pairs]


def test_radius_is_uniform():
    _, windows = draw([[0] * 30_000], keep_all(1), 5)
    radii = (windows[:, 1] - windows[:, 0])[5:]
    np.testing.assert_allclose(np.bincount(radii)[1:] / len(radii), 0.2, atol=0.01)


def test_sub_sampling_follows_word2vec():
    counts = np.array([90_000, 9_000, 1_000])
    words, _ = draw([np.repeat(np.arange(3), counts).tolist()], sampling.keep_thresholds(counts, 0.01), 2)
    ratio = 0.01 / (counts / counts.sum())
    np.testing.assert_allclose(np.bincount(words) / counts, np.minimum(1, np.sqrt(ratio) + ratio), rtol=0.03)


@pytest.mark.parametrize("negatives", [10, 13])
def test_negatives_follow_counts_to_the_power_three_quarters_through_the_row_table(negatives):
    counts = np.array([5000, 1000, 300, 40, 5, 1])
    words, windows = draw([[5] * 20_000], keep_all(6), 1)
    row_of = np.array([9, 1, 2, 3, 4, 5], np.int32)
    shape = sampling.group_shape(negatives)
    rows = sampling.draw_outputs(words, windows, sampling.noise_table(counts), row_of, negatives, shape, SEED)
    assert (rows[:, 0, 0] == 5).all()
    assert (rows[:, 1:, 0] == sampling.NO_ROW).all()
    drawn = [(rows[:, :, 1:] == row).sum() / (len(words) * negatives) for row in row_of]
    np.testing.assert_allclose(drawn[:5], (counts**0.75 / (counts**0.75).sum())[:5], atol=0.003)
    assert drawn[5] == 0


def test_pair_products_equal_numpy():
    rng = np.random.default_rng(0)
    left, right = rng.random((9, 37), np.float32), rng.random((7, 37), np.float32)
    rows, columns = rng.integers(0, 9, 50), rng.integers(0, 7, 50)
    np.testing.assert_allclose(pair_products(left, right, rows, columns), (left @ right.T)[rows, columns], rtol=1e-5)
