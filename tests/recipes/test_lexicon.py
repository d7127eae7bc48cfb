from dataclasses import replace

import numpy as np
import pytest

import lexanchor
from lexanchor import Alignment, Dictionary, InputError, InputWarning, Vectors
from lexanchor.core.entries import Candidate, Entry
from lexanchor.formats.tables import read_rows, write_table
from lexanchor.recipes import lexicon

SPANISH = [",", "sol", "luna", "río", "007", "mar"]
ENGLISH = [",", "sun", "moon", "river", "007", "sea"]


@pytest.fixture
def alignment():
    matrix = np.eye(6) + np.random.default_rng(0).normal(0, 0.02, (6, 6))
    return Alignment(Vectors(SPANISH, matrix, np.arange(60, 0, -10)), Vectors(ENGLISH, matrix, np.arange(6, 0, -1)))


def best(entries):
    return [(entry.word, entry.candidates[0].word) for entry in entries]


def test_headwords_are_frequent_searchable_words(alignment, monkeypatch):
    monkeypatch.setattr(lexicon, "_BATCH", 2)
    assert best(lexanchor.build_lexicon(alignment)) == list(zip(SPANISH[1:], ENGLISH[1:], strict=True))
    assert best(lexanchor.build_lexicon(alignment, headwords=1, reverse=True)) == [("sun", "sol")]
    assert best(lexanchor.build_lexicon(replace(alignment, search_vocab=3))) == [("sol", "sun"), ("luna", "moon")]


def test_min_confidence_needs_a_reranker(alignment):
    with pytest.raises(InputError, match="--min-confidence needs the reranker"):
        lexanchor.build_lexicon(alignment, min_confidence=0.5)


def test_min_confidence_spares_accepted_pairs(alignment, monkeypatch):
    sure, unsure, accepted = Candidate("a", 1, 0.5), Candidate("b", 1, 0.4), Candidate("c", 1, 0.1, accepted=True)
    entries = [Entry("sol", (accepted, sure, unsure)), Entry("luna", (unsure,))]
    monkeypatch.setattr(lexicon, "resolve_retrieval", lambda *_: "rerank")
    monkeypatch.setattr(lexicon, "translate", lambda *_, **__: entries)
    assert lexanchor.build_lexicon(alignment, min_confidence=0.5) == [Entry("sol", (accepted, sure))]
    del entries[0]
    with pytest.warns(InputWarning, match="No candidate"):
        assert lexanchor.build_lexicon(alignment, min_confidence=0.5) == []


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

    lexanchor.save(replace(alignment, seed=verdicts, keep_seed=True), tmp_path / "two")
    assert cli("lexicon", tmp_path / "two", "-o", second, "--headwords", 2, "-k", 2, *direction).status == 0
    assert lexanchor.read_dictionary(second) == verdicts
    assert [cells[2] for _, cells in read_rows(second) if set(cells[:2]) == {"sol", "sun"}] == [""]


def test_output_is_checked_before_the_model_is_opened(tmp_path, cli):
    outcome = cli("lexicon", tmp_path / "missing", "-o", tmp_path / "a.xls")
    assert outcome.status == 1
    assert ".xlsx" in outcome.stderr
