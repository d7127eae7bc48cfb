import warnings

import numpy as np
import pytest
from planted import planted_pair, unrelated_pair

import lexanchor
from lexanchor import Alignment, InputWarning, Vectors
from lexanchor.core.run import Run
from lexanchor.mapping.diagnosis import FAILED_BELOW, check_alignment
from lexanchor.mapping.vecmap import VecMapSettings, vecmap
from lexanchor.retrieval.seeds import dictionary_pairs

QUICK = VecMapSettings(patience=3)


@pytest.mark.parametrize(("words", "dim"), [(100, 8), (100, 40), (300, 20), (300, 100), (1000, 50)])
def test_self_learning_on_unrelated_vectors_is_a_failure(words, dim):
    alignment = vecmap(*unrelated_pair(words, dim), None, QUICK, run=Run(threads=1))
    with pytest.warns(InputWarning, match="probably failed"):
        check_alignment(alignment, run=Run(threads=1))


@pytest.mark.parametrize("method", ["procrustes", "vecmap", "muse", "rcsls", "icp"])
def test_every_method_says_when_it_failed(method):
    settings = {"icp": {"restarts": 2, "search_epochs": 10}, "vecmap": QUICK}.get(method)
    with pytest.warns(InputWarning, match="probably failed"):
        lexanchor.map_vectors(*unrelated_pair(400, 24), method, settings=settings, threads=1)


@pytest.mark.parametrize(("words", "dim"), [(100, 16), (100, 40), (400, 12), (300, 100), (1000, 50)])
def test_a_true_alignment_passes(words, dim):
    pairs = np.column_stack([np.arange(words)] * 2)
    alignment = vecmap(*planted_pair(words, dim, noise=0.2), pairs, self_learning=False, run=Run(threads=1))
    with warnings.catch_warnings(action="error"):
        assert check_alignment(alignment, run=Run(threads=1)) > FAILED_BELOW


def test_spaces_of_one_shape_that_share_no_pairs_fail():
    rng = np.random.default_rng(0)
    x, z = 5 + rng.standard_normal((2, 1000, 30)) * np.geomspace(10, 0.1, 30)
    words = [str(row) for row in range(1000)]
    with pytest.warns(InputWarning, match="probably failed"):
        check_alignment(Alignment(Vectors(words, x), Vectors(words, z)), run=Run(threads=1))


def test_too_few_words_are_not_judged():
    with pytest.warns(InputWarning, match="too few to tell"):
        assert check_alignment(Alignment(*planted_pair(30, 20))) is None


@pytest.mark.filterwarnings("ignore:.*skipped")
def test_real_vectors_fail_only_with_a_scrambled_seed(data):
    es, en = (lexanchor.read_vectors(data / f"vectors/{code}.vec.xz", max_vocab=5000) for code in ("es", "en"))
    pairs = dictionary_pairs(lexanchor.read_dictionary(data / "dictionaries/es-en.0-5000.txt"), es, en)
    assert check_alignment(vecmap(es, en, pairs, self_learning=False), run=Run(threads=1)) > 1.8
    np.random.default_rng(0).shuffle(pairs[:, 1])
    with pytest.warns(InputWarning, match="probably failed"):
        check_alignment(vecmap(es, en, pairs, self_learning=False), run=Run(threads=1))
