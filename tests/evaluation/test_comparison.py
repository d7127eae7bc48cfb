import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import lexanchor
from lexanchor import InputError, InputWarning
from lexanchor.evaluation.error_analysis import categorize
from lexanchor.evaluation.predictions import Prediction, Run, write_run
from lexanchor.evaluation.significance import bootstrap_interval
from lexanchor.formats.tables.files import read_rows

pytestmark = pytest.mark.filterwarnings("error::lexanchor.InputWarning")


def prediction(word, gold, candidates, covered=True, forms=None):
    candidates = tuple(candidates.split())
    rank = candidates.index(gold) + 1 if gold in candidates else None
    return Prediction(word, forms or (word,), (gold,), candidates, rank, bool(candidates), covered and bool(candidates))


def from_hits(hits):
    return [prediction(f"w{i}", "yes", "yes" if hit else "no") for i, hit in enumerate(hits)]


@pytest.fixture
def save(tmp_path):
    def write(name, predictions, language=None, lemmatized=False):
        write_run(Run(predictions, language, lemmatized), tmp_path / name)
        return tmp_path / name

    return write


def test_one_run_a_side_is_tested_over_words(save):
    a = save("a.tsv", from_hits([1] * 50 + [1] * 12 + [0] * 2 + [0] * 36))
    b = save("b.tsv", from_hits([1] * 50 + [0] * 12 + [1] * 2 + [0] * 36)[::-1])
    result = lexanchor.compare(a, b)
    assert (result.a, result.b, result.difference, result.over, result.words) == (62, 52, 10, "words", 100)
    assert result.p_value == pytest.approx(2 * (1 + 14 + 91) / 2**14)
    assert result.interval == pytest.approx((10 - 7.1, 10 + 7.1), abs=1.5)
    assert result == lexanchor.compare(a, b)
    assert lexanchor.compare(b, a).difference == -10


def test_several_runs_are_tested_over_runs_in_natural_order(save, tmp_path):
    scores_a, scores_b = [12, 15, 11, 16, 14, 13, 17], [11, 12, 11, 13, 13, 14, 13]
    for run, (a, b) in enumerate(zip(scores_a, scores_b, strict=True)):
        save(f"a/seed{run + 7}.tsv", from_hits(np.arange(20) < a))
        save(f"b/run{run}.tsv", from_hits(np.arange(20) < b))
    (tmp_path / "a" / ".DS_Store").write_bytes(b"\0")
    result = lexanchor.compare(tmp_path / "a", sorted((tmp_path / "b").iterdir()))
    assert (result.over, result.runs, result.test) == ("runs", 7, "paired t-test")
    assert result.difference == pytest.approx(5 * 11 / 7)
    assert result.p_value == pytest.approx(stats.ttest_rel(scores_a, scores_b).pvalue)
    assert -5 < result.interval[0] < result.difference < result.interval[1] < 20


@pytest.mark.parametrize("runs", [1, 5])
def test_identical_systems(save, runs):
    path = save("a.tsv", from_hits([1, 0, 1]))
    result = lexanchor.compare([path] * runs, [path] * runs)
    assert (result.difference, result.interval, result.p_value, result.disagreements) == (0, (0, 0), 1, ())


def test_repeats_of_one_run_prove_little(save):
    a, b = save("a.tsv", from_hits([1, 1])), save("b.tsv", from_hits([1, 0]))
    result = lexanchor.compare([a, a], [b, b])
    assert (result.test, result.p_value) == ("sign test", 0.5)


def test_the_interval_of_a_few_runs_holds_zero_where_the_test_finds_nothing(save):
    a, b, c = (save(f"{right}.tsv", from_hits([1] * right + [0] * (10 - right))) for right in (8, 6, 5))
    result = lexanchor.compare([a, b], [c, c])
    assert result.p_value > 0.05
    assert result.interval == pytest.approx((20 - 127.06, 20 + 127.06), abs=0.01)  # t is 12.706, and the error 10


@given(st.lists(st.sampled_from([-100.0, 0.0, 100.0]), min_size=1, max_size=40))
def test_interval_holds_the_mean(values):
    low, high = bootstrap_interval(np.array(values))
    assert min(values) <= low <= np.mean(values) <= high <= max(values)


def test_different_word_lists_are_compared_where_they_meet(save):
    with pytest.warns(InputWarning, match="2 are missing"):
        result = lexanchor.compare(save("a.tsv", from_hits([1, 0, 1, 1])), save("b.tsv", from_hits([0, 0])))
    assert (result.words, result.difference) == (2, 50)


def test_a_lemmatised_run_is_paired_by_the_gold_words(save):
    lemmas = save("a.tsv", [prediction("gatto", "cat", "cat", forms=("gatti", "gatto"))], lemmatized=True)
    forms = save("b.tsv", [prediction("gatti", "cats", "dogs"), prediction("gatto", "cat", "cat")])
    with pytest.warns(InputWarning, match="merge gold words"), pytest.warns(InputWarning, match="judged on lemmas"):
        result = lexanchor.compare(lemmas, forms)
    assert (result.words, result.a, result.b) == (2, 100, 50)
    assert lexanchor.compare(lemmas, lemmas).words == 1


def test_covered_only(save):
    a, b = save("a.tsv", from_hits([1, 1])), save("b.tsv", [*from_hits([1]), prediction("w1", "yes", "")])
    assert lexanchor.compare(a, b).difference == 50
    assert lexanchor.compare(a, b, covered_only=True).difference == 0


def test_unusable_sides(save, tmp_path):
    a = save("a.tsv", from_hits([1, 0]))
    (tmp_path / "gold.txt").write_text("perro dog\ngato cat\n")
    (tmp_path / "cut.tsv").write_text(a.read_text()[:-20])
    (tmp_path / "empty").mkdir()
    for b, message in [
        ([a, a], "1 run.* 2"),
        ([], "at least one"),
        (save("other.tsv", [prediction("x", "y", "y")]), "no source word in common"),
        (save("twice.tsv", from_hits([1]) * 2), "line 3.*twice"),
        (tmp_path / "gold.txt", "not a table of predictions"),
        (tmp_path / "cut.tsv", "line 3"),
        (tmp_path / "empty", "not a folder of predictions"),
        (tmp_path / "missing.tsv", "does not exist"),
    ]:
        with pytest.raises(InputError, match=message):
            lexanchor.compare(a, b)


@pytest.mark.parametrize(
    ("wrong", "category"),
    [
        (prediction("perro", "dog", "dog"), "correct"),
        (prediction("calzada", "roadway", "calzada roadway"), "copied_source"),
        (prediction("ratón", "mouse", "mice mouse"), "other_inflection"),
        (prediction("lobo", "wolf", ""), "out_of_vocabulary"),
        (prediction("zorro", "fox", "dog", covered=False), "out_of_vocabulary"),
        (prediction("lernen", "tanul", "megtanul"), "shared_stem"),
        (prediction("beratung", "tanácsadás", "tanácsadási"), "shared_stem"),
        (prediction("noveno", "ninth", "tenth ninth"), "rank_2_to_10"),
        (prediction("creación", "creation", "relation"), "other"),
        (prediction("interés", "interest", "internal"), "other"),
    ],
)
def test_categories(wrong, category):
    assert categorize(wrong, lambda word: {"mice": "mouse"}.get(word, word)) == category


def test_command(cli, save, tmp_path):
    same = prediction("pan", "bread", "pan")
    a = save("a.tsv", [same, prediction("gato", "cat", "cats"), prediction("lobo", "wolf", "wolf")], "en")
    b = save("b.tsv", [same, prediction("gato", "cat", "cat"), prediction("lobo", "wolf", "")], "en")
    result = json.loads(cli("compare", a, b, "--json", "--disagreements", tmp_path / "d.tsv").stdout)
    assert (result["errors"]["a"]["other_inflection"], result["errors"]["b"]["out_of_vocabulary"]) == (1, 1)
    assert [row.cells for row in read_rows(tmp_path / "d.tsv")][1:] == [
        ["1", "gato", "cat", "cats", "cat", "", "1", "other_inflection", "correct", ""],
        ["1", "lobo", "wolf", "wolf", "", "1", "", "correct", "out_of_vocabulary", ""],
    ]
    assert "--overwrite" in cli("compare", a, b, "--disagreements", tmp_path / "d.tsv").stderr
    assert "part of the input" in cli("compare", a, b, "--disagreements", a, "--overwrite").stderr
    assert "among the predictions" in cli("compare", a.parent, b, "--disagreements", a.parent / "new.tsv").stderr
    assert "p = 1 (exact McNemar test over words)" in cli("compare", a, b).stdout


def test_inflections_are_undecided_without_a_language(cli, save):
    a, b = save("a.tsv", [prediction("gato", "cat", "cats")]), save("b.tsv", [prediction("gato", "cat", "cat")])
    assert "needs --lang" in cli("compare", a, b).stdout
    assert lexanchor.compare(a, b, language="en").errors["a"]["other_inflection"] == 1


def test_words_that_differ_in_case_alone_all_count():
    words = lexanchor.Vectors(["Rosa", "rosa"], np.eye(2), text=lexanchor.TextSettings(case="keep"))
    gold = lexanchor.Dictionary([("Rosa", "Rosa"), ("rosa", "pink")])
    model = lexanchor.Alignment(words, lexanchor.Vectors(["Rosa", "rose", "pink"], np.eye(3, 2)))
    result = lexanchor.evaluate(model, gold)
    comparison = lexanchor.compare(result, result)
    assert (comparison.words, comparison.a) == (result.words, result.p_at_1_strict) == (2, 50)
