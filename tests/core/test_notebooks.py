import json
import pickle
import sys

import numpy as np
import pandas as pd
import pytest
from planted import planted_pair, true_dictionary

import lexanchor
from lexanchor import InputError, Vectors

VECTORS = Vectors(["año", "null", "Rosa", "zero"], [[1, 0], [3, 4], [0, 2], [0, 0]])
SOURCE, TARGET = planted_pair(shared=0)
SEED, TEST = (true_dictionary(SOURCE, TARGET, rows).pairs for rows in (range(100), range(100, 400)))


@pytest.fixture(scope="module")
def model():
    return lexanchor.map_vectors(SOURCE, TARGET, dictionary=SEED)


def test_words_index_vectors():
    assert "an\u0303o" in VECTORS and "rosa" not in VECTORS and 0 not in VECTORS
    assert list(VECTORS) == VECTORS.words and np.asarray(VECTORS).shape == (4, 2)
    VECTORS["null"][:] = 0
    assert VECTORS["null"].tolist() == [3, 4] and VECTORS[["Rosa", "año"]].tolist() == [[0, 2], [1, 0]]
    with pytest.raises(KeyError, match="'Año' is not in the vocabulary, but 'año' is"):
        VECTORS["Año"]


def test_neighbours_of_a_word_and_of_a_vector():
    assert VECTORS.neighbours("null", 2) == [("Rosa", pytest.approx(0.8)), ("año", pytest.approx(0.6))]
    assert [word for word, _ in VECTORS.neighbours([5, 0])] == ["año", "null", "Rosa", "zero"]


def test_aligned_vectors_share_a_space(model):
    x, z = model.aligned()
    assert z.neighbours(x["s200"], 1) == [("t200", pytest.approx(1, abs=0.01))]
    assert lexanchor.evaluate((x, z), TEST).predictions == lexanchor.evaluate(model, TEST).predictions


@pytest.mark.parametrize(
    "convert",
    [
        Vectors.to_gensim,
        Vectors.to_frame,
        lambda vectors: vectors.to_frame().reset_index(),
        lambda vectors: (np.array(vectors.words), vectors.matrix.astype(np.float64)),
        lambda vectors: dict(zip(vectors, vectors.matrix, strict=True)),
    ],
)
def test_other_libraries_vectors_go_in_and_out(convert, model):
    back = lexanchor.as_vectors(convert(VECTORS))
    assert back.words == VECTORS.words and np.array_equal(back.matrix, VECTORS.matrix)
    mapped = lexanchor.map_vectors(convert(SOURCE), convert(TARGET), dictionary=SEED)
    assert np.allclose(lexanchor.apply(mapped, convert(SOURCE)).matrix, model.aligned()[0].matrix, atol=1e-5)


@pytest.mark.parametrize(
    "convert",
    [
        np.array,
        iter,
        dict,
        pd.DataFrame,
        lambda pairs: pd.DataFrame([each[::-1] for each in pairs], columns=["target", "source"]),
    ],
)
def test_pairs_come_in_any_container(convert):
    assert lexanchor.map_vectors(SOURCE, TARGET, "procrustes", dictionary=convert(SEED)).seed.pairs == SEED


def test_results_are_flat_records(model):
    entries = lexanchor.translate(model, pd.Series(["s200", "unknown"]), 2)
    frame = pd.DataFrame(lexanchor.as_records(entries))
    assert frame.word.tolist() == ["s200", "s200", "unknown"] and frame.translation[0] == "t200"
    assert lexanchor.evaluate(frame, TEST) == lexanchor.evaluate(entries, TEST)
    good, bad = lexanchor.evaluate(model, TEST), lexanchor.evaluate(model, TEST, retrieval="cosine")
    comparison = lexanchor.compare(good, entries, gold=TEST)
    for result in ([good, bad], good.predictions, comparison, comparison.disagreements, model.dictionary):
        records = json.loads(json.dumps(lexanchor.as_records(result)))
        assert records and not any(isinstance(cell, list | dict) for record in records for cell in record.values())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: VECTORS[0], "a word or a list of words, not int"),
        (lambda: VECTORS.neighbours([1, 2, 3]), "one vector of 2 finite numbers"),
        (lambda: Vectors(["a"], [["x"]]), "must be numbers"),
        (lambda: lexanchor.map_vectors(SOURCE.matrix, TARGET.matrix), r"\(words, matrix\); not as ndarray"),
        (lambda: lexanchor.as_vectors(pd.DataFrame(np.eye(2))), "must be strings, not int"),
        (lambda: lexanchor.as_vectors({"a": [np.nan]}), "'a' is not finite"),
        (lambda: lexanchor.map_vectors(SOURCE, TARGET, dictionary=pd.DataFrame([["a", "b", "reject"]])), "two col"),
        (lambda: lexanchor.map_vectors(SOURCE, TARGET, dictionary=5), "not int"),
        (lambda: lexanchor.translate(SOURCE, ["s1"]), "aligned vectors; not Vectors"),
        (lambda: lexanchor.translate((SOURCE, TARGET), [float("nan")]), "keep_default_na"),
        (lambda: lexanchor.save(SOURCE.matrix, "unwritten"), "takes a lexanchor.Alignment or a lexanchor.Vectors"),
        (lambda: lexanchor.read_dictionary(pd.DataFrame()), "takes a path as path, not this DataFrame"),
        (lambda: lexanchor.train([["some", "words"]], "en.txt"), "a list, each a path"),
        (lambda: lexanchor.write_lexicon(["perro"], "unwritten.tsv"), "each a lexanchor.Entry"),
        (lambda: lexanchor.as_records(SOURCE), "not str"),
    ],
)
def test_a_wrong_type_is_told_what_is_taken(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_public_functions_can_be_sent_to_other_processes():
    assert pickle.loads(pickle.dumps(lexanchor.evaluate)) is lexanchor.evaluate


def test_neither_library_is_required(monkeypatch):
    for name in ("gensim", "pandas"):
        monkeypatch.setitem(sys.modules, name, None)
    assert lexanchor.as_vectors({"a": [1.0]}).words == ["a"]
    with pytest.raises(InputError, match="pip install pandas"):
        VECTORS.to_frame()
