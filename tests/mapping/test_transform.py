import numpy as np
import pytest

from lexanchor import InputError, Transform
from lexanchor.core.transform import Multiply, Subtract, Unit, unit_rows


class Own(Unit):
    pass


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Transform((lambda rows: rows,)), "function cannot be saved"),
        (lambda: Transform().then(np.eye(2)), "ndarray cannot be saved"),
        (lambda: Transform((Unit,)), "cannot be saved"),
        (lambda: Transform((Own(),)), "Own cannot be saved"),
        (lambda: Transform([Unit()]), "tuple of steps.*not list"),
        (lambda: Transform(np.eye(2)), "tuple of steps"),
        (lambda: Multiply([[1, 0], [0, 1]]), "NumPy array.*not list"),
        (lambda: Multiply(np.eye(2) * 1j), "real numbers"),
        (lambda: Multiply(np.ones(3)), r"matrix, not an array of shape \(3,\)"),
        (lambda: Multiply(np.ones((3, 0))), "shape"),
        (lambda: Subtract(np.ones((1, 3))), "needs a vector"),
        (lambda: Subtract(np.array([0, np.nan])), "NaN"),
        (lambda: Multiply(np.eye(2) * 1e39), "finite float32"),
        (lambda: Transform((Multiply(np.ones((3, 2))), Unit(), Subtract(np.ones(3)))), "vectors of 2 dimensions"),
        (lambda: Transform((Subtract(np.ones(1)),)).apply(np.ones((2, 3))), "vectors of 3 dimensions"),
    ],
)
def test_what_could_not_be_saved_or_applied_is_refused(make, message):
    with pytest.raises(InputError, match=message):
        make()


def test_steps_match_numpy():
    rows, matrix = np.random.default_rng(0).standard_normal((2, 3, 3))
    moved = Transform((Unit(), Subtract(np.arange(3)), Multiply(matrix[:, :2]))).apply(rows)
    np.testing.assert_allclose(moved, (unit_rows(rows) - np.arange(3)) @ matrix[:, :2], atol=1e-5)
