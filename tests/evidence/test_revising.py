from unittest import mock

import numpy as np
import pytest
from noisy import made_up_words, noisy_model

import lexanchor
from lexanchor import Dictionary
from lexanchor.core.events import Note


@pytest.fixture(scope="module")
def fitted():
    model, gold = noisy_model(made_up_words(2))
    return lexanchor.fit_reranker(model), gold


def firsts(model, reverse=False):
    entries = lexanchor.translate(model, model.sides(reverse)[0].words, reverse=reverse)
    return [entry.candidates[0].word for entry in entries]


def review(model, gold, rows):
    shown = [(gold.pairs[row][0], first) for row, first in enumerate(firsts(model)) if row in rows]
    return Dictionary([gold.pairs[row] for row in rows], [pair for pair in shown if pair not in gold.pairs])


def test_one_verdict_needs_no_search_moves_next_to_nothing_and_is_reported(fitted, tmp_path):
    model, gold = fitted
    before, events = firsts(model), []
    row = next(row for row, first in enumerate(before) if first != gold.pairs[row][1])
    with mock.patch("lexanchor.retrieval.graph.sweep", side_effect=AssertionError):
        after = lexanchor.fit_reranker(model, dictionary=review(model, gold, [row]), callback=events.append)
    changed = np.flatnonzero(np.array(firsts(after)) != before)
    assert row in changed
    assert len(changed) < 0.02 * len(before)
    [said] = [event.message for event in events if isinstance(event, Note)]
    assert f"changed for {len(changed) - 1} of the 899 words that have no verdict" in said
    lexanchor.save(after, tmp_path / "model")
    assert firsts(lexanchor.load(tmp_path / "model"), True) == firsts(after, True)


def test_giving_the_same_review_again_changes_nothing(fitted):
    model, gold = fitted
    verdicts = review(model, gold, range(200))
    once = lexanchor.fit_reranker(model, dictionary=verdicts)
    twice = lexanchor.fit_reranker(once, dictionary=verdicts)
    assert firsts(twice) == firsts(once)
    others = Dictionary(gold.pairs[200:])
    assert lexanchor.evaluate(twice, others).p_at_1 >= lexanchor.evaluate(model, others).p_at_1 - 0.5
    confidences = twice.reranker.arrays["forward-confidences"]
    assert (np.diff(confidences) <= 0).all()
    assert confidences[:, 0].mean() == pytest.approx(model.reranker.arrays["forward-confidences"][:, 0].mean(), abs=0.1)


def test_a_rejection_that_is_taken_back_leaves_no_trace(fitted):
    model, _ = fitted
    pair = model.source.words[0], firsts(model)[0]
    rejected = lexanchor.fit_reranker(model, dictionary=Dictionary(rejected=[pair]))
    assert firsts(rejected)[0] != pair[1]
    accepted = lexanchor.fit_reranker(rejected, dictionary=Dictionary([pair]), keep_dictionary=True)
    assert accepted.reranker.arrays["forward-candidates"][0, 0] == model.target.index[pair[1]]


def test_a_verdict_carries_over_to_the_other_forms_of_its_word():
    meanings = np.random.default_rng(0).standard_normal((300, 16))
    meanings[1] = meanings[0]
    sides = [
        lexanchor.Vectors([*words, *made_up_words(seed)[:298]], meanings, text=lexanchor.TextSettings(language))
        for words, seed, language in ((["dog", "dogs"], 1, "en"), (["aaaa", "bbbb"], 2, None))
    ]
    model = lexanchor.fit_reranker(lexanchor.Alignment(*sides))
    after = lexanchor.fit_reranker(model, dictionary=Dictionary([("dog", "bbbb")], [("dog", "aaaa")]))
    [entry] = lexanchor.translate(after, ["dogs"], explain=True)
    assert entry.candidates[0].word == "bbbb"
    assert entry.candidates[0].reasons["verdicts"] > 0


def test_a_large_word_list_that_the_lists_lack_brings_a_new_search(fitted):
    model, gold = fitted
    turned = lexanchor.Vectors(model.target.words, model.target.matrix[:, ::-1], model.target.counts)
    lost = lexanchor.fit_reranker(lexanchor.Alignment(model.source, turned))
    found = lexanchor.fit_reranker(lost, dictionary=Dictionary(gold.pairs[:300]))
    assert lexanchor.evaluate(found, Dictionary(gold.pairs[300:])).p_at_1 > 25
