import json
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexanchor
from lexanchor import Alignment, Dictionary, InputError, InputWarning, TextSettings, Vectors
from lexanchor.core.diagnosis import Diagnosis
from lexanchor.core.verdicts import Verdicts
from lexanchor.evaluation.calibration import calibration_error, reliability
from lexanchor.evaluation.predictions import Prediction, read_run


def model(rankings, source_text=None, target_text=None):
    """Return an alignment in which each source word ranks the given target words first, by cosine."""
    targets = list(dict.fromkeys(word for ranking in rankings.values() for word in ranking))
    matrix = np.zeros((len(rankings), len(targets)))
    for row, ranking in zip(matrix, rankings.values(), strict=True):
        row[[targets.index(word) for word in ranking]] = np.arange(len(ranking), 0, -1)
    return Alignment(
        Vectors(list(rankings), matrix, text=source_text or TextSettings("es")),
        Vectors(targets, np.eye(len(targets)), text=target_text or TextSettings("en")),
    )


def gold(text):
    return Dictionary([tuple(pair.split()) for pair in text.split(",")])


def evaluate(alignment, pairs, **options):
    return lexanchor.evaluate(alignment, gold(pairs), retrieval="cosine", **options)


ANIMALS = model(
    {
        "perro": ["dog", "hound"],
        "gato": ["cats", "dogs", "cat"],
        "pan": ["pan", "bread"],
        "taxi": ["taxi", "cab"],
        "zorro": ["dog"],
    }
)
GOLD = "perro dog, perro hound, gato cat, pan bread, taxi taxi, taxi cab, zorro fox, hotel hotel, lobo dog"


def test_every_convention():
    scores = evaluate(ANIMALS, GOLD).as_dict()
    del scores["signature"]
    assert scores == pytest.approx(
        {
            "p_at_1": 50,
            "p_at_5": 100,
            "p_at_10": 100,
            "mrr": 100 * (1 + 1 / 3 + 1 / 2 + 1) / 4,
            "p_at_1_copy": 300 / 7,
            "p_at_1_strict": 200 / 7,
            "r_at_1": 200 / 9,
            "coverage": 400 / 7,
            "words": 7,
            "pairs": 9,
            "seen": 0,
            "failed": False,
        }
    )


@given(st.integers(0, 1000), st.booleans())
def test_scores_equal_plain_numpy(seed, reverse):
    random = np.random.default_rng(seed)
    x, z = random.normal(size=(2, 30, 8))
    x, z = (side / np.linalg.norm(side, axis=1, keepdims=True) for side in (x, z))
    alignment = Alignment(*(Vectors([f"w{i}" for i in range(30)], side) for side in (x, z)))
    cosines = z @ x.T if reverse else x @ z.T
    csls = 2 * cosines - np.sort(cosines, axis=0)[-10:].mean(axis=0)
    answers = random.integers(30, size=30)
    ranks = 1 + (csls > csls[np.arange(30), answers, None]).sum(axis=1)
    result = lexanchor.evaluate(
        alignment, Dictionary([(f"w{i}", f"w{j}") for i, j in enumerate(answers)]), reverse=reverse
    )
    expected = [np.mean(ranks <= k) for k in (1, 5, 10)] + [np.mean((ranks <= 10) / ranks)]
    assert [result.p_at_1, result.p_at_5, result.p_at_10, result.mrr] == pytest.approx(100 * np.array(expected))


def test_no_identical_drops_self_translations_and_skips_copies():
    result = evaluate(ANIMALS, GOLD, no_identical=True)
    assert [each.word for each in result.predictions if each.correct] == ["perro", "pan"]
    assert (result.words, result.p_at_1_copy) == (5, 40)
    assert "identical:removed" in result.signature


def test_pairs_that_collapse_count_once():
    assert (
        evaluate(ANIMALS, "Perro DOG, perro dog, gato cat").as_dict()
        == evaluate(ANIMALS, "perro dog, gato cat").as_dict()
    )


@pytest.mark.parametrize("case", ["lower", "keep"])
def test_lower_case_gold_meets_a_cased_vocabulary(case):
    text = TextSettings(case=case)
    assert evaluate(model({"Casa": ["Haus", "Baum"]}, text, text), "casa haus").p_at_1 == 100


def test_targets_beyond_the_search_are_not_covered():
    assert evaluate(replace(ANIMALS, search_vocab=2), "perro dog, zorro dog, gato cat").coverage == pytest.approx(
        200 / 3
    )


def test_output_lemmas():
    result = evaluate(ANIMALS, "gato cat, perro dogs, perro dog", lemmatize_output=True)
    assert (result.p_at_1, result.pairs) == (100, 2)
    assert result.predictions[0].candidates[:2] == ("cat", "dog")
    assert "output-lemmas:simplemma" in result.signature


def test_coverage_follows_the_lemmas():
    alignment = model({"gato": ["cats"], "perro": ["dog"], "pan": ["bread"]})
    pairs = "gato cat, perro dog, pan bread"
    assert evaluate(alignment, pairs).coverage == pytest.approx(200 / 3)
    assert evaluate(alignment, pairs, lemmatize_output=True).p_at_1_strict == 100


UNSTABLE = {"meetings": "meeting", "meeting": "meet"}.get


def test_a_gold_lemma_counts_though_the_lemmatiser_would_change_it():
    alignment = model({"reunión": ["meetings"], "perro": ["dog"]})
    assert evaluate(alignment, "reunión meeting", lemmatize_output=True, lemmatizer=UNSTABLE).p_at_1 == 100


def test_a_gold_lemma_lands_on_its_own_entry():
    text = TextSettings(lemmatizer=UNSTABLE)
    alignment = model({"meeting": ["meeting"], "meet": ["meet"]}, text, text)
    (prediction,) = evaluate(alignment, "meeting meetings").predictions
    assert (prediction.word, prediction.answer, prediction.correct) == ("meeting", "meeting", True)


def test_gold_passes_through_the_corpus_lemmatisers():
    texts = (TextSettings(language, lemmatizer="default") for language in ("it", "en"))
    result = evaluate(model({"gatto": ["cat"], "cane": ["dog"]}, *texts), "gatti cats, gatto cat")
    assert (result.words, result.pairs, result.p_at_1) == (1, 1, 100)
    assert result.predictions[0].forms == ("gatti", "gatto")
    assert re.search(r"corpus-lemmas:(simplemma==[\d.]+),\1\|", result.signature)


@pytest.mark.parametrize(("reverse", "pairs"), [(False, "perro hound, gato cat"), (True, "dog zorro, cat gato")])
def test_seed_overlap_warns(reverse, pairs):
    with pytest.warns(InputWarning, match="overlap in 1 of 2"):
        evaluate(replace(ANIMALS, seed=gold("Perro dog, pan bread")), pairs, reverse=reverse)


@pytest.mark.parametrize(
    "told",
    [
        {"seed": gold("Perro dog")},
        {"verdicts": Verdicts(accepted=[("perro", "dog")])},
        {"verdicts": Verdicts(rejected=[("perro", "cat")])},
    ],
)
def test_seen_words_leave_a_trace(told, tmp_path):
    with pytest.warns(InputWarning, match="overlap in 1 of 3"):
        result = evaluate(replace(ANIMALS, **told), "perro dog, gato cat, taxi taxi")
    assert (result.seen, result.p_at_1, result.p_at_1_unseen) == (1, pytest.approx(200 / 3), 50)
    assert "|seen:1|" in result.signature
    result.write_predictions(tmp_path / "p.tsv")
    assert [each.seen for each in read_run(tmp_path / "p.tsv").predictions] == [True, False, False]


def test_failure_and_seen_words_reach_every_output(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lexanchor.save(replace(ANIMALS, diagnosis=Diagnosis("weak")), "a")
    lexanchor.save(replace(ANIMALS, diagnosis=Diagnosis("failed"), seed=gold("perro dog")), "b")
    (tmp_path / "gold.txt").write_text(GOLD.replace(", ", "\n"))
    weak = cli("evaluate", "a", "gold.txt", "--predictions", "a.tsv", "--no-identical")
    failed = cli("evaluate", "b", "gold.txt", "--predictions", "b.xlsx")
    assert "fail" not in weak.stdout + weak.stderr and "|seen:0|" in weak.stdout
    assert {"failed", "seen", "p_at_1_unseen"} <= {line.split()[0] for line in failed.stdout.splitlines()}
    assert "|alignment:failed|" in failed.stdout and "failed to align" in failed.stderr
    assert json.loads(cli("evaluate", "b", "gold.txt", "--json").stdout)["failed"] is True

    compared = cli("compare", "a.tsv", "b.xlsx", "--disagreements", "d.tsv")
    assert "a.tsv\n" in compared.stdout and "b.xlsx  (failed to align)" in compared.stdout
    assert "|seen:1|failed:b|" in compared.stdout and "A model of B failed" in compared.stderr
    assert [line.split("\t")[-1] for line in (tmp_path / "d.tsv").read_text().splitlines()] == ["failed_to_align", "b"]
    assert json.loads(cli("compare", "b.xlsx", "a.tsv", "--json").stdout)["failed"] == ["a"]
    assert "seed must be" in cli("compare", "a.tsv", "a.tsv", "--seed", 10**400).stderr


def test_predictions_without_the_columns_of_caveats_are_read(tmp_path):
    (tmp_path / "p.tsv").write_text(
        "word\tanswer\trank\tconfidence\tstatus\tgold\tcandidates\tforms\tlanguage\tjudged_on\n"
        "perro\tdog\t1\t\tcovered\tdog\tdog | cat\tperro\ten\tforms\n"
    )
    expected = Prediction("perro", ("perro",), ("dog",), ("dog", "cat"), 1, True, True)
    assert read_run(tmp_path / "p.tsv") == ((expected,), "en", False, False, "muse")


@pytest.mark.filterwarnings("error")
def test_a_separate_seed_is_quiet():
    assert evaluate(replace(ANIMALS, seed=gold("pan bread")), "perro dog").p_at_1 == 100


@pytest.mark.parametrize("pairs", ["dog perro, cat gato, taxi taxi", "dog perro, dog zorro, taxi taxi, pan pan"])
def test_swapped_columns_are_refused_though_shared_words_are_covered(pairs):
    with pytest.raises(InputError, match="--reverse"):
        evaluate(ANIMALS, pairs)


@pytest.mark.parametrize(
    ("dictionary", "message"),
    [
        (Dictionary(), "no pairs"),
        (gold("dog perro"), "--reverse"),
        (gold("chien hund"), "languages of the model"),
        (gold("taxi taxi"), "leaves none"),
    ],
)
def test_unusable_gold(dictionary, message):
    with pytest.raises(InputError, match=message):
        lexanchor.evaluate(ANIMALS, dictionary, no_identical=True)


def test_calibration():
    def prediction(confidence, rank, covered=True):
        return Prediction("a", ("a",), ("b",), ("b",), rank, True, covered, confidence)

    predictions = [prediction(1.0, 1), prediction(0.9, 2), prediction(0.2, None), prediction(0.5, None, covered=False)]
    assert reliability(predictions) == [(0.2, 0, 1), (0.95, 0.5, 2)]
    assert calibration_error(predictions) == pytest.approx((0.2 + 2 * 0.45) / 3)
    assert calibration_error([prediction(None, 1)]) is None


@pytest.mark.parametrize("name", ["p.tsv", "p.csv", "p.xlsx"])
def test_awkward_words_survive_the_predictions_file(tmp_path, name):
    alignment = model({"=sum": ["|", '"', "007"], "'": ["007", "a,b", "|"], "1e5": ["true"]})
    result = lexanchor.evaluate(alignment, Dictionary([("=sum", '"'), ("'", "007"), ("1e5", "true"), ("no hay", "-x")]))
    result.write_predictions(tmp_path / name)
    assert read_run(tmp_path / name) == (result.predictions, "en", False, False, "muse")


@pytest.mark.parametrize("name", ["p.tsv", "p.csv", "p.csv.gz"])
def test_plain_words_survive_the_predictions_file(tmp_path, name):
    result = lexanchor.evaluate(ANIMALS, gold(GOLD), retrieval="rerank")
    result.write_predictions(tmp_path / name)
    assert read_run(tmp_path / name).predictions == result.predictions
    assert result.calibration_error == calibration_error(read_run(tmp_path / name).predictions) > 0


def test_command(cli, tmp_path):
    lexanchor.save(ANIMALS, tmp_path / "model")
    (tmp_path / "gold.txt").write_text(GOLD.replace(", ", "\n") + "\nniño child\n", encoding="cp1252")
    command = ["evaluate", tmp_path / "model", tmp_path / "gold.txt", "--retrieval", "cosine", "--encoding", "cp1252"]
    assert json.loads(cli(*command, "--json").stdout)["p_at_1_strict"] == 25

    command += ["--predictions", tmp_path / "p.tsv"]
    assert cli(*command).stdout.split()[:2] == ["p_at_1", "50.00"]
    assert "--overwrite" in cli(*command).stderr
    assert cli(*command, "--overwrite", "--lemmatize-output").status == 0
    assert read_run(tmp_path / "p.tsv").lemmatized
    assert "part of the input" in cli(*command[:-1], tmp_path / "gold.txt", "--overwrite").stderr
    assert "part of the input" in cli(*command, "--overwrite", "--lemmatize-output", "--lemmatizer", command[-1]).stderr
    assert "--lemmatize-output" in cli(*command, "--overwrite", "--lemmatizer", "simplemma").stderr


def test_swapped_gold_is_refused_where_each_vocabulary_holds_the_other():
    spanish, english = ([f"{prefix}{row}" for row in range(100)] for prefix in "st")
    model = Alignment(*(Vectors(words, np.eye(200)) for words in (spanish + english, english + spanish)))
    with pytest.raises(InputError, match="swapped"):
        lexanchor.evaluate(model, Dictionary(list(zip(english, spanish, strict=True))))
