import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import planted_pair, true_dictionary

import lexanchor
from lexanchor import Dictionary, InputError
from lexanchor.core.transform import Multiply, Transform
from lexanchor.evaluation.predictions import Prediction
from lexanchor.recipes.rerank import fit_reranker
from lexanchor.reports.plots import learning_curves, reliability_plot
from lexanchor.reports.projection import project_pairs

PAIRS = [("sol", "sun"), ("luna", "moon"), ("río", "river"), ("mar", "sea")]


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


def embedded(path):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', path.read_text("utf-8"), re.DOTALL)[1])


def test_command_scores_a_gold_file_in_its_encoding(cli, model_of, tmp_path):
    lexanchor.save(model_of(PAIRS), tmp_path / "model")
    (tmp_path / "gold.txt").write_text("sun sol\nriver río\nmoon luna\nsea sol\n", "latin-1")
    page = tmp_path / "page.html"
    arguments = ("report", tmp_path / "model", "-o", page, "--gold", tmp_path / "gold.txt", "--reverse")
    failed = cli(*arguments)
    assert (failed.status, "--encoding" in failed.stderr, page.exists()) == (1, True, False)

    assert cli(*arguments, "--encoding", "latin-1", "--headwords", 2, "-k", 4).status == 0
    assert "<code>p_at_1</code></th><td>75.00%" in page.read_text("utf-8")
    assert [(word, len(found)) for word, _, found, *_ in embedded(page)["entries"]] == [("sun", 4), ("moon", 4)]
    assert "--overwrite" in cli(*arguments).stderr
    assert cli(*arguments[:4], "--overwrite").status == 0
    assert "p_at_1" not in page.read_text("utf-8")


def test_a_reranker_adds_confidences_and_their_reliability(tmp_path):
    model = fit_reranker(lexanchor.map_vectors(*planted_pair(), "procrustes"))
    gold = true_dictionary(model.source, model.target, range(100, 400))
    lexanchor.report(model, tmp_path / "page.html", gold=gold, headwords=50, k=1, entries="forms")
    error = lexanchor.evaluate(model, gold).calibration_error
    assert f"Expected calibration error {error:.3f}" in (tmp_path / "page.html").read_text("utf-8")
    shown = [float(found[0][2]) for _, _, found, *_ in embedded(tmp_path / "page.html")["entries"]]
    expected = [entry.candidates[0].confidence for entry in lexanchor.build_lexicon(model, headwords=50)]
    assert shown == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("lexicon.tsv", {}, "End the name with .html"),
        ("page.html", {"k": 0}, "k must be at least 1"),
        ("page.html", {"headwords": 0}, "headwords must be at least 1"),
        ("page.html", {"gold": Dictionary(PAIRS).reversed()}, "--reverse"),
    ],
)
def test_bad_input_writes_nothing(model_of, tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        lexanchor.report(model_of(PAIRS), tmp_path / name, **options)
    assert not any(tmp_path.iterdir())


@given(st.lists(st.lists(st.sampled_from(["</script>", "<!--", '"', "\\", "\u2028", "é", "{{"])).map("".join)))
def test_any_word_survives_embedding(model_of, tmp_path_factory, endings):
    words = [f"w{number}{ending}" for number, ending in enumerate(["", *endings])]
    page = tmp_path_factory.mktemp("page") / "page.html"
    lexanchor.report(model_of([(word, f"t{word}") for word in words]), page, k=1, entries="forms")
    assert [entry[0] for entry in embedded(page)["entries"]] == words


def test_restarts_are_marked():
    history = [
        {"run": run, "step": step, "steps": 2, "size": 100 * run + step, "similarity": 0.1 * step, "p_at_1": None}
        for run in (1, 2, 3)
        for step in (1, 2)
    ]
    size, similarity = learning_curves(history)
    assert {"Pairs in the induced dictionary", "run 1", "run 2", "run 3"} <= set(texts(size))
    assert similarity.count("stroke-dasharray") == 2
    monitored = learning_curves([*history[:1], {**history[1], "p_at_1": 40.0}])
    assert len(monitored) == 3 and "stroke-dasharray" not in monitored[0]


@pytest.mark.parametrize(
    ("history", "labels"),
    [
        ([], []),
        ([{"step": 1, "size": 5, "error": 0.2}], ["Pairs in the induced dictionary", "Matching error"]),
        ([{"rate": 25, "validation_p_at_1": 50.0}, {"rate": 1, "validation_p_at_1": 40.0}], ["Step size"]),
    ],
)
def test_curves_of_mapping_methods(history, labels):
    assert all(label in texts(svg) for label, svg in zip(labels, learning_curves(history), strict=True))


def test_reliability_plot_stands_alone():
    predictions = [Prediction("w", (), (), (), rank, True, True, 0.95) for rank in (1, 1, 1, None)]
    svg = reliability_plot(predictions)
    assert "Expected calibration error 0.200" in texts(svg)
    assert reliability_plot(iter(predictions)) == svg
    with pytest.raises(InputError, match="no confidences"):
        reliability_plot([replace(each, confidence=None) for each in predictions])


@pytest.mark.parametrize("reverse", [False, True])
def test_the_picture_is_of_the_transformed_vectors(model_of, reverse):
    model = model_of([(f"s{number}", f"t{number}") for number in range(60)])
    flipped = replace(model.target, matrix=-model.source.matrix)
    model = replace(model, target=flipped, target_transform=Transform((Multiply(-np.eye(32)),)))
    pairs = project_pairs(model, lexanchor.build_lexicon(model, reverse=reverse), reverse)
    assert len(pairs) > 20
    for word, translation in pairs:
        assert word.word[1:] == translation.word[1:]
        assert (word.x, word.y) == pytest.approx((translation.x, translation.y), abs=0.01)


def test_a_corpus_gives_examples_to_a_model_that_has_none(cli, model_of, tmp_path):
    lexanchor.save(model_of(PAIRS), tmp_path / "model")
    (tmp_path / "es.txt").write_text("Hoy el río baja muy lleno.\n", "latin-1")
    options = ("--src-corpus", tmp_path / "es.txt", "--encoding", "latin-1", "--reverse")
    assert cli("report", tmp_path / "model", "-o", tmp_path / "page.html", *options).status == 0
    assert "Hoy el río baja muy lleno." in embedded(tmp_path / "page.html")["texts"]
