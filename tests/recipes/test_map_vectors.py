from dataclasses import replace

import numpy as np
import pytest
from planted import accuracy, planted_pair, true_dictionary

import lexanchor
from lexanchor import Dictionary, InputError, InputWarning, Vectors
from lexanchor.core.transform import unit_rows
from lexanchor.recipes import map_vectors as recipe

SOURCE, TARGET = planted_pair()
SEED = true_dictionary(SOURCE, TARGET, range(100, 200))


def mapped(method, **options):
    return lexanchor.map_vectors(SOURCE, TARGET, method, threads=1, **options)


@pytest.mark.filterwarnings("error::lexanchor.InputWarning")
@pytest.mark.parametrize(
    ("method", "options"),
    [
        ("procrustes", {"dictionary": SEED}),
        ("procrustes", {"settings": {"normalize": "center"}}),
        ("vecmap", {"dictionary": SEED}),
        ("vecmap", {"dictionary": Dictionary(SEED.pairs[:8]), "self_learning": True}),
        ("vecmap", {}),
        ("vecmap", {"init": "numerals"}),
        ("vecmap", {"init": "none"}),
        ("muse", {"dictionary": SEED}),
        ("muse", {}),
        ("muse", {"self_learning": False}),
        ("rcsls", {"dictionary": SEED}),
        ("rcsls", {"settings": lexanchor.RcslsSettings(rate=1, spectral=True, max_pairs=40)}),
        ("icp", {"settings": {"search_epochs": 15}}),
    ],
)
def test_each_system_recovers_a_planted_rotation(method, options):
    alignment = mapped(method, **options)
    assert accuracy(alignment) > 0.95
    assert accuracy(alignment, reverse=True) > 0.9
    assert alignment.method == method
    assert np.mean([source.lstrip("s") == target.lstrip("t") for source, target in alignment.dictionary.pairs]) > 0.95
    if method != "vecmap":
        among_targets = unit_rows(alignment.pivot_transform.apply(SOURCE.matrix))
        assert (among_targets * unit_rows(TARGET.matrix)).sum(axis=1).mean() > 0.9


def test_adversarial_muse_recovers_a_planted_rotation():
    torch = pytest.importorskip("torch", reason="needs the 'adversarial' extra")
    state = torch.get_rng_state()
    alignment = mapped("muse", init="none", settings={"hidden": 32, "epochs": 4, "epoch_steps": 100, "rate": 1})
    assert accuracy(alignment) > 0.95
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.filterwarnings("ignore:The alignment probably failed")
def test_a_diverging_game_ends_without_nan():
    pytest.importorskip("torch", reason="needs the 'adversarial' extra")
    alignment = mapped("muse", init="none", settings={"rate": 1000, "restarts": 1, "epoch_steps": 20})
    assert np.isfinite(alignment.source_transform.apply(SOURCE.matrix)).all()


def test_icp_copes_with_vectors_of_different_lengths():
    longer = replace(TARGET, matrix=5 * TARGET.matrix)
    assert accuracy(lexanchor.map_vectors(SOURCE, longer, "icp", settings={"search_epochs": 15}, threads=1)) > 0.95


def test_noise_does_not_wash_out_the_seed_of_a_small_vocabulary():
    assert accuracy(lexanchor.map_vectors(*planted_pair(120, 40, shared=50), threads=1)) > 0.95


@pytest.mark.filterwarnings("ignore:The alignment probably failed")
@pytest.mark.parametrize("method", ["procrustes", "vecmap", "muse", "rcsls"])
@pytest.mark.parametrize("pairs", [1, 5])
def test_a_rank_deficient_seed_is_named_and_gives_no_nan(method, pairs):
    with pytest.warns(InputWarning, match=f"{pairs} different words cannot determine a map of 12 dimensions"):
        alignment = mapped(method, dictionary=Dictionary(SEED.pairs[:pairs]), self_learning=False)
    for transform, side in zip(alignment.transforms(), alignment.sides(), strict=True):
        assert np.isfinite(transform.apply(side.matrix)).all()


@pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")
@pytest.mark.parametrize("method", ["procrustes", "vecmap", "muse", "rcsls", "icp"])
@pytest.mark.parametrize("words", [1, 3])
def test_tiny_vocabularies_of_unequal_size_with_a_zero_vector(method, words):
    target = Vectors(TARGET.words[:8], TARGET.matrix[:8] * (np.arange(8) != 2)[:, None])
    settings = {"restarts": 1, "search_epochs": 2, "epochs": 2} if method == "icp" else None
    alignment = lexanchor.map_vectors(SOURCE.head(words), target, method, settings=settings, threads=1)
    assert np.isfinite(alignment.source_transform.apply(SOURCE.matrix)).all()


def test_the_authors_schedule_passes_through_five_patient_stages():
    settings = lexanchor.VecMapSettings(
        noisy_vocabulary=20_000, patience=50, middle_patience=50, final_patience=50, threshold=1e-6
    )
    keeps = [record["keep"] for record in mapped("vecmap", settings=settings).history]
    assert list(dict.fromkeys(keeps)) == [0.1, 0.2, 0.4, 0.8, 1]
    assert min(keeps.count(keep) for keep in keeps) >= 50


def test_the_random_seed_decides_the_run():
    first, again, other = (mapped("vecmap", settings={"patience": 2}, seed=seed).history for seed in (1, 1, 2))
    assert first == again != other


def test_rcsls_takes_the_step_size_that_validates_best():
    alignment = mapped("rcsls", dictionary=SEED, validation=true_dictionary(SOURCE, TARGET, range(200, 400)))
    trials = {record["rate"]: record["validation_p_at_1"] for record in alignment.history}
    assert list(trials) == [1, 10, 25, 50]
    assert trials[alignment.settings["rate"]] == max(trials.values()) == alignment.settings["validation_p_at_1"]


@pytest.mark.parametrize("method", ["muse", "rcsls"])
def test_a_large_dictionary_validates_on_part_of_itself(method):
    source, target = planted_pair(600)
    alignment = lexanchor.map_vectors(source, target, method, dictionary=true_dictionary(source, target, range(550)))
    assert all("validation_p_at_1" in record for record in alignment.history)


def test_words_of_the_seed_do_not_count_in_validation():
    wrong = [(f"s{row}", f"t{row + 1}") for row in range(200, 210)]
    with pytest.warns(InputWarning, match="Left out 100 of 110 validation pairs"):
        alignment = mapped("procrustes", dictionary=SEED, validation=Dictionary(SEED.pairs + wrong))
    assert alignment.settings["validation_p_at_1"] == 0
    with pytest.warns(InputWarning, match="Left out 100 of 100"):
        assert "validation_p_at_1" not in mapped("procrustes", dictionary=SEED, validation=SEED).settings


def test_a_seed_too_small_for_a_map_is_grown_by_default():
    alignment = mapped("vecmap", dictionary=Dictionary(SEED.pairs[:6]))
    assert alignment.settings["self_learning"] and len(alignment.dictionary) > 350 and accuracy(alignment) > 0.95
    assert not mapped("vecmap", dictionary=SEED).settings["self_learning"]


@pytest.mark.parametrize(("method", "settings"), [("vecmap", {"patience": 2}), ("muse", {"refinements": 2})])
def test_self_learning_never_learns_from_a_rejected_pair(method, settings):
    rejected = true_dictionary(SOURCE, TARGET, range(200, 350)).pairs
    options = {"dictionary": Dictionary(SEED.pairs[:14], rejected), "self_learning": True, "settings": settings}
    alignment = mapped(method, **options)
    assert len(alignment.dictionary) > 200 and not set(rejected) & set(alignment.dictionary.pairs)
    # VecMap counts a pair once from each side.
    assert alignment.history[-1]["size"] < (260 if method == "muse" else 520)


def test_rare_words_are_moved_but_not_fitted(monkeypatch):
    monkeypatch.setattr(recipe, "FITTED_WORDS", 150)
    alignment = mapped("vecmap", settings={"patience": 2})
    assert len(alignment.source) == 400 and len(alignment.dictionary) <= 150
    assert accuracy(alignment) > 0.95


def test_lemmatised_vectors_are_seeded_by_inflected_words():
    seed = Dictionary([(f"{source}-pl", target) for source, target in SEED.pairs])
    alignment = mapped("procrustes", dictionary=seed, lemmatized="source", lemmatizer=lambda w: w.removesuffix("-pl"))
    assert alignment.dictionary.pairs == SEED.pairs
    assert alignment.source.text.lemma_table["s100-pl"] == "s100"
    assert alignment.target.text.lemmatizer is None


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("cca", {}, "Choose from: procrustes"),
        ("procrustes", {"init": "none"}, "needs a seed"),
        ("rcsls", {"self_learning": True}, "no self-learning"),
        ("icp", {"dictionary": "missing.txt"}, "takes no seed"),
        ("icp", {"init": "identical"}, "takes no seed"),
        ("vecmap", {"init": "none", "self_learning": False}, "depends on self-learning"),
        ("vecmap", {"init": "mapping"}, "init cannot be"),
        ("vecmap", {"settings": lexanchor.MuseSettings()}, "take VecMapSettings"),
        ("vecmap", {"settings": {"patients": 3}}, "no setting 'patients'"),
        ("vecmap", {"settings": {"patience": None}}, "patience needs a value"),
        ("vecmap", {"settings": {"keep": 0}}, "keep must be"),
        *(
            ("muse", {"init": "none", "settings": {name: 10**20}}, "must be from")
            for name in ("hidden", "batch", "rate")
        ),
        ("vecmap", {"lemmatizer": "simplemma"}, "--lemmatized"),
        ("vecmap", {"device": "tpu"}, "device"),
        ("vecmap", {"seed": -1}, "seed must be"),
    ],
)
def test_bad_options_are_refused_before_any_file_is_read(method, options, message):
    with pytest.raises(InputError, match=message):
        lexanchor.map_vectors("missing.vec", "missing.vec", method, **options)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (replace(TARGET, matrix=TARGET.matrix[:, :5]), "12 dimensions and the target vectors 5"),
        (replace(TARGET, matrix=np.where(np.arange(400)[:, None] == 70, np.nan, TARGET.matrix)), "'t70' is not finite"),
        (replace(TARGET, matrix=0 * TARGET.matrix), "all zero"),
        (replace(TARGET, words=[f"other{row}" for row in range(400)]), "seed"),
    ],
)
def test_unusable_vectors_are_refused(target, message):
    with pytest.raises(InputError, match=message):
        lexanchor.map_vectors(SOURCE, target)
