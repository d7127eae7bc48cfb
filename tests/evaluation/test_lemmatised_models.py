"""Lemmas from the corpus to the score, through saved folders."""

import json
from dataclasses import replace

import numpy as np
import pytest

import lexanchor
from lexanchor import TextSettings, Vectors

pytestmark = pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")

ITALIAN = ["gatto", "cane", "casa", "libro"]
ENGLISH = ["cat", "dog", "house", "book"]
TABLE = {"gatti": "gatto", "cani": "cane", "case": "casa", "libri": "libro"}


@pytest.fixture(params=["library", "file", "callable"])
def lemmatizer(request, tmp_path):
    (tmp_path / "it.tsv").write_text("".join(f"{form}\t{lemma}\n" for form, lemma in TABLE.items()))
    return {"library": "default", "file": str(tmp_path / "it.tsv"), "callable": TABLE.get}[request.param]


def test_a_saved_model_lemmatises_queries_and_gold_as_its_corpus_and_seed(tmp_path, lemmatizer):
    (tmp_path / "it.txt").write_text("Gatti gatto gatti gatti cani cane cani casa casa libri\n")
    corpus = lexanchor.read_corpus(tmp_path / "it.txt", TextSettings("it", lemmatizer=lemmatizer), min_count=1)
    assert corpus.counts == dict(zip(ITALIAN, [4, 3, 2, 1], strict=True))

    source, target = Vectors(corpus.words, np.eye(4), text=corpus.text), Vectors(ENGLISH, np.eye(4)[::-1])
    seed = lexanchor.Dictionary([("gatti", "cat"), ("cani", "dog"), ("casa", "house"), ("libri", "book")])
    lexanchor.save(lexanchor.map_vectors(source, target, "procrustes", dictionary=seed), tmp_path / "model")
    (tmp_path / "it.tsv").unlink()
    model = lexanchor.load(tmp_path / "model")
    assert lexanchor.translate(model, ["Gatti"])[0].candidates[0].word == "cat"
    with pytest.warns(lexanchor.InputWarning, match="overlap in 2 of 2"):
        result = lexanchor.evaluate(model, lexanchor.Dictionary([("cani", "dog"), ("cane", "dog"), ("libri", "book")]))
    assert (result.words, result.p_at_1_strict) == (2, 100)


def test_vectors_declared_as_lemmas(cli, tmp_path):
    for name, words in [("it.vec", ITALIAN), ("en.vec", ENGLISH)]:
        lexanchor.write_vectors(Vectors(words, np.eye(4)), tmp_path / name)
    (tmp_path / "pairs.txt").write_text("gatti cats\ncani dogs\ncasa houses\nlibri books\n")
    mapped = cli(
        *("map", tmp_path / "it.vec", tmp_path / "en.vec", "-o", tmp_path / "model", "--method", "procrustes"),
        *("--dictionary", tmp_path / "pairs.txt", "--lemmatized", "both", "--src-lang", "it", "--tgt-lang", "en"),
    )
    assert mapped.status == 0, mapped.stderr
    scores = json.loads(cli("evaluate", tmp_path / "model", tmp_path / "pairs.txt", "--json").stdout)
    assert scores["p_at_1_strict"] == 100


def test_merged_candidates_keep_their_best_rank_and_are_refilled():
    words = ["freezing", "melt", "freezes", "frozen", "froze", "freeze", "melts", "melted", "melting", "ice", "cold"]
    source = Vectors(["frieren"], [np.arange(len(words), 0, -1)])
    model = lexanchor.Alignment(source, Vectors(words, np.eye(len(words)), text=TextSettings("en")))

    def lemmatize(word):
        return {"fr": "freeze", "me": "melt"}.get(word[:2])

    (entry,) = lexanchor.translate(
        model, ["frieren"], 3, retrieval="cosine", lemmatize_output=True, lemmatizer=lemmatize
    )
    assert [candidate.word for candidate in entry.candidates] == ["freeze", "melt", "ice"]
    no_language = replace(model, target=replace(model.target, text=TextSettings()))
    with pytest.raises(lexanchor.InputError, match="--tgt-lang"):
        lexanchor.translate(no_language, ["frieren"], lemmatize_output=True)
