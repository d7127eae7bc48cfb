import gzip

import pytest
from corpus_tools import block_size, pieces
from hypothesis import given
from hypothesis import strategies as st

from lexanchor import InputError, TextSettings, prepare, read_corpus


@pytest.fixture
def raw(tmp_path):
    path = tmp_path / "raw.txt"
    path.write_text("  The cats sat.  Dr. Li's dog didn't!\n\n\nEnd", "utf-8")
    return path


def test_a_sentence_a_line(raw, tmp_path):
    assert prepare(raw, tmp_path / "out.gz") == 15
    assert gzip.decompress((tmp_path / "out.gz").read_bytes()) == b"the cats sat .\ndr . li ' s dog didn ' t !\nend\n"


_PARTS = ["The", "CATS", "Dr.", "it's", "so-so", ".", "?", " ", " ", "\n", "學習 ", "历史。", "E\u0301", "İ", "\u00ad"]


@pytest.mark.parametrize(
    "text",
    [
        TextSettings(word_chars="'-"),
        TextSettings(tokenizer="moses", split_sentences=True, case="keep"),
        TextSettings(tokenizer="jieba", chinese="simplified", split_sentences=True),
        TextSettings(lemmatizer=lambda word: word.removesuffix("s")),
    ],
)
@given(st.lists(st.sampled_from(_PARTS), max_size=40), st.integers(1, 60))
def test_prepared_text_reads_as_the_raw_text_does(tmp_path_factory, text, parts, size):
    folder = tmp_path_factory.mktemp("prepare")
    (folder / "raw").write_text("x " + "".join(parts), "utf-8")
    with block_size(size):
        tokens = prepare(folder / "raw", folder / "out", text)
        direct = read_corpus(folder / "raw", text, min_count=1)
    prepared = read_corpus(folder / "out", TextSettings(tokenizer="none", case=text.case), min_count=1)
    assert list(prepared.counts.items()) == list(direct.counts.items())
    assert pieces(prepared) == pieces(direct) == (folder / "out").read_text("utf-8").splitlines()
    assert tokens == len(direct.tokens)


def test_a_failure_keeps_the_earlier_output(raw, tmp_path):
    (tmp_path / "out").write_text("earlier")
    (tmp_path / "bad").write_bytes(b"r\xedo")
    (tmp_path / "blank").write_text("\n")
    with pytest.raises(InputError, match="--overwrite"):
        prepare(raw, tmp_path / "out")
    with pytest.raises(InputError, match="--encoding"):
        prepare([raw, tmp_path / "bad"], tmp_path / "out", overwrite=True)
    with pytest.raises(InputError, match="no words"):
        prepare(tmp_path / "blank", tmp_path / "out", overwrite=True)
    with pytest.raises(InputError, match="part of the input"):
        prepare(tmp_path, tmp_path / "out", overwrite=True)
    assert (tmp_path / "out").read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["--tokenizer", "moses"], "the cats sat .\ndr. li 's dog didn 't !\nend\n"),
        (
            ["--no-split-sentences", "--case", "keep", "--word-chars", "'"],
            "The cats sat . Dr . Li's dog didn't !\nEnd\n",
        ),
    ],
)
def test_command(cli, raw, tmp_path, flags, expected):
    outcome = cli("prepare", raw, "-o", tmp_path / "out", "--lang", "en", *flags)
    assert (outcome.status, outcome.stdout) == (0, "")
    assert "--tokenizer none" in outcome.stderr
    assert (tmp_path / "out").read_text() == expected


def test_command_lemmatises_with_a_table(cli, raw, tmp_path):
    (tmp_path / "lemmas.tsv").write_text("cats\tcat\nsat\tsit\n")
    assert cli("prepare", raw, "-o", tmp_path / "out", "--lemmatizer", tmp_path / "lemmas.tsv").status == 0
    assert (tmp_path / "out").read_text().startswith("the cat sit .\n")
