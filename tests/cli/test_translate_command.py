import io
import re
import sys
from dataclasses import replace

import numpy as np
import pytest

import lexanchor
from lexanchor import Alignment, Vectors
from lexanchor.core.diagnosis import Diagnosis
from lexanchor.core.verdicts import Verdicts

MATRIX = np.random.default_rng(0).standard_normal((40, 16))
SOURCE = Vectors(["montaña", "nueva york", "nueva", "york", *(f"s{row}" for row in range(36))], MATRIX)
TARGET = Vectors(["mountain", "nyc", "new", "york", *(f"t{row}" for row in range(36))], MATRIX)


@pytest.fixture(scope="module")
def alignment():
    return lexanchor.fit_reranker(Alignment(SOURCE, TARGET), threads=1)


@pytest.fixture
def translate(cli, alignment, tmp_path, monkeypatch):
    def run(*arguments, stdin=b"", diagnosis=None):
        lexanchor.save(replace(alignment, diagnosis=diagnosis), tmp_path / "model", overwrite=True)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return cli("translate", tmp_path / "model", *arguments)

    return run


def rows(outcome):
    """Return the printed rows, with a score as True."""
    lines = [line.split("\t") for line in outcome.stdout.splitlines()]
    return [
        (word, translation, score and np.isfinite(float(score)), *note) for word, translation, score, *note in lines
    ]


def test_an_unknown_word_keeps_its_row_and_a_guess_is_no_translation(translate):
    outcome = translate("montañas", "montaña", "qqq")
    assert rows(outcome) == [("montañas", "", ""), ("montaña", "mountain", True), ("qqq", "", "")]
    assert "montañas; 'mountain' is a guess by spelling" in outcome.stderr
    assert (outcome.status, translate("montañas").status) == (0, 1)


def test_guesses_are_marked_when_asked_for(translate):
    assert rows(translate("montañas", "montaña", "qqq", "--guesses")) == [
        ("montañas", "mountain", True, "guess by spelling through 'montaña'"),
        ("montaña", "mountain", True, ""),
        ("qqq", "", "", "unknown"),
    ]
    assert translate("montañas", "--guesses").status == 0


def test_a_terminal_shows_marked_guesses(translate, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    _, guess, unknown = translate("montañas", "qqq").stdout.splitlines()
    assert "mountain" in guess and "guess by spelling" in guess
    assert unknown.split() == ["qqq", "unknown"]


@pytest.mark.parametrize(
    "text",
    [
        "nueva york\nnueva s1\nmontaña\n",
        "\ufeffnueva york\r\n\r\nnueva s1\r\nmontaña",
        " nueva  york\u00a0\rnueva\ts1\t\rmontaña \r",
    ],
)
def test_a_line_is_one_query(translate, text):
    outcome = translate(stdin=text.encode())
    assert rows(outcome) == [("nueva york", "nyc", True), ("nueva s1", "", ""), ("montaña", "mountain", True)]
    assert "its own line" in outcome.stderr


def test_every_row_of_a_failed_model_says_so(translate):
    outcome = translate("montaña", "qqq", diagnosis=Diagnosis("failed", advice="Give a seed."))
    assert rows(outcome) == [("montaña", "mountain", True, "failed model"), ("qqq", "", "", "unknown; failed model")]
    assert outcome.stderr.count("failed to align") == 1 and "Give a seed." in outcome.stderr
    weak = translate("montaña", diagnosis=Diagnosis("weak"))
    assert (rows(weak), weak.stderr) == ([("montaña", "mountain", True)], "")


def test_an_absurd_number_of_candidates_gives_all_or_an_error(translate):
    assert len(rows(translate("montaña", "-k", sys.maxsize))) == 40
    assert "k must be from 1 to" in translate("montaña", "-k", 10**400).stderr


def test_the_library_warns_of_a_failed_model_too(alignment):
    with pytest.warns(lexanchor.InputWarning, match="failed to align"):
        lexanchor.translate(replace(alignment, diagnosis=Diagnosis("failed")), ["montaña"])


def test_explain_names_the_reasons_and_a_kept_pair(translate, cli, alignment, tmp_path):
    ((word, translation, _, why),) = rows(translate("montaña", "--explain"))
    assert (word, translation) == ("montaña", "mountain")
    assert re.fullmatch(r"([a-z ]+ [-+]\d+\.\d(, |$))+", why)
    lexanchor.save(replace(alignment, verdicts=Verdicts([("montaña", "high hill")], kept=True)), tmp_path / "kept")
    assert rows(cli("translate", tmp_path / "kept", "montaña", "--explain")) == [("montaña", "high hill", True, "kept")]
