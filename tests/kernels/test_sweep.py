import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexanchor import InputError
from lexanchor.core.run import Run
from lexanchor.kernels import sweep as sweep_module
from lexanchor.kernels.sweep import sweep


def whole_numbers(rng, *shape):
    # Products of small whole numbers are exact, and tie often.
    return rng.integers(-3, 4, shape).astype(np.float32)


def assert_best(found, scores, depths):
    expected = np.argsort(-scores, axis=1, kind="stable")
    for row, depth in enumerate(np.minimum(np.broadcast_to(depths, len(scores)), scores.shape[1])):
        assert found.indices[row, :depth].tolist() == expected[row, :depth].tolist()
        assert found.scores[row, :depth].tolist() == scores[row, expected[row, :depth]].tolist()


@given(st.integers(1, 90), st.integers(1, 90), st.integers(0, 12), st.integers(0, 12), st.integers(1, 3))
def test_sweep_equals_sorting_the_whole_product(height, width, row_k, column_k, threads):
    rng = np.random.default_rng([height, width])
    rows, columns = whole_numbers(rng, height, 5), whole_numbers(rng, width, 5)
    row_penalty, column_penalty = whole_numbers(rng, height), whole_numbers(rng, width)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweep_module, "TILE_ROWS", 13)
        patch.setattr(sweep_module, "TILE_COLUMNS", 37)
        by_row, by_column = sweep(
            rows,
            columns,
            row_k=row_k,
            column_k=column_k,
            row_penalty=row_penalty,
            column_penalty=column_penalty,
            run=Run(threads=threads),
        )
    assert by_row.indices.shape == (height, min(row_k, width))
    assert_best(by_row, rows @ columns.T - column_penalty, row_k)
    assert_best(by_column, columns @ rows.T - row_penalty, column_k)


def test_each_row_may_have_its_own_depth():
    rng = np.random.default_rng(0)
    rows, columns = whole_numbers(rng, 1100, 7), whole_numbers(rng, 900, 7)
    row_depths, column_depths = rng.integers(0, 30, 1100), rng.integers(0, 30, 900)
    by_row, by_column = sweep(rows, columns, row_k=row_depths, column_k=column_depths)
    assert_best(by_row, rows @ columns.T, row_depths)
    assert_best(by_column, columns @ rows.T, column_depths)


@pytest.mark.parametrize(("row_k", "column_k"), [(1, 0), (0, 3)])
def test_a_vector_that_is_not_finite_is_refused_rather_than_given_an_index_out_of_bounds(row_k, column_k):
    rows = np.eye(3, dtype=np.float32)
    rows[1] = np.nan
    with pytest.raises(InputError, match="not finite"):
        sweep(rows, np.eye(3, dtype=np.float32), row_k=row_k, column_k=column_k)
