import csv
import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexanchor import InputError, InputWarning
from lexanchor.xnli.files import LABELS, read_nli

ROWS = [('"It rains, he said', "It is wet.", "entailment"), ("{a} b", "C'est ça", "contradiction"), ("x", "y", "-")]
THREE_COLUMNS = "".join("\t".join(row) + "\n" for row in ROWS)
MULTINLI_TEXT = "gold_label\tsentence1_parse\tsentence1\tsentence2\tlabel1\tlabel2\n" + "".join(
    f"{label}\t(S)\t{premise}\t{hypothesis}\tneutral\t\n" for premise, hypothesis, label in ROWS
)
MULTINLI_JSON = "".join(json.dumps({"gold_label": c, "sentence1": a, "sentence2": b + " "}) + "\n" for a, b, c in ROWS)
XNLI_ROWS = [("de", "a", "b", "neutral"), *(("es", *row) for row in ROWS)]
XNLI_TEXT = "language\tgold_label\tsentence1\tsentence2\tsentence1_tokenized\tmatch\n" + "".join(
    f"{language}\t{c}\t{a}\t{b}\tz\tTrue\n" for language, a, b, c in XNLI_ROWS
)
XNLI_JSON = "".join(
    json.dumps({"language": language, "gold_label": c, "sentence1": a, "sentence2": b}) + "\n"
    for language, a, b, c in XNLI_ROWS
)
XNLI_MT = "premise\thypo\tlabel\n" + THREE_COLUMNS.replace("contradiction", "contradictory")
SAVED = {
    "clean": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "blanks": lambda text: ("\n" + text.replace("\n", " \t\n\n")).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def read(tmp_path):
    def run(content, *arguments):
        (tmp_path / "pairs").write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_nli(tmp_path / "pairs", *arguments)

    return run


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    "text",
    [THREE_COLUMNS, MULTINLI_TEXT, MULTINLI_JSON, XNLI_TEXT, XNLI_JSON, XNLI_MT],
    ids=["three-columns", "multinli-txt", "multinli-jsonl", "xnli-tsv", "xnli-jsonl", "xnli-mt"],
)
def test_every_format_reads_alike(read, text, saved):
    pairs = read(SAVED[saved](text), "es-MX")
    assert pairs.premises == ['"It rains, he said', "{a} b"]
    assert pairs.hypotheses == ["It is wet.", "C'est ça"]
    assert (pairs.labels, pairs.skipped) == ([0, 2], 1)


@pytest.mark.parametrize(
    ("content", "language", "message"),
    [
        (XNLI_TEXT, None, "several languages. Choose one with --lang: de, es"),
        (XNLI_JSON, "fr", "no pairs in the language 'fr'"),
        ("", None, "no labelled pairs"),
        ("a\tb\t-\n", None, "no labelled pairs"),
        ("a\tb\tneutral\na\tb\t1\n", None, "line 2: '1' is not a label"),
        ("a\tb\tneutral\n\na\tb\n", None, "line 3: expected 3 columns, found 2"),
        ("a\tb\tc\tneutral\n", None, "expected 3 columns, found 4"),
        (MULTINLI_JSON[:-9], None, "line 3 is not a whole JSON object"),
        ('{"premise": "a", "hypothesis": "b", "label": 0}', None, "no text under gold_label or label"),
        (b"PK\x03\x04\x14\x00\xff\xfe", None, "zip archive"),
        ("a\tça\tneutral\n".encode("cp1252"), None, "--encoding"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(read, content, language, message):
    with pytest.raises(InputError, match=message):
        read(content, language)


@pytest.mark.parametrize("header", [[], [("premise", "hypothesis", "label")]])
def test_a_file_with_every_cell_quoted_reads_alike(read, header):
    csv.writer(text := io.StringIO(), delimiter="\t", quoting=csv.QUOTE_ALL).writerows([*header, *ROWS])
    assert read(text.getvalue()) == read(THREE_COLUMNS)
    assert read('"a"\t"b"\tneutral\n').premises == ['"a"']


def test_a_language_is_picked_by_any_of_its_codes(read):
    assert read(XNLI_TEXT, "spa") == read(XNLI_TEXT, "es")


def test_an_empty_sentence_is_kept_with_a_warning(read):
    with pytest.warns(InputWarning, match="1 of 2 pairs have an empty sentence"):
        assert read("a\tb\tneutral\n\tb\tneutral\n").premises == ["a", ""]


SENTENCES = st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1).map(lambda text: f"a{text}z")


@given(rows=st.lists(st.tuples(SENTENCES, SENTENCES, st.sampled_from(LABELS)), min_size=1, max_size=4))
def test_any_sentence_reads_back(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any-pairs.tsv"
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    pairs = read_nli(path)
    assert list(zip(pairs.premises, pairs.hypotheses, (LABELS[label] for label in pairs.labels), strict=True)) == rows


def test_published_rows(data):
    pairs = read_nli(data / "nli" / "multinli.published-format.jsonl.xz")
    assert len(pairs.labels) + pairs.skipped == 300
    assert len(read_nli(data / "nli" / "xnli.dev.zh.tsv.xz").labels) == 2490
