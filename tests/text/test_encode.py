import errno
import json
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from corpus_tools import block_size, encode_lines, pieces
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from lexanchor import InputError, TextSettings, read_corpus
from lexanchor.core.corpus import MAX_PIECE_TOKENS
from lexanchor.text import encode
from lexanchor.text.blocks import MAX_TOKEN_CHARACTERS
from lexanchor.text.normalize import word_normalizer


def _corpus_cases():
    folder = os.environ.get("LEXANCHOR_INPUT_CASES")
    cases = json.loads(Path(folder, "expected.json").read_text("utf-8")) if folder else []
    return [pytest.param(case, id=case["file"]) for case in cases if case["kind"] == "corpus"]


@pytest.mark.parametrize("case", _corpus_cases())
def test_input_cases(input_cases, case):
    def read():
        return read_corpus(input_cases / case["file"], min_count=1, **case.get("options", {}))

    if "error" in case:
        with pytest.raises(InputError) as caught:
            read()
        assert all(mention in str(caught.value) for mention in case["error"]["mentions"])
    else:
        corpus = read()
        assert corpus.counts == case["counts"] == Counter(corpus.words[i] for i in corpus.tokens)


@given(
    st.lists(st.lists(st.sampled_from("abcdefgh"), max_size=9), max_size=12),
    st.integers(1, 3),
    st.none() | st.integers(1, 5),
    st.integers(1, 40),
)
def test_vocabulary_and_ids_equal_a_plain_count(lines, min_count, max_vocab, size):
    lines = [*lines, ["z"] * 3]
    counts = Counter(word for line in lines for word in line).most_common(max_vocab)
    counts = {word: count for word, count in counts if count >= min_count}
    with block_size(size):
        corpus = encode_lines(map(" ".join, lines), min_count=min_count, max_vocab=max_vocab)
    assert corpus.counts == counts
    repeated = [word for word in counts if counts[word] > 1]
    assert corpus.words[: len(repeated)] == repeated
    assert pieces(corpus) == [kept for line in lines if (kept := " ".join(word for word in line if word in counts))]


def test_a_long_line_keeps_every_token_in_full_pieces(monkeypatch):
    monkeypatch.setattr(encode, "_IDS_AT_ONCE", 777)
    words = [f"w{number}" for number in range(20 * MAX_PIECE_TOKENS)]
    with block_size(5000):
        corpus = encode_lines([" ".join(words), "", " ".join(words[:1500])], min_count=1)
    assert np.diff(corpus.offsets).tolist() == [MAX_PIECE_TOKENS] * 21 + [500]
    assert " ".join(pieces(corpus)).split() == words + words[:1500]


@pytest.mark.parametrize("split_sentences", [False, True])
def test_chinese_on_one_line_is_read_past_the_token_limit(split_sentences):
    repeats = MAX_TOKEN_CHARACTERS // 3
    with block_size(1001):
        text = TextSettings(tokenizer="jieba", split_sentences=split_sentences)
        corpus = encode_lines(["我们学习。" * repeats], text)
    assert corpus.counts == dict.fromkeys(["我们", "学习", "。"], repeats)
    assert len(corpus.offsets) - 1 == (repeats if split_sentences else 100)


def test_ids_are_mapped_from_a_file_that_leaves_no_name(tmp_path):
    corpus = encode_lines(["a b a"], min_count=1, scratch=tmp_path)
    assert isinstance(corpus.tokens, np.memmap)
    assert corpus.tokens.tolist() == [0, 1, 0]
    assert sys.platform == "win32" or not list(tmp_path.iterdir())


def test_a_full_disk_names_the_folder(tmp_path, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(encode, "_pack", full)
    with pytest.raises(InputError, match=f"{tmp_path.name}: No space left"):
        encode_lines(["a"], min_count=1, scratch=tmp_path)


def test_no_word_reaches_the_minimum_count():
    with pytest.raises(InputError, match=r"minimum count of 5; the highest count is 2.*--min-count"):
        encode_lines(["a b a"])


@pytest.mark.parametrize("limits", [{"min_count": 0}, {"max_vocab": 0}, {"min_count": 1.5}])
def test_bad_limits_are_refused(limits):
    with pytest.raises(InputError, match=next(iter(limits))):
        encode_lines(["a"] * 5, **limits)


def test_each_distinct_word_is_lemmatised_once_and_the_settings_remember_it():
    asked = []

    def singular(word):
        asked.append(word)
        return word.removesuffix("s")

    with block_size(8):
        corpus = encode_lines(["Cats cats dog", "cat CATS dogs"], TextSettings(lemmatizer=singular), min_count=1)
    assert pieces(corpus) == ["cat cat dog", "cat cat dog"]
    assert sorted(asked) == ["cat", "cats", "dog", "dogs"]
    assert not callable(corpus.text.lemmatizer)
    assert word_normalizer(corpus.text)("Dogs") == "dog"


def test_the_token_limit_is_exact():
    longest = "x" * MAX_TOKEN_CHARACTERS
    with block_size(30_000):
        assert pieces(encode_lines([f"a {longest} b"], min_count=1)) == [f"a {longest} b"]
    with pytest.raises(InputError, match="100,000 characters"):
        encode_lines([f"a {longest}x b"], min_count=1)


_CAPPED_READ = """
import resource, sys, psutil
from lexanchor import InputError, read_corpus
cap = psutil.Process().memory_info().vms + 2**30
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
for path in sys.argv[1:]:
    try:
        read_corpus(path)
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs an enforced cap on memory")
def test_an_endless_token_or_record_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    openings = {"token.gz": "a b ", "record.gz": '{"text": "', "page.gz": "<mediawiki><page><revision><text>"}
    with xopen(tmp_path / "filler.gz", "wb", threads=0) as file:
        file.write(b"x" * 2**24)
    for name, opening in openings.items():
        with xopen(tmp_path / name, "wt", threads=0) as file:
            file.write(opening)
        with (tmp_path / name).open("ab") as file:
            file.write((tmp_path / "filler.gz").read_bytes() * 256)  # 4 GiB once unpacked
    command = [sys.executable, "-c", _CAPPED_READ, *openings]
    token, record, page = subprocess.check_output(command, cwd=tmp_path, text=True, timeout=60).splitlines()
    assert "token.gz has over 100,000 characters without a space" in token
    assert "record.gz, line 1: a record is longer than 100,000,000" in record
    assert "page.gz, line 1: a page is longer than 10,000,000" in page
