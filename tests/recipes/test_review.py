"""A reviewer's work on a lexicon: nothing of it is lost, and nothing is added to it."""

import warnings
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from openpyxl.comments import Comment

import lexanchor
from lexanchor import Alignment, Diagnosis, InputError, InputWarning, Vectors
from lexanchor.formats.dictionaries.files import read_guidance
from lexanchor.formats.tables.files import read_rows, write_table

PAIRS = [("sol", "sun"), ("luna", "moon"), ("río", "river"), ("pest", "pest"), ("mar", "sea")]
TARGET, REVIEW = 1, 7
pytestmark = pytest.mark.filterwarnings("error::lexanchor.InputWarning")


@pytest.fixture(scope="module")
def model():
    matrix = np.eye(5) + np.random.default_rng(0).normal(0, 0.02, (5, 5))
    return Alignment(*(Vectors(words, matrix) for words in zip(*PAIRS, strict=True)))


@pytest.fixture(params=[".tsv", ".csv", ".xlsx"])
def edited(request, model, tmp_path):
    """Write the model's lexicon with changed cells, given by (row, column). Row 0 is the header."""

    def edit(changes):
        path = tmp_path / f"reviewed{request.param}"
        lexanchor.write_lexicon(lexanchor.build_lexicon(model), path, overwrite=True)
        rows = [(cells + [""] * 10)[:10] for _, cells in read_rows(path)]
        for (row, column), text in changes.items():
            rows[row][column] = text
        width = max(REVIEW, *(column for _, column in [(0, 0), *changes])) + 1
        write_table(path, [name or " " for name in rows[0][:width]], [row[:width] for row in rows[1:]], overwrite=True)
        return path

    return edit


def next_lexicon(model, review, keep=True):
    """Return the rows of the lexicon that follows a review, by pair."""
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # five words are too few to diagnose
        model = replace(lexanchor.fit_reranker(model, dictionary=review, keep_dictionary=keep), diagnosis=None)
    lexanchor.save(model, review.with_name("next"))
    model, path = lexanchor.load(review.with_name("next")), review.with_name("next.tsv")
    lexanchor.write_lexicon(lexanchor.build_lexicon(model, retrieval="csls"), path, alignment=model)
    header, *rows = (cells for _, cells in read_rows(path))
    return {tuple(row[:2]): dict(zip(header, row, strict=True)) for row in rows}


def marks(rows):
    return {pair: row["review"] for pair, row in rows.items() if row["review"]}


def test_a_renamed_review_column_accepts_only_what_it_marks(edited):
    verdicts = read_guidance(edited({(0, REVIEW): "revisión", (1, REVIEW): "yes", (2, REVIEW): "no"}), keep=True)[1]
    assert (verdicts.accepted, verdicts.rejected) == ([PAIRS[0]], [PAIRS[1]])


@pytest.mark.parametrize("earlier", [{}, {(1, REVIEW): "accept"}])
@pytest.mark.parametrize("column", [REVIEW - 1, REVIEW + 1])
@pytest.mark.parametrize("mark", ["reject", "no"])
def test_a_mark_in_a_neighbouring_column_is_refused(edited, earlier, column, mark):
    with pytest.raises(InputError, match=f"line 3: '{mark}' may be a review mark"):
        read_guidance(edited({**earlier, (2, column): mark}), keep=True)


def test_unmarked_guesses_are_a_seed_and_never_accepted(edited):
    with pytest.warns(InputWarning, match="5 pairs have no review mark"):
        seed, verdicts = read_guidance(edited({}), keep=True)
    assert (seed.pairs, verdicts.accepted) == (PAIRS, [])


def test_a_plain_word_list_is_accepted_only_if_it_is_to_be_kept(tmp_path):
    (tmp_path / "a.txt").write_text("sol sun\nluna moon\n")
    assert [read_guidance(tmp_path / "a.txt", keep)[1].accepted for keep in (True, False)] == [PAIRS[:2], []]


def test_a_review_without_rejections_is_carried_on_though_it_is_not_kept(model, edited):
    assert marks(next_lexicon(model, edited({(2, REVIEW): "accept"}), keep=False)) == {PAIRS[1]: "accept"}


def test_a_correction_without_a_mark_is_refused_among_marks(edited):
    with pytest.raises(InputError, match="line 4: a word of 'río' – 'stream' was changed"):
        read_guidance(edited({(1, REVIEW): "accept", (3, TARGET): "stream"}))


def test_a_correction_in_a_file_without_marks_is_carried_on_unmarked(model, edited):
    rows = next_lexicon(model, edited({(3, TARGET): "stream"}))
    assert ("río", "stream") in rows and not marks(rows)


def test_her_columns_and_capitals_reach_the_next_lexicon(model, edited):
    changes = {(0, 8): "note", (0, 9): "pos", (1, 8): "ask Ana", (4, 9): "n"}
    rows = next_lexicon(model, edited({**changes, (4, 0): "Pest", (4, TARGET): "Pest", (4, REVIEW): "accept"}))
    assert marks(rows) == {("Pest", "Pest"): "accept"}
    assert (rows["sol", "sun"]["note"], rows["Pest", "Pest"]["pos"], rows["mar", "sea"]["note"]) == ("ask Ana", "n", "")


def test_comments_on_cells_reach_the_next_lexicon(model, tmp_path):
    lexanchor.write_lexicon(lexanchor.build_lexicon(model), path := tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(path)
    book.active["H2"] = "accept"
    book.active["B3"].comment = Comment("also\n'month'", "")
    book.save(path)
    rows = next_lexicon(model, path)
    assert {pair: row["cell comment"] for pair, row in rows.items() if row["cell comment"]} == {
        PAIRS[1]: "also 'month'"
    }


def test_a_verdict_on_a_word_that_a_spreadsheet_destroyed_is_refused(edited):
    with pytest.raises(InputError, match=r"line 3: a spreadsheet .* '#NAME\?'"):
        read_guidance(edited({(2, TARGET): "#NAME?", (2, REVIEW): "accept"}))


def test_a_later_review_overrules_an_earlier_one_and_leaves_the_rest(model, edited):
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        model = lexanchor.fit_reranker(model, dictionary=edited({(1, REVIEW): "reject", (2, REVIEW): "reject"}))
    assert marks(next_lexicon(model, edited({(1, REVIEW): "accept"}))) == {PAIRS[0]: "accept", PAIRS[1]: "reject"}


def test_the_lexicon_and_page_of_a_failed_model_say_so(model, cli, tmp_path):
    lexanchor.save(replace(model, diagnosis=Diagnosis("failed")), tmp_path / "model")
    for command, name, times in (("lexicon", "a.tsv", len(PAIRS)), ("report", "a.html", 2)):
        assert cli(command, tmp_path / "model", "-o", tmp_path / name).stderr.count("failed to align") == 1
        assert (tmp_path / name).read_text("utf-8").count("failed to align") == times


@pytest.mark.parametrize("digits", [20, 400])
@pytest.mark.parametrize(("command", "name"), [("lexicon", "a.tsv"), ("report", "a.html")])
def test_absurd_numbers_of_headwords_and_candidates_give_all(model, cli, tmp_path, digits, command, name):
    lexanchor.save(model, tmp_path / "model")
    numbers = ("--headwords", "9" * digits, "-k", "9" * digits)
    assert cli(command, tmp_path / "model", "-o", tmp_path / name, *numbers).status == 0
    assert all(word in (tmp_path / name).read_text("utf-8") for word, _ in PAIRS)


def test_a_suffix_of_another_format_is_refused(model, cli, tmp_path):
    lexanchor.save(model, tmp_path / "model")
    outcome = cli("lexicon", tmp_path / "model", "-o", tmp_path / "g.tmx")
    assert (outcome.status, (tmp_path / "g.tmx").exists()) == (1, False)
    assert "Cannot write a lexicon as g.tmx" in outcome.stderr
