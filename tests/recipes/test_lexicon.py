from dataclasses import replace

import numpy as np
import pytest

import lexanchor
from lexanchor import Alignment, Dictionary, InputError, InputWarning, Vectors
from lexanchor.core.verdicts import Verdicts
from lexanchor.formats.tables.files import read_rows, write_table

SPANISH = [",", "sol", "luna", "río", "007", "mar"]
ENGLISH = [",", "sun", "moon", "river", "007", "sea"]


@pytest.fixture
def alignment():
    matrix = np.eye(6) + np.random.default_rng(0).normal(0, 0.02, (6, 6))
    return Alignment(Vectors(SPANISH, matrix, np.arange(60, 0, -10)), Vectors(ENGLISH, matrix, np.arange(6, 0, -1)))


def best(entries):
    return [(entry.word, entry.candidates[0].word) for entry in entries]


def test_headwords_are_frequent_searchable_words(alignment, monkeypatch):
    monkeypatch.setattr("lexanchor.lexicon.translate._BATCH", 2)
    assert best(lexanchor.build_lexicon(alignment)) == list(zip(SPANISH[1:], ENGLISH[1:], strict=True))
    assert best(lexanchor.build_lexicon(alignment, headwords=1, reverse=True)) == [("sun", "sol")]
    assert best(lexanchor.build_lexicon(replace(alignment, search_vocab=3))) == [("sol", "sun"), ("luna", "moon")]


def test_min_confidence_needs_a_reranker_and_the_remedy_works(alignment):
    with pytest.raises(InputError, match="give --retrieval rerank, which fits one"):
        lexanchor.build_lexicon(alignment, min_confidence=0)
    assert len(lexanchor.build_lexicon(alignment, min_confidence=0, retrieval="rerank")) == 5
    with pytest.raises(InputError, match=r"by cosine.*give --retrieval rerank\.$"):
        lexanchor.build_lexicon(lexanchor.fit_reranker(alignment), min_confidence=0, retrieval="cosine")


def test_min_confidence_drops_the_rest_and_spares_kept_pairs(alignment):
    model = lexanchor.fit_reranker(alignment)
    entries = lexanchor.build_lexicon(model, k=3)
    confidences = {(entry.word, each.word): each.confidence for entry in entries for each in entry.candidates}
    least = sorted(confidences.values())[-3]
    confident = lexanchor.build_lexicon(model, k=3, min_confidence=least)
    assert [(entry.word, each.word) for entry in confident for each in entry.candidates] == [
        pair for pair, confidence in confidences.items() if confidence >= least
    ]
    kept = replace(model, verdicts=Verdicts([("mar", "moon")], kept=True))
    assert best(lexanchor.build_lexicon(kept, min_confidence=1)) == [("mar", "moon")]
    with pytest.warns(InputWarning, match="No candidate"):
        assert lexanchor.build_lexicon(model, min_confidence=1) == []


@pytest.mark.parametrize("reverse", [False, True])
def test_a_verdict_has_one_row_however_it_was_spelled(tmp_path, alignment, reverse):
    seed = Dictionary([("Sol", "SUN"), ("luna", "moon")], [("Luna", "Moon")])
    model = replace(alignment, verdicts=Verdicts(seed.pairs, seed.rejected, kept=True))
    entries = lexanchor.build_lexicon(model, reverse=reverse)
    assert not {("luna", "moon"), ("moon", "luna")} & set(best(entries))
    lexanchor.write_lexicon(entries, tmp_path / "a.tsv", alignment=model)
    assert lexanchor.read_dictionary(tmp_path / "a.tsv", case="keep") == Dictionary(
        [("Sol", "SUN")], [("Luna", "Moon")]
    )
    assert len(list(read_rows(tmp_path / "a.tsv"))) == 1 + len(entries) + 1


def test_a_rejected_inflection_leaves_the_accepted_lemma_and_is_carried_on(tmp_path, alignment):
    text = lexanchor.TextSettings(lemmatizer={"suns": "sun", "seas": "sea"}.get)
    seed = Dictionary([("sol", "sun")], [("sol", "suns"), ("mar", "seas")])
    model = replace(
        alignment, target=replace(alignment.target, text=text), verdicts=Verdicts(seed.pairs, seed.rejected, kept=True)
    )
    entries = lexanchor.build_lexicon(model)
    assert ("sol", "sun") in best(entries) and ("mar", "sea") not in best(entries)
    lexanchor.write_lexicon(entries, tmp_path / "a.tsv", alignment=model)
    assert lexanchor.read_dictionary(tmp_path / "a.tsv") == Dictionary(seed.pairs, [("sol", "suns"), ("mar", "sea")])


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx"])
@pytest.mark.parametrize("direction", [[], ["--reverse"]])
def test_two_rounds_of_review(tmp_path, alignment, cli, suffix, direction):
    first, second = tmp_path / f"first{suffix}", tmp_path / f"second{suffix}"
    lexanchor.save(alignment, tmp_path / "one")
    assert cli("lexicon", tmp_path / "one", "-o", first, *direction).status == 0
    header, *rows = (cells for _, cells in read_rows(first))
    marks = ["reject", "", "", "accept", ""]
    write_table(first, header, [[*row[:7], mark] for row, mark in zip(rows, marks, strict=True)], overwrite=True)
    verdicts = lexanchor.read_dictionary(first)
    assert verdicts == Dictionary([("007", "007")], [("sol", "sun")])

    lexanchor.save(
        replace(alignment, verdicts=Verdicts(verdicts.pairs, verdicts.rejected, kept=True)), tmp_path / "two"
    )
    assert cli("lexicon", tmp_path / "two", "-o", second, "--headwords", 2, "-k", 2, *direction).status == 0
    assert lexanchor.read_dictionary(second) == verdicts
    assert [cells[2] for _, cells in read_rows(second) if set(cells[:2]) == {"sol", "sun"}] == [""]


def test_output_is_checked_before_the_model_is_opened(tmp_path, cli):
    outcome = cli("lexicon", tmp_path / "missing", "-o", tmp_path / "a.xls")
    assert outcome.status == 1
    assert ".xlsx" in outcome.stderr
