import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexanchor import TextSettings, Vectors
from lexanchor.text.capitals import usual_capitals
from lexanchor.text.concordance import Concordance


@pytest.mark.parametrize(
    ("text", "word", "sentence", "marked"),
    [
        (TextSettings(), "el", "Del hotel sale EL tren.", "Del hotel sale [EL] tren."),
        (TextSettings(case="keep"), "sie", "Sie sieht sie.", "Sie sieht [sie]."),
        (TextSettings(), "río", "İ ri\u0301o", "İ [ri\u0301o]"),
        (TextSettings(word_chars="-"), "no", "No-one said no.", "No-one said [no]."),
        (TextSettings(split_sentences=True), "two", "It is one. It is two.", "It is one. It is [two]."),
        (TextSettings("en", lemmatizer="simplemma"), "mouse", "Two mice ran.", "Two [mice] ran."),
        (TextSettings("en", tokenizer="moses"), "then", "Well, it's so; then.", "Well, it's so; [then]."),
        (TextSettings("zh", tokenizer="jieba", chinese="simplified"), "语言", "我們學習語言。", "我們學習[語言]。"),
        (TextSettings(), "the river", "The sea, the\nRiver and the river.", "The sea, [the River] and the river."),
        (TextSettings("vi"), "hòa bình", "Vì hoà bình.", "Vì [hoà bình]."),
    ],
)
def test_words_are_found_as_the_corpus_was_read(text, word, sentence, marked, monkeypatch):
    monkeypatch.setattr("lexanchor.text.concordance._BATCH", 2)
    words = list(dict.fromkeys([word, *word.split()]))
    concordance = Concordance(["x", "", sentence, "y"], Vectors(words, np.eye(len(words)), text=text))
    found = concordance.quote(concordance.find(word)[0], len(word.split()))
    assert f"{found.text[: found.start]}[{found.text[found.start : found.end]}]{found.text[found.end :]}" == marked


WORDS = st.lists(st.sampled_from("abc"), max_size=5)


@given(st.lists(WORDS, max_size=5), WORDS.filter(bool))
def test_a_phrase_is_found_wherever_a_sentence_has_it(sentences, phrase):
    concordance = Concordance(list(map(" ".join, sentences)), Vectors(["a"], np.eye(1)))
    expected = [n for n, words in enumerate(sentences) for at in range(5) if words[at : at + len(phrase)] == phrase]
    assert concordance.sentences_at(concordance.find(" ".join(phrase))).tolist() == expected


@pytest.mark.parametrize(
    ("text", "sentences", "expected"),
    [
        (
            TextSettings("en"),
            [
                "Then he flew to New York with an iPod and a new hat. Then he came back.",
                "Why The River Is So Wide",
                "he was in new york, said nasa",
                'She said: "River boats go to NASA every day."',
            ],
            ["New York", "York", "iPod", "NASA"],
        ),
        (TextSettings("tr"), ["Dün akşam İstanbul ve Isparta çok soğuktu."], ["İstanbul", "Isparta"]),
        (TextSettings("de", lemmatizer={"häuser": "haus"}.get), ["Dort stehen zwei alte Häuser."], ["Haus"]),
    ],
)
def test_capitals_are_those_in_the_middle_of_ordinary_sentences(text, sentences, expected):
    words = [*Concordance(sentences, Vectors(["a"], np.eye(1), text=text)).words[2:], "new york", "new hat"]
    vectors = Vectors(words, np.eye(len(words)), text=text)
    assert sorted(usual_capitals(vectors, Concordance(sentences, vectors)).values()) == sorted(expected)


def test_a_phrase_that_only_headings_hold_takes_its_words_capitals():
    sentences = ["Verwandte Themen", "Es gibt viele Themen und auch verwandte."]
    vectors = Vectors(["themen", "verwandte", "verwandte themen"], np.eye(3))
    assert usual_capitals(vectors, Concordance(sentences, vectors))["verwandte themen"] == "verwandte Themen"
