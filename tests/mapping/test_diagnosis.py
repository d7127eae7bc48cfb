import json

import numpy as np
import pytest
from noisy import WORDS, made_up_words
from planted import planted_pair, unrelated_pair

import lexanchor
from lexanchor import Alignment, InputWarning, Vectors
from lexanchor.core.run import Run
from lexanchor.mapping.diagnosis import diagnosed
from lexanchor.mapping.vecmap import VecMapSettings, vecmap
from lexanchor.retrieval.seeds import dictionary_pairs

QUICK = VecMapSettings(patience=3)


def outcome(alignment):
    return diagnosed(alignment, Run(threads=1)).diagnosis.outcome


@pytest.mark.parametrize(("words", "dim"), [(100, 8), (100, 40), (300, 20), (300, 100), (1000, 50)])
def test_self_learning_on_unrelated_vectors_is_a_failure(words, dim):
    alignment = vecmap(*unrelated_pair(words, dim), None, QUICK, run=Run(threads=1))
    assert outcome(alignment) == "failed"


@pytest.mark.parametrize("method", ["procrustes", "vecmap", "muse", "rcsls", "icp"])
def test_every_method_says_when_it_failed(method):
    settings = {"icp": {"restarts": 2, "search_epochs": 10}, "vecmap": QUICK}.get(method)
    with pytest.warns(InputWarning, match="failed to align"):
        lexanchor.map_vectors(*unrelated_pair(400, 24), method, settings=settings, threads=1)


@pytest.mark.parametrize(("words", "dim"), [(100, 16), (100, 40), (400, 12), (300, 100), (1000, 50)])
def test_a_true_alignment_passes(words, dim):
    pairs = np.column_stack([np.arange(words)] * 2)
    alignment = vecmap(*planted_pair(words, dim, noise=0.2), pairs, self_learning=False, run=Run(threads=1))
    assert outcome(alignment) != "failed"


def test_spaces_of_one_shape_that_share_no_pairs_fail():
    rng = np.random.default_rng(0)
    x, z = 5 + rng.standard_normal((2, 1000, 30)) * np.geomspace(10, 0.1, 30)
    words = [str(row) for row in range(1000)]
    assert outcome(Alignment(Vectors(words, x), Vectors(words, z))) == "failed"


def test_too_few_words_are_not_judged():
    with pytest.warns(InputWarning, match="too few to tell"):
        assert diagnosed(Alignment(*planted_pair(30, 20)), Run()).diagnosis is None


@pytest.mark.filterwarnings("ignore:.*skipped")
def test_real_vectors_fail_only_with_a_scrambled_seed(data):
    es, en = (lexanchor.read_vectors(data / f"vectors/{code}.vec.xz", max_vocab=5000) for code in ("es", "en"))
    pairs = dictionary_pairs(lexanchor.read_dictionary(data / "dictionaries/es-en.0-5000.txt"), es, en)
    assert outcome(vecmap(es, en, pairs, self_learning=False)) == "good"
    np.random.default_rng(0).shuffle(pairs[:, 1])
    assert outcome(vecmap(es, en, pairs, self_learning=False)) == "failed"


def test_a_failed_models_diagnosis_is_stored_and_bounds_its_confidence(cli, tmp_path):
    shared = made_up_words(1)[:100]
    sides = [
        Vectors([*shared, *made_up_words(seed)[100:]], side.matrix)
        for seed, side in enumerate(unrelated_pair(WORDS, 24), 2)
    ]
    with pytest.warns(InputWarning, match="failed to align.*translated sentences"):
        lexanchor.save(lexanchor.map_vectors(*sides, "procrustes", rerank=True), tmp_path / "model")
    model = lexanchor.load(tmp_path / "model")
    assert model.diagnosis.failed
    assert max(model.reranker.arrays[f"{name}-confidences"].max() for name in ("forward", "reverse")) <= np.float32(0.1)
    described = json.loads(cli("info", tmp_path / "model", "--json").stdout)
    assert (described["outcome"], described["estimated_p_at_1"]) == ("failed", model.diagnosis.estimated_p_at_1)
    assert cli("info", tmp_path / "model").stdout.startswith("This model failed")


def test_a_good_model_gets_an_estimate_and_no_advice():
    diagnosis = lexanchor.map_vectors(*planted_pair(600, 24, noise=0.2), "procrustes", rerank=True).diagnosis
    assert (diagnosis.outcome, diagnosis.advice) == ("good", "")
    assert diagnosis.estimated_p_at_1 > 80


@pytest.mark.parametrize(("dim", "outcomes"), [(16, {"failed"}), (500, set())])
def test_a_reranker_on_unrelated_vectors_has_failed_or_cannot_tell(dim, outcomes):
    sides = (Vectors(made_up_words(seed), side.matrix) for seed, side in enumerate(unrelated_pair(WORDS, dim)))
    diagnosis = lexanchor.fit_reranker(Alignment(*sides)).diagnosis
    assert ({diagnosis.outcome} if diagnosis else set()) == outcomes
