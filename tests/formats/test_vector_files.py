import gzip
import json
import pickle
import subprocess
import sys
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lexanchor import InputError, InputWarning, Vectors, read_vectors, write_vectors
from lexanchor.formats.vectors.rows import Layout, VectorFormat
from lexanchor.formats.vectors.table import FORMATS
from lexanchor.text.finder import WordFinder

pytestmark = pytest.mark.filterwarnings("error::lexanchor.InputWarning")
CLEAN = "2 3\nsol 0.5 -1 2\nrío 0.25 1e-2 3\n"
MATRIX = np.array([[0.5, -1, 2], [0.25, 0.01, 3]], np.float32)


@pytest.fixture
def read(tmp_path):
    def run(content, name="a.vec", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_vectors(tmp_path / name, **options)

    return run


def binary(header="2 3", end=b"\n", matrix=MATRIX):
    rows = (word.encode() + b" " + row.tobytes() + end for word, row in zip(["sol", "río"], matrix, strict=True))
    return header.encode() + b"\n" + b"".join(rows)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", " \n"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace(" ", "  "),
        CLEAN.replace("\n", "\n  "),
        CLEAN.strip(),
        "\n" + CLEAN,
        "\ufeff" + CLEAN[4:],
        "sol +.5 -1. 02\nrío 2.5E-01 .01 3.000\n",
        binary(),
        binary(end=b""),
        gzip.compress(binary()),
    ],
)
def test_spellings_of_one_file(read, content):
    vectors = read(content)
    assert vectors.words == ["sol", "río"]
    assert np.array_equal(vectors.matrix, MATRIX)


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (CLEAN.encode("utf-16"), "utf-8"),
        (CLEAN.encode("utf-16-le"), "utf-16-le"),
        (binary().replace("í".encode(), b"\xed"), "cp1252"),
    ],
)
def test_encodings(read, content, encoding):
    assert read(content, encoding=encoding).words == ["sol", "río"]


@pytest.mark.parametrize("word", ["1990", "nan", ". . .", "to infinity", "11 de marzo", "#", '"', "<html>", "a,b"])
@pytest.mark.parametrize("header", ["2 2\n", ""])
def test_odd_words(read, word, header):
    assert read(f"{header}a 1 2\n{word} 3 4\n").words == ["a", word]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("0 3\n", "no vectors"),
        ("el sol sale\n", "not a vector file"),
        ("1 0\na\n", "0 dimensions"),
        ("2 3\na 1 2\nñ 1 2 3\n", "line 2: expected 3 values, found 2"),
        ("2 3\na 1\nñ 1 2 3\n", "line 2: expected 3 values, found 1"),
        ("a 1 2\nb 1\n", "line 2: expected 2 values, found 1"),
        ("1 2\na 0,5\n", "line 2: expected 2 values, found 1"),
        ("1 2\na 0,5 1,5\n", "'0,5' is not one"),
        ("1 2\na true false\n", "'true' is not one"),
        ("1 2\na [1] 2\n", "is not one"),
        ("1 2\na 1_0 2\n", "is not one"),
        ("2 1\na 1\nb 1e39\n", "line 3.*'b' is not finite"),
        ("a 1 -inf\n", "line 1.*not finite"),
        (binary(matrix=MATRIX * [[1], [np.nan]]).replace(b"2 3", b"2 6"), "entry .*not finite"),
        (binary()[:-5], "entry 2: the file ends early"),
        (pickle.dumps({}), "pickle"),
        (b"PK\x03\x04", "zip archive"),
        ("\n<html lang=en>\n", "HTML"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("count", [0, 1, 3, 10**30])
@pytest.mark.parametrize("is_binary", [False, True])
def test_wrong_header_count_needs_the_override(read, count, is_binary):
    content = binary(f"{count} 3") if is_binary else f"{count}{CLEAN[1:]}"
    with pytest.raises(InputError, match=rf"promises {count} words.*--ignore-header-count"):
        read(content)
    assert np.array_equal(read(content, ignore_header_count=True).matrix, MATRIX)


@pytest.fixture(params=["line", "entry"])
def read_words(request, read):
    """Read a text or a binary file of words that are given as bytes."""

    def run(words, **options):
        pack = (lambda row: b"%d 1" % row) if request.param == "line" else (lambda row: np.float32([row, 1]).tobytes())
        rows = (b"%b %b\n" % (word, pack(row)) for row, word in enumerate(words))
        return read(b"%d 2\n" % len(words) + b"".join(rows), **options)

    return run


CUT = [b"sol", "река".encode()[:-1], "niño".encode(), "漢字".encode()[:-1], b"mar"]


def test_a_cut_word_is_named_and_no_encoding_is_advised(read_words):
    with pytest.raises(InputError, match=r"(line 3|entry 2): the word 'рек' is cut.*--skip-undecodable") as error:
        read_words(CUT)
    assert "latin" not in str(error.value) and "would garble" in str(error.value)


def test_cut_words_can_be_skipped(read_words):
    with pytest.warns(InputWarning, match="Skipped 2 row"):
        vectors = read_words(CUT, skip_undecodable=True)
    assert (vectors.words, vectors.matrix[:, 0].tolist()) == (["sol", "niño", "mar"], [0, 2, 4])
    with pytest.warns(InputWarning, match="Skipped 1 row"):
        assert read_words(CUT, skip_undecodable=True, max_vocab=2).words == ["sol", "niño"]
    assert read_words(CUT, max_vocab=1).words == ["sol"]


@pytest.mark.parametrize(
    ("words", "message"),
    [([b"caf\xe9", b"sol"], "cannot tell"), ([b"r\xedo", "niño".encode()], r"'r\?o' holds a damaged letter")],
)
def test_one_doubtful_word(read_words, words, message):
    with pytest.raises(InputError, match=message):
        read_words(words)
    with pytest.warns(InputWarning, match="Skipped 1 row"):
        assert read_words(words, skip_undecodable=True).words == [words[1].decode()]


@pytest.mark.parametrize("skip", [False, True])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("sol niño mar", "latin-1"),
        ("sol café está", "latin-1"),
        ("и в река Её", "cp1251"),
        ("的 一 是 学 中国 了", "gbk"),
        pytest.param(" ".join(f"año{number}" for number in range(300)), "cp1252", id="many"),
    ],
)
def test_another_encoding_is_refused_and_never_skipped(read_words, text, encoding, skip):
    words = text.encode(encoding).split(b" ")
    with pytest.raises(InputError, match="not valid UTF-8") as error:
        read_words(words, skip_undecodable=skip)
    assert "--skip-undecodable" not in str(error.value)
    assert read_words(words, encoding=encoding).words == text.split()


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.bin", b"1 1\na \0\0"), ("a.BIN", b"1 1\na \0\0"), ("wiki.es", b"1 1\na 1.0"), ("A.VEC.GZ", b"\x1f\x8b")],
)
def test_the_name_chooses_the_format(tmp_path, name, start):
    write_vectors(Vectors(["a"], [[1]]), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert read_vectors(tmp_path / name).matrix.tolist() == [[1]]


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("a.npy", None),
        ("a.kv", "binary"),
        ("a.tar.gz", None),
        ("a.bin", "text"),
        ("a.vec.gz", "binary"),
        ("a", "folder"),
    ],
)
def test_a_name_that_promises_another_format_is_refused(tmp_path, name, format):
    with pytest.raises(InputError, match="format"):
        write_vectors(Vectors(["a"], [[1]]), tmp_path / name, format=format)
    assert not any(tmp_path.iterdir())


def test_a_new_format_is_one_entry_of_the_table(tmp_path, monkeypatch):
    def read(stream, path, codec):
        rows = enumerate(json.load(stream).items(), 1)
        return Layout(None, 3, "key"), ((number, word, np.float32(row).tobytes()) for number, (word, row) in rows)

    def write(file, words, matrix):
        file.write(json.dumps(dict(zip(words, matrix.tolist(), strict=True))).encode())

    monkeypatch.setitem(FORMATS, "json", VectorFormat((".json",), lambda head, path: head[:1] == b"{", read, write))
    write_vectors(Vectors(["sol", "río"], MATRIX), tmp_path / "a.json.gz")
    assert list(json.loads(gzip.decompress((tmp_path / "a.json.gz").read_bytes()))) == ["sol", "río"]
    assert np.array_equal(read_vectors(tmp_path / "a.json.gz").matrix, MATRIX)


def test_max_vocab_stops_before_the_rest(read):
    assert read("9 1\na 1\nb 2\nbroken\n", max_vocab=2).words == ["a", "b"]
    assert len(read(CLEAN, max_vocab=5)) == 2


def test_words_that_meet_in_nfc_keep_the_first_row(read):
    with pytest.warns(InputWarning, match="repeated.*'é'"):
        assert read("2 1\né 1\ne\u0301 2\n").matrix.tolist() == [[1]]


def test_row_without_a_word_is_skipped(read):
    with pytest.warns(InputWarning, match="without a word.*line 2"):
        assert read("2 2\n 1 2\na 3 4\n").words == ["a"]


def test_cased_words_are_found_however_they_are_typed(read):
    finder = WordFinder(read("Rosa 1\nrosa 2\nHaus 3\nsol 4\n"))
    assert [finder.find(word) for word in ["Rosa", "rosa", "haus", "Sol"]] == [0, 1, 2, 3]


def test_binary_rows_across_blocks(tmp_path):
    vectors = Vectors([f"w{row}" for row in range(3000)], np.random.default_rng(0).normal(size=(3000, 200)))
    write_vectors(vectors, tmp_path / "a.bin", format="binary")
    assert np.array_equal(read_vectors(tmp_path / "a.bin").matrix, vectors.matrix)


@st.composite
def any_vectors(draw):
    word = st.text(st.characters(codec="utf-8", exclude_characters=" \t\r\n"), min_size=1, max_size=6)
    words = draw(
        st.lists(word.map(lambda text: unicodedata.normalize("NFC", text)), min_size=1, max_size=5, unique=True)
    )
    values = st.floats(width=32, allow_nan=False, allow_infinity=False)
    matrix = draw(arrays(np.float32, (len(words), draw(st.integers(1, 5))), elements=values))
    matrix[~matrix.any(axis=1), 0] = 1  # a zero vector has a warning of its own
    return Vectors(words, matrix)


@pytest.mark.parametrize("name", ["a.vec", "a.vec.gz", "a.bin", "a.bin.bz2"])
@given(vectors=any_vectors())
def test_we_and_gensim_read_what_we_write(tmp_path_factory, name, vectors):
    models = pytest.importorskip("gensim.models")
    path = tmp_path_factory.mktemp("round") / name
    write_vectors(vectors, path, format="binary" if ".bin" in name else "text")
    ours, theirs = read_vectors(path), models.KeyedVectors.load_word2vec_format(str(path), binary=".bin" in name)
    assert ours.words == theirs.index_to_key == vectors.words
    assert ours.matrix.tobytes() == theirs.vectors.tobytes() == vectors.matrix.tobytes()


def test_spaces_are_written_as_underscores(tmp_path):
    with pytest.warns(InputWarning, match="underscores"):
        write_vectors(Vectors(["a b", "a_b", "c\nd"], np.asfortranarray(np.ones((3, 2)))), tmp_path / "a.vec")
    assert read_vectors(tmp_path / "a.vec").words == ["a_b_", "a_b", "c_d"]


def test_failed_write_keeps_the_old_file(tmp_path):
    (tmp_path / "a.vec").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(InputError, match="'b' is not finite"):
        write_vectors(Vectors(["a", "b"], [[1], [np.nan]]), tmp_path / "a.vec", overwrite=True)
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == [CLEAN]


CAPPED = """
import resource, sys, psutil
from lexanchor import InputError, read_vectors
resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + (100 << 20),) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
for path in sys.argv[1:]:
    try:
        print(read_vectors(path))
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limit on address space")
def test_limits_hold_under_a_cap_on_memory_and_time(tmp_path):
    endless = gzip.compress(b"a" * (1 << 20)) * 1000
    cases = [
        (b"999999999999 300\na 1\n", "limit of 100,000,000"),
        (b"99999999 16000\na 1\n", "GB of memory"),
        (b"50000000 1\na 1\n", "but 1 were found"),
        (b"1 999999999999\na 1\n", "limit is 1 to 16,384"),
        (b"1 999999999999\na \0\0\0\0", "limit is 1 to 16,384"),
        (b"a" + b" 1" * 16_385, "limit is 1 to 16,384"),
        (b"a" * 10_001 + b" 1\n", "limit of 10,000 characters"),
        (endless, "limit of 1,048,576 characters"),
        (gzip.compress(b"2 1\na \0\0\0\0") + endless, "entry 2: a word is past the limit"),
    ]
    paths = [tmp_path / str(number) for number in range(len(cases))]
    for path, (content, _) in zip(paths, cases, strict=True):
        path.write_bytes(content)
    lines = subprocess.check_output([sys.executable, "-c", CAPPED, *paths], text=True, timeout=120).splitlines()
    for line, (_, message) in zip(lines, cases, strict=True):
        assert message in line
