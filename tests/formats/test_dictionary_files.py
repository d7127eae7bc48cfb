import datetime
import gzip

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexanchor import Dictionary, InputError, InputWarning, read_dictionary
from lexanchor.formats.dictionaries.files import as_dictionary

pytestmark = pytest.mark.filterwarnings("error::lexanchor.InputWarning")
PAIRS = [("sun", "sol"), ("river", "río"), ("null", "nulo")]
BODY = "sun,sol\nriver,río\nnull,nulo\n"


@pytest.fixture
def read(tmp_path):
    def run(content, name="words.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dictionary(tmp_path / name, **options)

    return run


def workbook(path, *sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("header", ["", "source,target\n", "My word list for class\n\nEnglish,Spanish\n"])
@pytest.mark.parametrize(
    "separator", [",", ", ", ";", "\t", "\t\t", " ", "   ", "\u3000", "|", " ||| ", " = ", " - ", ": ", " -> "]
)
def test_separators(read, separator, header):
    assert read((header + BODY).replace(",", separator)).pairs == PAIRS


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + BODY.replace("\n", "\r\n"),
        BODY.replace("\n", "\r"),
        "\ufeffsep=~\r\n" + BODY.replace(",", "~"),
        "sep=;\n" + BODY.replace(",", ";"),
        gzip.compress(BODY.encode()),
        BODY.encode("utf-16"),
        BODY.replace("\n", ",,\n,,,\n"),
        BODY.replace("\n", "\xa0\n"),
        BODY.replace("í", "i\u0301"),
        BODY + BODY,
        "# From a textbook, 2nd edition\n" + BODY,
        "# From a textbook\nsun sol\nriver río\nnull nulo",
        "source,target\nsun,sol\n\ufeffsource,target\nriver,río\nnull,nulo",
        ",sun,sol\n,river,río\n,null,nulo",
        "1,sun,sol\n2,river,río\n3,null,nulo",
        "sun;sol;0,9\nriver;río;0,8\nnull;nulo;0,7",
        "sun sol 0.9\nriver río 0.8\nnull nulo 0.7",
        '"sun"\t"sol"\t"two\nlines"\nriver\trío\t\nnull\tnulo\t"a ""note"""',
        "Translation,Notes,Word\nsol,,sun\nrío,wet,river\nnulo,,null",
        "target,source\nsol,sun\nrío,river\nnulo,null",
        "id,English,Spanish,Source\n1,sun,sol,book\n2,river,río,web\n3,null,nulo,web",
        "Vokabel,Antwort,score\n" + BODY,
        "Vokabel,POS,Antwort\nsun,x,sol\nriver,y,río\nnull,z,nulo",
        "Nr,Vokabel,Antwort\n1,sun,sol\n2,river,río\n3,null,nulo",
        "sun,n.,sol\nriver,n.,río\nnull,adj.,nulo",
        "w1,sun,/sʌn/,sol,7\nw2,river,/ˈɹɪvə/,río,8\nw3,null,/nʌl/,nulo,9",
        "en,sun,es,sol\nen,river,es,río\nen,null,es,nulo",
        "0.9 sun sol\n0.8 river río\n0.7 null nulo",
        "NULL sol 0.1\nsun sol 0.9\nriver río 0.8\nriver NULL 0.1\nnull nulo 0.7",
        "<i>sun</i> (star)\tsol m.\nriver [geo.]\tr&#237;o {m}\n[[null]]\t<div>nulo</div>[sound:a.mp3]",
        "#separator:Semicolon\n#guid column:1\nabc;sun;sol\ndef;river;río\nghi;null;nulo",
        "Exported:,2024-01-01\nTitle,\nsource,target\n" + BODY,
    ],
)
def test_layouts(read, content):
    assert read(content).pairs == PAIRS


@pytest.mark.parametrize(
    "header",
    ["Word,Translation", "src,tgt", "SourceWord,target_word", "inglés,español", "English word,Spanish word",
     "Source (en),Target (es)", "Word,Spanish", "en-US,es-ES", "en,es", "From,To", "Hindi,English", "ingles,espanol",
     "Tagalog,Tok Pisin", "한국어,영어", "Cebuano,Latin", "Daakaka,Bislama", "Ewe,English"],
)  # fmt: skip
def test_headers(read, header):
    assert read(f"{header}\n{BODY}", "en-es.csv").pairs == PAIRS


@pytest.mark.parametrize(
    "first",
    ["word palabra", "english inglés", "source fuente", "source source", "translation traducción", "de of", "la la",
     "to a", "de to", "review revisión", "# #", "#aaa #aaa", '" "', ", ,", "0,5 0,5", "'tis es", "en in", "sep sept"],
)  # fmt: skip
@pytest.mark.parametrize("separator", [" ", "\t"])
def test_first_pairs_that_are_not_headers(read, first, separator):
    content = f"{first}\n{BODY.replace(',', ' ')}".replace(" ", separator)
    assert read(content).pairs == [tuple(first.split()), *PAIRS]


def test_pair_like_a_header_further_down_is_kept(read):
    assert read("sun,sol\nword,meaning\nriver,río\n").pairs == [PAIRS[0], ("word", "meaning"), PAIRS[1]]


@pytest.mark.parametrize(
    ("first", "kept", "message"),
    [
        ("en,es", [], "header of language codes"),
        ("es,is", [("es", "is")], "pair of words"),
        ("Vokabel,Antwort", [("vokabel", "antwort")], "read as a pair"),
        ("My words,", [], "skipped as a title"),
        ("Exported,today\nsource,target", [], "above the header"),
    ],
)
def test_doubtful_first_rows_are_reported(read, first, kept, message):
    with pytest.warns(InputWarning, match=message):
        assert read(f"{first}\n{BODY}").pairs == kept + PAIRS


THREE = "sun\tSonne\tsol\nriver\tFluss\trío\nnull\tnichtig\tnulo\n"


@pytest.mark.parametrize(
    "content",
    [
        THREE,
        f"English\tGerman\tSpanish\n{THREE}",
        f"word\tgloss\ttranslation\n{THREE}",
        "sun\tn\nriver\tn\nnull\tadj\n",
        "sun\tn\t5\nriver\tn\t4\nnull\tadj\t3\n",
        "".join(f"sun{number}\t{tag}\n" for number, tag in enumerate(["noun", "verb"] * 4)),
    ],
)
def test_unclear_columns_are_named_with_the_flag(read, content):
    with pytest.raises(InputError, match=r"words\.txt: .*column 1.*'sun.*column 2.*--columns \d,\d"):
        read(content)


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("", {"columns": "1,3"}),
        ("English\tGerman\tSpanish\n", {"columns": (1, 3)}),
        ("English\tGerman\tSpanish\n", {"columns": "en, es"}),
        ("English\tGerman\tSpanish\n", {"languages": ("en", "es-MX")}),
        ("A title\nVorne\tMitte\tHinten\n", {"columns": "vorne,hinten"}),
    ],
)
def test_columns_are_picked_by_number_name_or_language(read, header, options):
    assert read(header + THREE, **options).pairs == PAIRS


def test_the_models_languages_turn_a_table_round(read):
    assert read(f"English,Spanish\n{BODY}", languages=("es", "en")) == Dictionary(PAIRS).reversed()


@pytest.mark.parametrize(("columns", "message"), [("1,4", "no column is called '4'"), ("1", "two different")])
def test_columns_that_are_not_there(read, columns, message):
    with pytest.raises(InputError, match=message):
        read(THREE, columns=columns)


def test_phrases_come_whole_with_single_spaces(read):
    found = read("paragraph \xa0style\testilo  de <b>párrafo</b>; estilo\n;\t<s>\nR&D\tI+D\n").pairs
    assert found == [
        ("paragraph style", "estilo de párrafo"),
        ("paragraph style", "estilo"),
        (";", "<s>"),
        ("r&d", "i+d"),
    ]


def test_a_tab_settles_one_phrase_in_a_spaced_list(read):
    assert read("sun sol\nice cream\thelado\nriver río").pairs[1] == ("ice cream", "helado")


def test_case_can_be_kept(read):
    assert read("Haus house\nhaus house", case="keep").pairs == [("Haus", "house"), ("haus", "house")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("\n\n", "no word pairs"),
        ("source,target\n", "no word pairs"),
        ("sun\nmoon\n", "line 1: the target is empty"),
        ("casa\tn\thouse\n\tn\tdog\n\tv\teat\n", "line 2: the source is empty"),
        (BODY + ",luna", "line 4: the source is empty"),
        ("a\tb\tnoun\nc\t\tverb\nd\te\tnoun", "line 2: the target is empty"),
        ("ice cream helado\nsun sol\n", "line 1.*tab"),
        ("ice cream helado\nrainbow arco iris\n", "line 1.*tab"),
        (BODY + "yes,sí, claro", "line 4.*Quote"),
        (BODY + '"moon,luna\na,b', "line 4.*not closed"),
        (BODY + 'moon,"luna\na,b"', "line 4.*line break"),
        ('a\tb\n"ice\tcream"\thelado', "line 2: the source holds a tab"),
        ("<!DOCTYPE html>\n<p>Sign in</p>", "HTML"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as plain xlsx"),
        (b"PK\x03\x04 cut", "not an xlsx"),
        ("sun,sol".encode("utf-16-le"), "--encoding"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=f"words.txt.*{message}"):
        read(content)


def test_workbook_cells(tmp_path):
    rows = [["A title"], [], [None, "Word", "Translation", "Added"], [None, 7, 7.0, datetime.date(2024, 1, 2)]]
    path = workbook(tmp_path / "a.xlsx", [["A cover sheet"]], [*rows, [None, True, 0.1 + 0.2], [None, "a b", "c,d"]])
    with pytest.warns(InputWarning, match="'Sheet1' has a single column"):
        assert read_dictionary(path).pairs == [("7", "7"), ("true", "0.3"), ("a b", "c,d")]


@pytest.mark.parametrize(("cell", "word"), [(datetime.date(2024, 3, 1), "2024-03-01"), ("#NAME?", "#name?")])
def test_words_that_a_spreadsheet_converted_are_reported(tmp_path, cell, word):
    with pytest.warns(InputWarning, match="line 2: a spreadsheet"):
        assert read_dictionary(workbook(tmp_path / "a.xlsx", [["a", "b"], [cell, "c"]])).pairs[1] == (word, "c")


def test_further_sheets_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"2 sheets.*'Sheet1', 'Sheet2'"):
        read_dictionary(workbook(tmp_path / "a.xlsx", PAIRS, [["a", "b"]]))


def test_as_dictionary_merges_and_keeps_case(tmp_path):
    (tmp_path / "a.txt").write_text("Haus house\nHund cat")
    merged = as_dictionary([tmp_path / "a.txt", Dictionary([("a", "b")], [("Hund", "cat")])])
    assert merged == Dictionary([("Haus", "house"), ("a", "b")], [("Hund", "cat")])
    assert as_dictionary(None) == Dictionary()
    with pytest.raises(InputError, match="a list or DataFrame of pairs"):
        as_dictionary([1])


WORD = st.text("qxñ水'-1", min_size=1, max_size=5).map("q{}".format)


@given(st.lists(st.tuples(WORD, WORD), min_size=1, max_size=6, unique=True), st.sampled_from(" \t,;|"))
def test_plain_lists_read_back(tmp_path_factory, pairs, separator):
    path = tmp_path_factory.mktemp("round") / "a.txt"
    path.write_text("\n".join(map(separator.join, pairs)), encoding="utf-8")
    assert read_dictionary(path).pairs == pairs


def test_bars_inside_the_cells_of_a_csv_are_not_its_separator(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text("source,target,notes\nsun,sol,noun|common\nmoon,luna,noun|rare\n")
    assert read_dictionary(path).pairs == [("sun", "sol"), ("moon", "luna")]


@pytest.mark.parametrize("rest", ["máy bay;1;0,91;70", "máy;1;0,91;1\xa0200"])
def test_one_space_in_each_row_does_not_hide_the_semicolons(read, rest):
    rows = "".join(f"{word};{rest};accept\n" for word in ("plane", "jet", "craft"))
    found = read(f"source;target;rank;score;Source Count;review\n{rows}")
    assert found.pairs == [(word, rest.split(";")[0]) for word in ("plane", "jet", "craft")]
    assert not found.notes
