import pytest
from corpus_tools import block_size, encode_lines, tokenised
from hypothesis import given
from hypothesis import strategies as st

from lexanchor import TextSettings
from lexanchor.text import examples

FIRST = "The river, the great river, flows past Dr. Li's house."
SECOND = '"Does the River ever freeze in winter?"'


def examples_of(word, lines, **settings):
    return encode_lines(lines, TextSettings(**settings), min_count=1).examples[word]


@pytest.mark.parametrize("tokenizer", ["regex", "moses", "jieba"])
def test_two_different_sentences_as_written(tokenizer):
    lines = ["A river", f"What a river! {FIRST} {FIRST} {SECOND} A third sentence has the river in it too."]
    assert examples_of("river", lines, tokenizer=tokenizer) == (FIRST, SECOND)


def test_chinese_is_shown_without_the_segmenters_cuts():
    sentence = "我們在學校裡學習歷史，也學習 Python 和自然語言處理的各種基本方法。"
    assert examples_of("历史", [f"好。{sentence}完。"], tokenizer="jieba", chinese="simplified") == (sentence,)


def test_a_lemma_is_shown_by_its_forms():
    assert examples_of("flow", [FIRST], lemmatizer=lambda word: word.removesuffix("s")) == (FIRST,)


def test_a_window_stands_in_where_there_is_no_short_sentence():
    (window,) = examples_of("river", ["before " * 99 + "River\u00a0after" + " after" * 99])
    assert window == "…" + "before " * 9 + "River" + " after" * 11 + "…"


def test_the_number_of_words_with_examples_is_capped(monkeypatch):
    monkeypatch.setattr(examples, "_MOST_WORDS", 20)
    with block_size(50):
        corpus = encode_lines([f"w{number}" for number in range(1000)], min_count=1)
    assert 20 <= len(corpus.examples) < 50


@given(st.lists(st.sampled_from(["The", "river", "runs", "far", ".", "!", '"', "。", " ", " ", "\n"]), max_size=150))
def test_every_word_has_an_example_that_holds_it(parts):
    text = "x " + "".join(part + " " * part.isalpha() for part in parts)
    corpus = encode_lines([text], min_count=1)
    for word in corpus.words:
        for example in corpus.examples[word]:
            assert len(example) <= 200
            assert example.strip("…") in text
            assert word in tokenised(example)[0].split()
