from collections import Counter
from itertools import product
from unittest import mock

import numpy as np
import pytest
from corpus_tools import encode_lines, pieces
from hypothesis import given
from hypothesis import strategies as st

from lexanchor import TextSettings, Vectors
from lexanchor.kernels.phrases import ABSENT, draw_units
from lexanchor.text.compounds import compound_parts
from lexanchor.text.finder import WordFinder
from lexanchor.text.phrase_lemmas import with_phrase_lemmas
from lexanchor.text.phrases import plain_and_joined, with_phrases
from lexanchor.text.sequences import count_sequences

FILLERS = ["".join(letters) for letters in product("bdfgklmn", "aeiou", "prst")]
PLANTED = ["paragraph style", "style sheet", "drop down list"]


@pytest.fixture(scope="module")
def plain():
    rng = np.random.default_rng(0)
    extras = [*PLANTED, "page 12", "yes , no", "paragraph", "style", "drop", "down", "list", "sheet"]
    lines = [" ".join([*rng.choice(FILLERS, 6), extras[line % 11], *rng.choice(FILLERS, 6)]) for line in range(1100)]
    return encode_lines([*lines, *["a rare turn of phrase"] * 3], min_count=1)


def phrases_of(corpus):
    return {entry: count for entry, count in corpus.counts.items() if " " in entry}


@given(st.lists(st.lists(st.sampled_from("abc,"), min_size=1, max_size=12), min_size=1, max_size=12), st.integers(1, 3))
def test_sequences_are_counted_as_plain_python_does(lines, least):
    corpus = encode_lines(map(" ".join, lines), min_count=1)
    expected = Counter(
        tuple(line[at : at + size]) for line in lines for size in (2, 3) for at in range(len(line) - size + 1)
    )
    with mock.patch("lexanchor.text.sequences._BLOCK_TOKENS", 7):
        tree, counts = count_sequences(corpus, np.array([word != "," for word in corpus.words]), 3, least, [])
    sequences = [tuple(corpus.words[word] for word in row) for level in tree.levels[1:] for row in level]
    found = dict(zip(sequences, counts[len(corpus.words) :], strict=True))
    assert found == {words: count for words, count in expected.items() if count >= least and "," not in words}


def test_each_way_to_cut_a_text_is_drawn_in_proportion_to_its_odds():
    # Three words, over and over. The first two are unit 3, the last two unit 4, and all three unit 5.
    units = np.tile(np.int32([[0, 1, 2], [3, 4, ABSENT], [5, ABSENT, ABSENT]]), 20_000)
    odds = np.array([0, 0, 0, 2, 3, 4], np.float64)
    choices = draw_units(units, odds, np.random.default_rng(0).random(60_000, np.float32)).reshape(-1, 3)
    ways = [(0, 0, 0), (1, ABSENT, 0), (0, 1, ABSENT), (2, ABSENT, ABSENT)]
    np.testing.assert_allclose([(choices == way).all(axis=1).mean() for way in ways], [0.1, 0.2, 0.3, 0.4], atol=0.01)


def test_phrases_join_the_vocabulary_and_their_words_keep_counts_and_occurrences(plain):
    corpus = with_phrases(plain, [], 3, None, 0)
    assert phrases_of(corpus) == dict.fromkeys(PLANTED, 100)
    assert {word: corpus.counts[word] for word in plain.counts} == plain.counts
    assert list(corpus.count_array) == sorted(corpus.count_array, reverse=True)
    assert sorted(pieces(corpus)) == sorted(pieces(plain) * corpus.readings)
    trained = dict(zip(corpus.words, corpus.trained_counts, strict=True))
    assert all(30 < trained[phrase] < 85 for phrase in PLANTED)
    assert trained["paragraph"] + trained["paragraph style"] == pytest.approx(200, abs=2)


def test_a_users_phrase_is_taken_however_long_or_rare_if_the_text_has_it(plain):
    given = ["A rare  turn of phrase", "style paragraph", "no such words", "style"]
    assert phrases_of(with_phrases(plain, given, 3, None, 0)).keys() - PLANTED == {"a rare turn of phrase"}
    assert phrases_of(with_phrases(plain, given, 4, None, 0)).keys() == set(PLANTED)


@pytest.mark.parametrize("lines", [["a b"], ["a"], ["1 2 3"] * 50])
def test_a_text_without_phrases_stays_as_it_is(lines):
    corpus = encode_lines(lines, min_count=1)
    assert with_phrases(corpus, [], 1, None, 0) is corpus


def test_translated_sentences_stand_once_plain_and_once_with_the_vocabularys_phrases(plain):
    sentences = encode_lines(["a paragraph style", "the drop down list"] * 20, min_count=1)
    found = plain_and_joined(sentences, with_phrases(plain, [], 3, None, 0).counts, 0)
    assert pieces(found) == pieces(sentences) * 2
    assert phrases_of(found).keys() == {"paragraph style", "drop down list"}
    assert found.counts["paragraph"] + found.counts["paragraph style"] == 40


def test_a_phrase_is_found_however_it_is_spaced_and_among_lemmas():
    words = ["context", "menu", "context menu", "new_york"]
    find = WordFinder(Vectors(words, np.eye(4), text=TextSettings("en", lemmatizer="default"))).find
    assert [find(entry) for entry in ("Context\u00a0 Menus", "New York", "menu context")] == [2, 3, None]
    assert [find(entry) for entry in ("context_menu", "New_York", "menu_context")] == [2, 3, None]


def test_a_phrases_lemma_is_a_phrase_that_the_text_has():
    lemmas = {"menus": "menu", "united": "unite", "states": "state", "was": "be", "were": "be"}
    vocabulary = ["context menus", "united states", "was built", "were built", "context menu"]
    lemma = with_phrase_lemmas(lambda word: lemmas.get(word, word), vocabulary)
    expected = ["context menu", "united states", "was built", "was built", "context menu", "menu", "other menus"]
    assert [*map(lemma, [*vocabulary, "menus", "other menus"])] == expected


def test_a_compound_is_cut_into_commoner_words():
    ranks = {"menü": 50, "arbeit": 60, "blatt": 70, "kontext": 80, "kontextmenü": 300, "arbeitsblatt": 900}
    ranks |= {"einfach": 20, "ein": 5, "fach": 4000}
    assert [compound_parts(word, ranks) for word in ("kontextmenü", "arbeitsblatt", "einfach")] == [
        (80, 50),
        (60, 70),
        (),
    ]


@pytest.mark.parametrize("tokenizer", ["regex", "moses"])
def test_a_users_term_keeps_its_digits_hyphens_and_apostrophes(tokenizer):
    lines = ["open the drop-down list of Windows 10 by e-mail", "the user's guide , page 12"] * 3
    plain = encode_lines(lines, TextSettings("en", tokenizer=tokenizer), min_count=1)
    given = ["Drop-down list", "Windows 10", "E-mail", "user's guide"]
    corpus = with_phrases(plain, [*given, "drop-down menu"], 3, None, 0)
    assert [corpus.counts[word.lower()] for word in given] == [3] * 4
    assert corpus.counts.keys() - plain.counts.keys() <= set(map(str.lower, given))
    assert [corpus.words[WordFinder(corpus).find(word)] for word in given] == [word.lower() for word in given]
