"""Each numerical step against plain NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import orthogonal_procrustes, sqrtm

from lexanchor.core.run import Run
from lexanchor.core.transform import unit_rows
from lexanchor.mapping.icp import map_gradients
from lexanchor.mapping.normalization import normalized, normalized_rows, normalizer
from lexanchor.mapping.procrustes import orthogonal_map
from lexanchor.mapping.rcsls import RelaxedCsls
from lexanchor.mapping.reweighting import reweighting_maps
from lexanchor.mapping.selection import MappedSpace, hold_out
from lexanchor.mapping.vecmap import induce


def random_units(rows, dim, seed):
    return unit_rows(np.random.default_rng(seed).standard_normal((rows, dim), np.float32))


def csls(x, z):
    cosines = x @ z.T
    top = np.sort(cosines, axis=1)[:, -10:].mean(axis=1)[:, None], np.sort(cosines, axis=0)[-10:].mean(axis=0)
    return 2 * cosines - top[0] - top[1]


def test_normalisation_is_unit_centre_unit_across_blocks():
    matrix = np.random.default_rng(0).random((9000, 3), np.float32)
    expected = unit_rows(unit_rows(matrix) - unit_rows(matrix).mean(axis=0, dtype=np.float64))
    np.testing.assert_allclose(normalized(matrix), expected, atol=1e-4)
    rows = np.arange(9000)[::-1]
    np.testing.assert_allclose(normalized_rows(matrix, rows, normalizer(matrix, "center")), expected[rows], atol=1e-4)


def test_orthogonal_map_is_scipys():
    x, z = random_units(50, 6, 0), random_units(50, 6, 1)
    np.testing.assert_allclose(orthogonal_map(x, z), orthogonal_procrustes(x, z)[0], atol=1e-5)


def test_reweighting_is_the_published_formula():
    x = random_units(200, 8, 0)
    z = unit_rows(x + random_units(200, 8, 1))
    root_x, root_z = sqrtm(x.T @ x), sqrtm(z.T @ z)
    white_x, white_z = x @ np.linalg.inv(root_x), z @ np.linalg.inv(root_z)
    u, s, vt = np.linalg.svd(white_x.T @ white_z)
    expected = (white_x @ u * s**0.5 @ u.T @ root_x @ u) @ (white_z @ vt.T * s**0.5 @ vt @ root_z @ vt.T).T
    source_matrix, target_matrix = reweighting_maps(x, z)
    np.testing.assert_allclose((x @ source_matrix) @ (z @ target_matrix).T, expected, atol=1e-4)


@given(st.integers(1, 12), st.integers(1, 12), st.integers(1, 3), st.sampled_from([0, 1]))
def test_reweighting_is_finite_for_any_rank(pairs, dim, repeats, scale):
    x, z = (np.tile(scale * random_units(pairs, dim, seed), (repeats, 1)) for seed in (0, 1))
    assert all(np.abs(matrix).max() < 100 for matrix in reweighting_maps(x, z))


@given(st.integers(1, 60), st.integers(1, 60))
def test_induction_without_noise_is_csls_from_both_sides(sources, targets):
    x, z = random_units(sources, 5, 0), random_units(targets, 5, 1)
    pairs, objective = induce(x, z, 1, np.random.default_rng(0), Run(threads=1))
    scores = csls(x, z)
    assert pairs.tolist() == [
        *map(list, enumerate(scores.argmax(axis=1))),
        *([i, j] for j, i in enumerate(scores.argmax(axis=0))),
    ]
    assert objective == pytest.approx(((x @ z.T).max(axis=1).mean() + (x @ z.T).max(axis=0).mean()) / 2, abs=1e-5)


def test_noisy_induction_picks_the_ranks_that_a_mask_on_every_score_would():
    x, z, rng = random_units(1500, 16, 0), random_units(1500, 16, 1), np.random.default_rng(0)
    scores = csls(x, z)
    pairs, _ = induce(x, z, 0.2, rng, Run(threads=1))
    masked = np.where(rng.random(scores.shape) < 0.2, scores, -np.inf).argmax(axis=1)

    def rank_shares(table, chosen):
        ranks = (table > table[np.arange(len(table)), chosen][:, None]).sum(axis=1)
        return np.cumsum(np.bincount(ranks, minlength=30)[:30]) / len(table)

    np.testing.assert_allclose(rank_shares(scores, pairs[:1500, 1]), rank_shares(scores, masked), atol=0.05)
    np.testing.assert_allclose(rank_shares(scores.T, pairs[1500:, 0]), rank_shares(scores, masked), atol=0.05)


def test_muse_dictionaries_filter_by_rank_after_searching_everything():
    x, z = random_units(90, 6, 0), random_units(80, 6, 1)
    forward, backward = csls(x, z).argmax(axis=1), csls(x, z).argmax(axis=0)
    space = MappedSpace(3 * x, z, Run(threads=1))
    expected = [[i, j] for i, j in enumerate(forward[:40]) if j < 40]
    assert space.forward_pairs(40).tolist() == expected
    assert space.mutual_pairs(40).tolist() == [[i, j] for i, j in expected if backward[j] == i]
    assert space.quality(None) == {"similarity": pytest.approx((x * z[forward]).sum(axis=1).mean(), abs=1e-5)}
    validation = np.array([[0, forward[0]], [0, forward[0] - 1], [1, forward[1] - 1], [2, 999]])
    assert space.quality(validation) == {"validation_p_at_1": 50}


def test_held_out_words_leave_the_seed_with_all_their_translations():
    seed = np.array([(word, word + other) for word in range(600) for other in (0, 1)])
    training, held = hold_out(seed)
    assert (len(training), len(held)) == (960, 240)
    assert not set(training[:, 0]) & set(held[:, 0])
    assert hold_out(seed[:50])[1] is None


def numerical_gradient(function, at):
    steps = 1e-4 * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([(function(at + step) - function(at - step)) / 2e-4 for step in steps], at.shape)


def test_rcsls_loss_and_gradient():
    x, z = random_units(40, 4, 0), random_units(50, 4, 1)
    x_pairs, z_pairs = x[[0, 0, 1, 2, 3]], z[[0, 1, 1, 2, 3]]
    matrix = np.random.default_rng(2).standard_normal((4, 4), np.float32)

    def loss(w):
        near = np.sort(x_pairs @ w @ z.T)[:, -10:].mean() + np.sort(z_pairs @ (x @ w).T)[:, -10:].mean()
        return near - 2 * (x_pairs @ w * z_pairs).sum(axis=1).mean()

    value, gradient = RelaxedCsls(x_pairs, z_pairs, x, z, Run(threads=1))(matrix)
    assert value == pytest.approx(loss(matrix), abs=1e-5)
    np.testing.assert_allclose(gradient, numerical_gradient(loss, matrix), atol=1e-3)


def test_icp_gradient():
    rng = np.random.default_rng(0)
    maps, (x, z), (x_goals, z_goals) = rng.standard_normal((2, 3, 3)), *rng.standard_normal((2, 2, 7, 3))

    def loss(both):
        p, q = both
        errors = [np.square(error).sum() for error in (x @ p - x_goals, z @ q - z_goals, x @ p @ q - x, z @ q @ p - z)]
        return np.dot(errors, [1, 1, 0.01, 0.01]) / 2 / 7

    found = map_gradients(maps, np.stack([x, z]), np.stack([x_goals, z_goals]))
    np.testing.assert_allclose(found, numerical_gradient(loss, maps), atol=1e-6)
