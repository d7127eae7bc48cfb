import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba.core.registry import cpu_target

from lexanchor import InputError
from lexanchor.core.run import Run
from lexanchor.core.transform import unit_rows
from lexanchor.kernels import byte_products, screening, screening_cost
from lexanchor.kernels import sweep as sweep_module
from lexanchor.kernels.neighbour_lists import start_lists
from lexanchor.kernels.quantization import quantize
from lexanchor.kernels.sweep import Sweeper, sweep

VNNI = byte_products.INSTRUCTIONS[0]
KINDS = ["plain", "common mean", "parallel tail", "duplicates", "zeros", "lengths", "spike", "tiny", "all alike"]


@pytest.fixture(scope="module", params=byte_products.usable_on_target(), ids=lambda way: way.feature)
def way(request):
    return request.param


def always_int8(patch, way):
    patch.setattr(byte_products, "fastest", lambda: way)
    patch.setattr(screening_cost, "may_pay", lambda *sizes: True)
    patch.setattr(screening_cost, "pays", lambda *sides: True)
    patch.setattr(sweep_module, "_sweep_float32", None)


def awkward(kind, rng, count, dim):
    rows = rng.standard_normal((count, dim))
    common = np.cos(np.arange(dim))
    match kind:
        case "common mean":
            rows += 5 * common
        case "parallel tail":
            rows = rows * np.geomspace(1, 0.02, count)[:, None] + common
        case "duplicates":
            rows = rows[rng.integers(0, count // 8 + 1, count)]
        case "zeros":
            rows[::3] = 0
        case "spike":
            rows[np.arange(count), rng.integers(0, dim, count)] = 300
        case "all alike":
            rows = 1e-5 * rows + common
    scale = {"lengths": np.exp(rng.normal(0, 3, (count, 1))), "tiny": 1e-19}.get(kind, 1)
    return (unit_rows(rows) * scale).astype(np.float32)


def assert_same(found, expected):
    for one, other in zip(found, expected, strict=True):
        np.testing.assert_array_equal(one.indices, other.indices)
        np.testing.assert_array_equal(one.scores, other.scores)


@given(st.integers(1, 500), st.integers(1, 500), st.integers(16, 70), st.integers(0, 12), st.integers(1, 3))
def test_int8_equals_float32_where_products_are_exact(way, height, width, dim, depth, threads):
    rng = np.random.default_rng([height, width])
    rows, columns = (rng.integers(-3, 4, (count, dim)).astype(np.float32) for count in (height, width))
    rows[1::7] = columns[2::5] = 0
    options = {
        "row_k": depth,
        "column_k": rng.integers(0, 12, width),
        "row_penalty": rng.integers(-3, 4, height).astype(np.float32),
        "column_penalty": rng.integers(-3, 4, width).astype(np.float32),
        "run": Run(threads=threads),
    }
    expected = sweep(rows, columns, **options)
    with pytest.MonkeyPatch.context() as patch:
        always_int8(patch, way)
        assert_same(sweep(np.asfortranarray(rows), columns, **options), expected)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("other_kind", [None, "plain"])
def test_the_screen_loses_no_neighbour(monkeypatch, way, kind, other_kind):
    always_int8(monkeypatch, way)
    rng = np.random.default_rng(0)
    rows, columns = awkward(kind, rng, 410, 50), awkward(other_kind or kind, rng, 203, 50)
    # Lists that hold everything screen nothing out.
    whole = sweep(rows, columns, row_k=203, column_k=410, run=Run(threads=1))
    products = rows.astype(np.float64) @ columns.T
    lengths = np.linalg.norm(rows.astype(np.float64), axis=1, keepdims=True) * np.linalg.norm(columns, axis=1).max()
    assert (abs(whole[0].scores - np.take_along_axis(products, whole[0].indices, 1)) <= 1e-6 * lengths + 1e-42).all()
    expected = [side._replace(indices=side.indices[:, :5], scores=side.scores[:, :5]) for side in whole]
    for threads in (1, 3):
        assert_same(sweep(rows, columns, row_k=5, column_k=5, run=Run(threads=threads)), expected)


def test_the_bound_holds_when_all_rounding_errors_point_one_way(monkeypatch, way):
    always_int8(monkeypatch, way)
    # The codes favour the first column, wrongly.
    columns = np.full((2, 32), [[10.49], [10]], np.float32)
    columns[:, 0], columns[1, 1:13] = 127, 11
    columns = np.concatenate([columns[::-1], -columns])
    rows = np.float32([[1], [-1]]) * np.ones(32, np.float32)
    monkeypatch.setattr("lexanchor.kernels.quantization._common_direction", lambda rows: np.zeros(32, np.float32))
    assert sweep(rows, columns, row_k=1, column_k=0)[0].indices.tolist() == [[1], [2]]


@pytest.mark.parametrize("kind", ["parallel tail", "duplicates", "zeros", "all alike"])
def test_earlier_calls_never_change_a_result(monkeypatch, way, kind):
    always_int8(monkeypatch, way)
    rng = np.random.default_rng(1)
    rows, columns = awkward(kind, rng, 300, 40), awkward(kind, rng, 250, 40)
    moved = rows + rng.normal(0, 0.01, rows.shape).astype(np.float32)
    penalty = rng.random(250, np.float32)
    sweeper = Sweeper(columns)
    for now, options in [
        (rows, {}),
        (rows, {}),
        (moved, {}),
        (-moved, {"column_penalty": penalty}),
        (rows[:100], {}),
        (rows, {"row_k": 4, "column_k": rng.integers(0, 11, 250)}),
        (rows, {"row_k": 0}),
        (rows, {}),
    ]:
        full = {"row_k": 1, "column_k": 10} | options
        assert_same(sweeper(now, **full), sweep(now, columns, **full))


def test_a_repeated_sweep_starts_from_the_earlier_neighbours(monkeypatch, way):
    always_int8(monkeypatch, way)
    rng = np.random.default_rng(2)
    rows, sweeper = awkward("plain", rng, 300, 40), Sweeper(awkward("plain", rng, 250, 40))
    first, floors = sweeper(rows, row_k=1, column_k=10), []

    def watch(*arguments):
        floors.append(arguments[1].lists.floors[:250].copy())
        screening.screen(*arguments)

    monkeypatch.setattr(sweep_module, "screen", watch)
    sweeper(rows, row_k=1, column_k=10)
    np.testing.assert_allclose(floors[0], first[1].scores[:, -1], atol=1e-4)


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.filterwarnings("ignore:invalid value")
def test_vectors_that_are_not_finite_keep_their_error(monkeypatch, value, side):
    monkeypatch.setattr(screening_cost, "may_pay", lambda *sizes: True)
    sides = [np.eye(20, dtype=np.float32), np.eye(20, dtype=np.float32)]
    sides[side][7] = value
    with pytest.raises(InputError, match="not finite"):
        sweep(*sides, row_k=1, column_k=1)


@pytest.mark.parametrize(
    ("height", "width", "depth", "expected"),
    [(20_000, 20_000, 10, True), (100, 200_000, 1, False), (500, 500, 1, False), (20_000, 20_000, 500, False)],
)
def test_few_queries_and_deep_lists_stay_in_float32(height, width, depth, expected):
    lists = start_lists(height, width, depth, None), start_lists(width, height, 0, None)
    assert screening_cost.may_pay(*lists, 128, VNNI) is expected


@pytest.mark.parametrize(
    ("kind", "expected"), [("common mean", True), ("parallel tail", True), ("zeros", True), ("all alike", False)]
)
def test_only_vectors_that_int8_cannot_tell_apart_stay_in_float32(kind, expected):
    rng = np.random.default_rng(3)
    matrices = [awkward(kind, rng, 12_000, 96) for _ in range(2)]
    sides = [
        screening.Side(rows, quantize(rows, VNNI, 6, 1), start_lists(12_000, 12_000, 5, None)) for rows in matrices
    ]
    assert screening_cost.pays(*sides, VNNI) is expected


@pytest.mark.parametrize("dim", [16, 18, 300, 4096])
def test_no_sum_overflows_when_the_codes_are_as_alike_as_can_be(monkeypatch, way, dim):
    always_int8(monkeypatch, way)
    monkeypatch.setattr("lexanchor.kernels.quantization._common_direction", lambda rows: np.zeros(dim, np.float32))
    places = np.arange(dim)
    rows = unit_rows(np.float32([places >= 0, places < 2, places < 4, places % 4 < 2, places % 4 > 1]))
    rows = np.concatenate([rows, -rows])
    for found in sweep(rows, rows, row_k=1, column_k=1):
        assert found.indices[:, 0].tolist() == list(range(10))


@pytest.mark.parametrize(
    ("family", "cpu", "features", "expected"),
    [
        ("x86", "generic", "", []),
        ("x86", "sandybridge", "", []),
        ("x86", "haswell", "-avx2", []),
        ("x86", "haswell", "", ["avx2"]),
        ("x86", "skylake-avx512", "", ["avx2"]),
        ("x86", "alderlake", "+avx2,+avxvnni", ["avxvnni", "avx2"]),
        ("x86", "icelake-server", "+avx2,+avx512vl,+avx512vnni,-avxvnni", ["avx512vnni", "avxvnni", "avx2"]),
        ("a", "cortex-a72", "+neon", []),
        ("a", "neoverse-n1", "+neon", ["dotprod"]),
        ("a", "apple-m1", "", ["dotprod"]),
    ],
)
def test_the_instructions_follow_the_cpus_name_and_features(family, cpu, features, expected):
    triple = cpu_target.target_context.codegen().magic_tuple()[0]
    if not triple.startswith(family):
        pytest.skip(f"LLVM compiles for {triple} here")
    assert [way.feature for way in byte_products.usable(triple, cpu, features)] == expected


def test_numbas_target_decides_rather_than_the_host():
    target = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    code = "from lexanchor.kernels.byte_products import fastest; print(fastest())"
    assert subprocess.check_output([sys.executable, "-c", code], env=os.environ | target).strip() == b"None"
