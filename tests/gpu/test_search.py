"""The GPU's searches, on tensors in the host's memory."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

torch = pytest.importorskip("torch")

from lexanchor import InputError, TrainingError  # noqa: E402
from lexanchor.core.run import Run  # noqa: E402
from lexanchor.core.transform import unit_rows  # noqa: E402
from lexanchor.kernels.cuda import ranking, runtime  # noqa: E402
from lexanchor.kernels.sweep import sweep  # noqa: E402
from lexanchor.retrieval.gpu_induction import GpuInduction  # noqa: E402
from lexanchor.retrieval.induction import mutual_pairs  # noqa: E402


@pytest.fixture(autouse=True, scope="module")
def host_tensors_and_small_tiles():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runtime, "DEVICE", "cpu")
        patch.setattr(ranking, "TILE_SCORES", 1 << 18)
        yield


def random_rows(count, seed, dim=24):
    return np.random.default_rng(seed).standard_normal((count, dim), np.float32)


def gpu_sweep(*sides, **options):
    return sweep(*sides, **options, run=Run(device="cuda"))


@given(
    st.sampled_from([0, 1, 7, 160]), st.sampled_from([0, 1, 33, 700]), st.integers(0, 12), st.booleans(), st.booleans()
)
def test_the_sweep_equals_the_cpus_ties_and_depths_included(height, width, k, ragged, penalised):
    rng = np.random.default_rng(k)
    # Small whole numbers have exact products, and many ties.
    rows, columns = (rng.integers(-4, 5, (count, 6)).astype(np.float32) for count in (height, width))
    options = {"row_k": rng.integers(0, k + 1, height) if ragged else k, "column_k": k // 2}
    if penalised:
        options |= {"row_penalty": rng.integers(0, 9, height) / 2, "column_penalty": rng.integers(0, 9, width) / 2}
    for found, expected in zip(gpu_sweep(rows, columns, **options), sweep(rows, columns, **options), strict=True):
        np.testing.assert_array_equal(found.indices, expected.indices, strict=True)
        np.testing.assert_array_equal(found.scores, expected.scores, strict=True)


@pytest.mark.parametrize(
    ("scale", "shared", "penalty", "least_certain"),
    [(1, 0, 0, 0.95), (1, 0, 5, 0.95), (1e4, 0, 0, 0.95), (1e-5, 0, 0, 0.95), (0.05, 1, 0, 0.9), (1e-3, 0, 1, 0)],
)
def test_a_shortlist_that_is_called_certain_is_right(scale, shared, penalty, least_certain):
    queries, keys = (scale * random_rows(count, count) + shared for count in (100, 9000))
    penalties = penalty * np.random.default_rng(0).random(len(keys), np.float32)
    best, certain = ranking._best_of_shortlist(*map(torch.from_numpy, (queries, keys, penalties)), 10, 18)
    exact = queries.astype(np.float64) @ keys.T - penalties
    shortfall = np.sort(exact)[:, :-11:-1] - np.take_along_axis(exact, best.indices.numpy(), axis=1)
    assert np.abs(shortfall[certain]).max(initial=0) <= 5e-7 * np.abs(exact).max()
    assert certain.float().mean() >= least_certain


def test_float32_separates_keys_that_half_precision_cannot():
    keys = unit_rows(random_rows(2000, 0))
    keys[:100] = keys[0] * (1 + 2e-6 * np.arange(100, dtype=np.float32))[:, None]
    found = gpu_sweep(keys[[0, 500, 900]], keys, row_k=3, column_k=0)[0]
    assert found.indices[0].tolist() == [99, 98, 97]
    assert found.indices[1:, 0].tolist() == [500, 900]


@pytest.mark.parametrize(("sources", "targets"), [(900, 700), (3, 5), (1, 1)])
def test_induction_equals_the_cpus(sources, targets):
    source, target = (random_rows(900, 0)[:count] + 0.8 * random_rows(count, count) for count in (sources, targets))
    source[-1] = 0
    found, expected = GpuInduction(target)(source), mutual_pairs(unit_rows(source), unit_rows(target))
    np.testing.assert_array_equal(found.pairs, expected.pairs, strict=True)
    np.testing.assert_allclose(found.cosines, expected.cosines, atol=1e-6)


def test_vectors_that_are_not_finite_are_refused():
    with pytest.raises(InputError, match="not finite"):
        gpu_sweep(np.full((2, 24), np.nan), random_rows(3, 0), row_k=1, column_k=1)


def test_a_full_gpu_is_explained(monkeypatch):
    def fail(array):
        raise torch.cuda.OutOfMemoryError

    monkeypatch.setattr(runtime, "upload", fail)
    with pytest.raises(TrainingError, match="ran out of memory"):
        gpu_sweep(random_rows(2, 0), random_rows(3, 0), row_k=1, column_k=1)


@pytest.mark.parametrize("tf32", [False, True])
def test_products_are_summed_in_float32_and_the_programs_settings_come_back(monkeypatch, request, tf32):
    matmul, seen, top = torch.backends.cuda.matmul, set(), ranking._top

    def settings():
        return matmul.allow_fp16_reduced_precision_reduction, matmul.allow_tf32

    request.addfinalizer(lambda: setattr(matmul, "allow_tf32", False))
    matmul.allow_tf32 = tf32
    monkeypatch.setattr(ranking, "_top", lambda *arguments: seen.add(settings()) or top(*arguments))
    gpu_sweep(random_rows(5, 0), random_rows(700, 1), row_k=1, column_k=1)
    assert seen == {(False, False)}
    assert settings() == (True, tf32)
