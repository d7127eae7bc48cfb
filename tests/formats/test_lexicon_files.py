import csv
import unicodedata

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lexanchor import Dictionary, InputError, InputWarning, read_dictionary, write_lexicon
from lexanchor.core.entries import Candidate, Entry
from lexanchor.formats.tables.files import read_rows, write_table

pytestmark = pytest.mark.filterwarnings("error::lexanchor.InputWarning")
NAMES = ["a.tsv", "a.csv", "a.xlsx", "a.csv.gz"]
CONVERTED = ["=1+1", "-", "+34", "@x", "007", "1.50", "1e5", "3/4", "50%", "true", "mar-1", "123456789012345678", "'-"]
UNCHANGED = ['"', '""', '"a"', "null", "1990", "'tis", "'", "#", "# a", ",", "a;b", "\\", "\x01", "_x0041_", "\xa0"]


def entries_of(pairs, reverse=False):
    return [Entry(source, (Candidate(target, 0.5),), reverse=reverse) for source, target in pairs]


@pytest.fixture
def review(tmp_path):
    def run(*rows):
        (tmp_path / "a.csv").write_text("\n".join(["source,target,rank,review", *rows]), encoding="utf-8")
        return read_dictionary(tmp_path / "a.csv")

    return run


def test_columns(tmp_path):
    entry = Entry("perro", (Candidate("dog", 0.912345, 0.8, 70, accepted=True), Candidate("cat", -0.25)), count=50)
    write_lexicon([entry], tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_bytes() == (
        b"source\ttarget\trank\tscore\tconfidence\tsource_count\ttarget_count\treview\n"
        b"perro\tdog\t1\t0.9123\t0.8\t50\t70\taccept\n"
        b"perro\tcat\t2\t-0.25000394\t\t50\t\t\n"
    )


@pytest.mark.parametrize("name", NAMES)
def test_awkward_words_read_back(tmp_path, name):
    pairs = [pair for word in CONVERTED + UNCHANGED for pair in [(word, "x"), ("x", word)]]
    write_lexicon(entries_of(pairs), tmp_path / name)
    assert read_dictionary(tmp_path / name, case="keep").pairs == pairs


def test_csv_words_stay_text(tmp_path):
    write_lexicon(entries_of((word, "x") for word in CONVERTED + UNCHANGED), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8", newline="") as file:
        assert [row[0] for row in csv.reader(file)] == ["\ufeffsource", *(f"'{word}" for word in CONVERTED), *UNCHANGED]


def test_workbook_is_ready_for_review(tmp_path):
    write_lexicon(entries_of((word, "x") for word in CONVERTED), tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    sheet = book.active
    assert [(cell.value, cell.data_type, cell.number_format) for cell in sheet["A"][1:]] == [
        (word, "s", "@") for word in CONVERTED
    ]
    (menu,) = sheet.data_validations.dataValidation
    assert (sheet.freeze_panes, menu.formula1, "H2" in menu, round(sheet["D2"].value, 4)) == (
        "A2",
        '"accept,reject"',
        True,
        0.5,
    )
    sheet["B2"], sheet["H2"], sheet["H3"] = "two", True, 0
    book.save(tmp_path / "a.xlsx")
    assert read_dictionary(tmp_path / "a.xlsx") == Dictionary([("=1+1", "two")], [("-", "x")])


@pytest.mark.parametrize(
    ("yes", "no"), [("Accept", "REJECT"), (" y", "n "), ("1", "0"), ("ｏｋ", "No."), ("TRUE", "false"), ("✔️", "✗")]
)
def test_marks(review, yes, no):
    assert review(f"a,b,1,{yes}", f"a,c,2,{no}", "d,e,1,", "f,,1") == Dictionary([("a", "b")], [("a", "c")])


@pytest.mark.parametrize("mark", ["x", "?", "maybe", "yes/no"])
def test_unclear_marks_are_refused(review, mark):
    with pytest.raises(InputError, match="line 3: the review mark"):
        review("a,b,1,yes", f"a,c,2,{mark}")


@pytest.mark.parametrize("header", ["", "source,target,status\n", "Vokabel,Antwort,Review\n"])
def test_marks_count_under_any_header(tmp_path, header):
    (tmp_path / "a.csv").write_text(f"{header}a,b,yes\na,c,reject\nd,e,\n")
    assert read_dictionary(tmp_path / "a.csv") == Dictionary([("a", "b")], [("a", "c")])


def test_contradictions_are_refused(review):
    with pytest.raises(InputError, match=r"line 3.*line 2"):
        review("a,b,1,yes", "a,b,1,no")


def test_unreviewed_runners_up_are_reported(review):
    with pytest.warns(InputWarning, match="no review mark"):
        assert review("a,b,1,", "a,c,2,").pairs == [("a", "b"), ("a", "c")]


def test_added_rows_count_once_marked(review):
    with pytest.warns(InputWarning, match="1 added row.*line 4"):
        assert review("a,b,1,no", "c,d,,yes", "e,f").pairs == [("c", "d")]


def test_a_file_has_one_direction(tmp_path):
    with pytest.raises(InputError, match="both directions"):
        write_lexicon(entries_of([("sol", "sun")]) + entries_of([("sun", "sol")], reverse=True), tmp_path / "a.tsv")


@pytest.mark.parametrize("name", ["a.xls", "a.ods", "a.xlsx.gz"])
def test_other_formats_are_refused(tmp_path, name):
    with pytest.raises(InputError, match=r"\.tsv, \.csv, \.xlsx, .* or \.lift"):
        write_lexicon([], tmp_path / name)


LETTERS = st.sampled_from("'\"=-+@0 1,;.|#_x") | st.characters(codec="utf-8", exclude_characters="\t\r\n\ufeff")
WORD = st.text(LETTERS, max_size=6).map(lambda text: unicodedata.normalize("NFC", text).strip()).filter(bool)


@pytest.mark.parametrize("name", NAMES[:3])
@given(pairs=st.lists(st.tuples(WORD, WORD), min_size=1, max_size=6, unique=True))
@example(pairs=[("perro", "dog; hound")])
def test_any_words_read_back(tmp_path_factory, name, pairs):
    folder = tmp_path_factory.mktemp("round")
    write_lexicon(entries_of(pairs), folder / name)
    assert read_dictionary(folder / name, case="keep").pairs == pairs
    write_table(folder / name, ["form", "lemma"], pairs, overwrite=True)
    assert [tuple(cells) for _, cells in read_rows(folder / name)] == [("form", "lemma"), *pairs]
