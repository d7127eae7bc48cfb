import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexanchor
from lexanchor.core.run import Run
from lexanchor.core.transform import unit_rows
from lexanchor.retrieval.csls import hubness
from lexanchor.retrieval.induction import Inducer, mutual_pairs


def direct_pairs(source, target):
    cosines = source @ target.T
    target_hubness = np.sort(cosines, axis=0)[-10:].mean(axis=0, dtype=np.float64)
    translations = (2 * cosines - target_hubness).argmax(axis=1)
    mutual = cosines.argmax(axis=0)[cosines.argmax(axis=1)] == np.arange(len(source))
    return [[row, translations[row]] for row in np.flatnonzero(mutual)]


def random_sides(sources, targets, dim):
    rng = np.random.default_rng([sources, targets, dim])
    return (unit_rows(rng.normal(0.3, 1, (count, dim)).astype(np.float32)) for count in (sources, targets))


@given(st.integers(1, 300), st.integers(1, 300), st.integers(6, 40))
def test_one_sweep_equals_the_direct_computation(sources, targets, dim):
    source, target = random_sides(sources, targets, dim)
    assert mutual_pairs(source, target).pairs.tolist() == direct_pairs(source, target)


def test_translation_is_the_csls_best_even_where_cosine_disagrees():
    source, target = random_sides(2100, 1700, 24)
    induced = mutual_pairs(source, target)
    assert induced.pairs.tolist() == direct_pairs(source, target)
    cosines = source @ target.T
    assert (cosines.argmax(axis=1)[induced.pairs[:, 0]] != induced.pairs[:, 1]).any()
    np.testing.assert_allclose(induced.cosines, cosines[tuple(induced.pairs.T)], atol=1e-6)


def test_hubness_is_the_mean_of_the_ten_best_cosines():
    source, target = random_sides(70, 50, 8)
    cosines = source @ target.T
    source_hubness, target_hubness = hubness(source, target)
    np.testing.assert_allclose(source_hubness, np.sort(cosines, axis=1)[:, -10:].mean(axis=1), atol=1e-6)
    np.testing.assert_allclose(target_hubness, np.sort(cosines, axis=0)[-10:].mean(axis=0), atol=1e-6)


def test_induce_dictionary_spells_out_the_pairs():
    source = lexanchor.Vectors(["sol", "luna"], [[2, 0], [0, 3]])
    target = lexanchor.Vectors(["moon", "sun"], [[0.1, 1], [1, 0.1]])
    assert lexanchor.induce_dictionary(source, target).pairs == [("sol", "sun"), ("luna", "moon")]


def test_mismatched_dimensions_are_refused():
    with pytest.raises(lexanchor.InputError, match="2 dimensions and the target vectors 3"):
        lexanchor.induce_dictionary(lexanchor.Vectors(["a"], [[1, 0]]), lexanchor.Vectors(["b"], [[1, 0, 0]]))


def test_an_inducer_gives_what_a_fresh_induction_would():
    # Large enough for the int8 sweep, where the CPU has it.
    source, target = random_sides(6000, 7000, 128)
    inducer = Inducer(3 * target, run=Run(threads=2))
    for matrix in (source, source + 0.02 * source[::-1]):
        found, expected = inducer(matrix), mutual_pairs(unit_rows(matrix), unit_rows(3 * target), run=Run(threads=1))
        np.testing.assert_array_equal(found.pairs, expected.pairs)
        np.testing.assert_array_equal(found.cosines, expected.cosines)
