import sys

import pytest
from corpus_tools import encode_lines, tokenised
from hypothesis import given
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from lexanchor import InputError, TextSettings
from lexanchor.core.run import Run
from lexanchor.text import segmenters
from lexanchor.text.parallel import read_parallel
from lexanchor.text.sources import check_corpus

SEGMENTED = [
    ("cmn-Hans", "jieba", "我们 在 学校 学习 。"),
    ("jpn", "sudachi", "私 は ラーメン を 食べ まし た 。"),
    ("th", "icu", "แม่น้ำ ไหล ลง ทะเล"),
    ("lo", "icu", "ຂ້ອຍ ຮຽນ ພາສາ ລາວ"),
    ("km", "icu", "ខ្ញុំ ចូលចិត្ត សាលា"),
    ("my", "icu", "ကျွန်တော် ထမင်းစား သည်"),
]


@pytest.mark.parametrize(("language", "tokenizer", "words"), SEGMENTED)
def test_the_code_chooses_the_segmenter_unless_there_are_spaces(tmp_path, language, tokenizer, words):
    unspaced, text = "ab" + words.replace(" ", ""), TextSettings(language)
    assert tokenised(unspaced, language=language) == [f"ab {words}"]
    assert encode_lines([unspaced], text, min_count=1).text.tokenizer == tokenizer
    assert encode_lines([words], text, min_count=1).text.tokenizer == "regex"
    (tmp_path / "a.tsv").write_text(f"{unspaced}\tsome words\n", "utf-8")
    parallel = read_parallel([tmp_path / "a.tsv"], [], text, TextSettings(), "utf-8", Run())
    assert set(parallel.source.words) == {"ab", *words.split()}


def test_a_missing_segmenter_is_named_at_once(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    monkeypatch.setattr("lexanchor.text.segmenters._segmenter", segmenters._segmenter.__wrapped__)
    (tmp_path / "a").write_text("แม่น้ำไหลลงทะเล", "utf-8")
    with pytest.raises(InputError, match=r"icu4py.*'icu' extra"):
        check_corpus(tmp_path / "a", text=TextSettings("th"))


_CHUNKS = (
    "the Río isn't l'eau 1990's 5,300 a,b 3, so-so Mr. No. 7 U.S. "
    "end. 3.5 wait... ..x (a) \"So.\" dogs' 'tis €5 a.) 中文"
)
_RULES = {language: MosesTokenizer(language) for language in ("en", "fr", "de")}


@pytest.mark.parametrize("language", _RULES)
@given(st.lists(st.lists(st.sampled_from(_CHUNKS.split()), min_size=1, max_size=9), min_size=1, max_size=4))
def test_moses_gives_the_tokens_of_sacremoses(language, lines):
    lines = [" " + "\t ".join(line) + " " for line in lines]
    expected = [" ".join(_RULES[language].tokenize(line, escape=False)) for line in lines]
    assert tokenised("\n".join(lines), language=language, tokenizer="moses", case="keep") == expected
