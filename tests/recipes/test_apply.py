from dataclasses import replace

import numpy as np
import pytest
from planted import planted_pair

import lexanchor
from lexanchor import Alignment, InputError, InputWarning, Vectors
from lexanchor.core.diagnosis import Diagnosis
from lexanchor.recipes import apply as recipe

SOURCE, TARGET = planted_pair()


@pytest.fixture(scope="module")
def alignment():
    return lexanchor.map_vectors(SOURCE, TARGET, self_learning=False, threads=1)


def rare(vectors):
    """The words that the other language lacks."""
    return Vectors(vectors.words[60:], vectors.matrix[60:])


@pytest.mark.parametrize(("side", "index"), [("source", 0), ("target", 1)])
def test_apply_moves_a_few_words_as_the_model_would_among_all(alignment, side, index):
    vectors, transform = alignment.sides()[index], alignment.transforms()[index]
    moved = lexanchor.apply(alignment, Vectors(["a", "b"], 3 * vectors.matrix[[7, 300]]), side=side)
    assert moved.words == ["a", "b"]
    np.testing.assert_allclose(moved.matrix, transform.apply(vectors.matrix)[[7, 300]], atol=1e-5)
    with pytest.raises(InputError, match="3 dimensions"):
        lexanchor.apply(alignment, Vectors(["a"], np.ones((1, 3))), side=side)


@pytest.mark.filterwarnings("error")
def test_rounded_rescaled_and_reordered_vectors_of_the_same_run_pass(alignment):
    moved = lexanchor.apply(alignment, Vectors(SOURCE.words[::-1], np.round(SOURCE.matrix[::-1] / 10, 3)))
    np.testing.assert_allclose(moved.matrix[::-1], alignment.source_transform.apply(SOURCE.matrix), atol=0.02)


@pytest.mark.parametrize(
    ("vectors", "side", "message"),
    [
        (planted_pair(seed=1)[0], "source", "not fitted for these vectors: 400 of 400"),
        (Vectors(["new", "s70", "s71"], SOURCE.matrix[[5, 70, 6]]), "source", "1 of 2 words.*'s71'"),
        (TARGET, "source", "--side target"),
        (rare(TARGET), "source", "--side target"),
        (rare(SOURCE), "target", "--side source"),
    ],
)
def test_vectors_that_the_map_was_not_fitted_for_are_refused(alignment, vectors, side, message):
    with pytest.raises(InputError, match=message):
        lexanchor.apply(alignment, vectors, side=side)


def test_the_wrong_side_is_told_from_moved_vectors_that_lie_on_it():
    rotated = lexanchor.map_vectors(SOURCE, TARGET, "procrustes", threads=1)
    with pytest.raises(InputError, match="--side target"):
        lexanchor.apply(rotated, TARGET)
    with pytest.raises(InputError, match="moved already"):
        lexanchor.apply(rotated, lexanchor.apply(rotated, SOURCE))


@pytest.mark.parametrize("again", ["source", "target"])
@pytest.mark.parametrize(("side", "vectors"), [("source", SOURCE), ("target", rare(TARGET))])
def test_vectors_are_not_moved_twice(alignment, side, vectors, again):
    with pytest.raises(InputError, match=f"{side} vectors are moved already"):
        lexanchor.apply(alignment, lexanchor.apply(alignment, vectors, side=side), side=again)


def test_large_vocabularies_are_compared_on_a_sample(alignment, monkeypatch):
    monkeypatch.setattr(recipe, "_SOUGHT_WORDS", 150)
    monkeypatch.setattr(recipe, "_COMPARED_WORDS", 100)
    assert len(lexanchor.apply(alignment, SOURCE)) == 400
    with pytest.raises(InputError, match="67 of 67"):
        lexanchor.apply(alignment, planted_pair(seed=1)[0])


def test_the_transforms_say_whether_there_is_a_map_and_the_label_does_not(alignment):
    assert len(lexanchor.apply(replace(alignment, method="joint-align"), SOURCE)) == 400
    with pytest.raises(InputError, match="no map for new vectors"):
        lexanchor.apply(Alignment(SOURCE, TARGET), SOURCE)


def test_a_failed_model_says_so(alignment):
    with pytest.warns(InputWarning, match="failed to align.*Add text"):
        lexanchor.apply(replace(alignment, diagnosis=Diagnosis("failed", advice="Add text.")), SOURCE)
