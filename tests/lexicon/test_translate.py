from dataclasses import replace

import numpy as np
import pytest
from planted import planted_pair

import lexanchor
from lexanchor import Alignment, Dictionary, TextSettings, Vectors
from lexanchor.core.transform import unit_rows
from lexanchor.core.verdicts import Verdicts
from lexanchor.lexicon import ranking


def words_of(entry):
    return [candidate.word for candidate in entry.candidates]


@pytest.mark.parametrize("direct_scores", [0, 10**9])
@pytest.mark.parametrize("search_vocab", [100, 70])
def test_csls_and_cosine_equal_numpy(monkeypatch, direct_scores, search_vocab):
    monkeypatch.setattr(ranking, "_DIRECT_SCORES", direct_scores)
    source, target = planted_pair(100)
    cosines = unit_rows(source.matrix) @ unit_rows(target.matrix[:search_vocab]).T
    source_hubness = np.sort(cosines, axis=1)[:, -10:].mean(axis=1)
    target_hubness = np.sort(cosines[:search_vocab], axis=0)[-10:].mean(axis=0)
    alignment = Alignment(source, target, search_vocab=search_vocab)
    for retrieval, scores in (("cosine", cosines), ("csls", 2 * cosines - source_hubness[:, None] - target_hubness)):
        for entry, row in zip(
            lexanchor.translate(alignment, source.words, 4, retrieval=retrieval), scores, strict=True
        ):
            assert words_of(entry) == [target.words[column] for column in np.argsort(-row)[:4]]
            np.testing.assert_allclose([each.score for each in entry.candidates], -np.sort(-row)[:4], atol=1e-5)


def test_candidates_that_share_a_lemma_merge_at_the_best_rank_and_the_list_is_refilled():
    forms = [*(f"run{number}" for number in range(30)), "walk1", "walk2", "swim1"]
    angles = np.arange(len(forms)) / 30
    target = Vectors(forms, np.column_stack([np.cos(angles), np.sin(angles)]))
    alignment = Alignment(Vectors(["correr"], [[1, 0]]), target)
    options = {"retrieval": "cosine", "lemmatize_output": True, "lemmatizer": lambda word: word.rstrip("0123456789")}
    (entry,) = lexanchor.translate(alignment, ["correr"], 5, **options)
    assert words_of(entry) == ["run", "walk", "swim"]
    assert entry.candidates[0].score == pytest.approx(1)


def test_words_are_found_as_people_type_them():
    vectors = Vectors(["Haus", "Rosa", "rosa", "río"], np.eye(4))
    entries = lexanchor.translate(Alignment(vectors, vectors), ["haus", "Rosa", "rosa", "RI\u0301O", "mar"])
    assert list(map(words_of, entries)) == [["Haus"], ["Rosa"], ["rosa"], ["río"], []]
    assert [entry.known for entry in entries] == [True] * 4 + [False]


@pytest.fixture(scope="module")
def spanish():
    source = Vectors(["gato", "perros", "biblioteca", "agua"], np.eye(4), text=TextSettings("es"))
    target = Vectors(["cat", "dogs", "library", "water", "philosophy"], np.eye(5, 4), text=TextSettings("en"))
    return lexanchor.fit_reranker(Alignment(source, target))


@pytest.mark.parametrize(
    ("word", "translation", "fallback", "via"),
    [
        ("gatos", "cat", "lemma", "gato"),
        ("perro", "dogs", "lemma", "perros"),
        ("bibloteca", "library", "spelling", "biblioteca"),
        ("philosophie", "philosophy", "spelling", None),
    ],
)
def test_unknown_words_get_a_marked_fallback(spanish, word, translation, fallback, via):
    (entry,) = lexanchor.translate(spanish, [word])
    assert (words_of(entry), entry.known, entry.fallback, entry.via) == ([translation], False, fallback, via)
    assert entry.candidates[0].confidence is None
    assert not lexanchor.translate(spanish, [word], fallback=False)[0].candidates


def test_verdicts_hold_for_unknown_words_too(spanish):
    reviewed = replace(spanish, verdicts=Verdicts([("Buenos días", "good morning")], [("gatos", "cat")], kept=True))
    phrase, guessed, hopeless = lexanchor.translate(reviewed, ["buenos días", "gatos", "zzzz"])
    assert (words_of(phrase), phrase.fallback) == (["good morning"], None)
    assert words_of(guessed) != ["cat"]
    assert (hopeless.candidates, hopeless.fallback) == ((), None)


def test_a_guess_follows_the_verdicts_on_its_stand_in(spanish):
    reviewed = replace(spanish, verdicts=Verdicts([("gato", "water")], [("gato", "cat")], kept=True))
    (entry,) = lexanchor.translate(reviewed, ["gatos"], 5)
    assert (words_of(entry)[0], len(entry.candidates), entry.candidates[0].accepted) == ("water", 4, False)
    assert "cat" not in words_of(entry)


MEETINGS = Alignment(Vectors(["reunión"], [[4, 3, 2, 1]]), Vectors(["meetings", "meeting", "talks", "talk"], np.eye(4)))
LEMMAS = {"meetings": "meeting", "meeting": "meet", "talks": "talk"}.get


@pytest.mark.parametrize(
    ("accepted", "rejected", "expected"),
    [
        ([], ["meeting"], ["talk"]),
        ([], ["talks"], ["meeting", "meet", "talk"]),
        (["meeting"], [], ["meeting", "meet", "talk"]),
        (["talks"], [], ["talk", "meeting", "meet"]),
        (["talks"], ["talk"], ["talks", "meeting", "meet"]),
    ],
)
def test_verdicts_hold_among_output_lemmas(accepted, rejected, expected):
    seed = Dictionary(*([("reunión", word) for word in words] for words in (accepted, rejected)))
    model = replace(MEETINGS, verdicts=Verdicts(seed.pairs, seed.rejected, kept=True))
    (entry,) = lexanchor.translate(model, ["reunión"], 3, retrieval="cosine", lemmatize_output=True, lemmatizer=LEMMAS)
    assert words_of(entry) == expected
    assert {each.word for each in entry.candidates if each.accepted} == set(accepted) & set(expected)


def test_a_lemmatised_vocabulary_is_not_lemmatised_again():
    target = Vectors(["meeting"], [[1]], text=TextSettings(lemmatizer=LEMMAS))
    (entry,) = lexanchor.translate(Alignment(Vectors(["reunión"], [[1]]), target), ["reunión"], lemmatize_output=True)
    assert words_of(entry) == ["meeting"]
