from dataclasses import replace

import numpy as np
import pytest
from noisy import WORDS, made_up_words, noisy_model
from scipy.special import logsumexp

import lexanchor
from lexanchor import Dictionary, TextSettings, Vectors, Vocabulary
from lexanchor.core.run import Run
from lexanchor.core.transform import unit_rows
from lexanchor.evidence.blending import Pull, Relatives
from lexanchor.evidence.correspondences import correspondence
from lexanchor.evidence.direction import WEIGHTS, direction_columns
from lexanchor.evidence.growing import loans
from lexanchor.evidence.kinds import gather
from lexanchor.evidence.scoring import Engine
from lexanchor.retrieval.graph import candidate_graph
from lexanchor.retrieval.spelling import lookalikes, similarities, skeletons, sound_key, soundalikes

TO_CYRILLIC = str.maketrans("abdeiklmnoprstu", "абдеиклмнопрсту")


def vocabulary(words, language=None):
    return Vocabulary(words, np.full(len(words), 1000), TextSettings(language))


def bonuses(asked, offered, rows, columns):
    found = direction_columns(asked, offered, np.array(rows), np.array(columns), np.zeros(len(rows)))
    return sum(weight * column for weight, column in zip(WEIGHTS.values(), found, strict=True))


def spelling_weight(model):
    """Return what a near-identical spelling adds to the log odds."""
    weights = model.reranker.parameters["weights"]["spelling"]
    return sum(weights[f"alike over {threshold}"] * (0.9 - threshold) for threshold in (0.3, 0.5, 0.7))


def test_spelling_counts_across_scripts_and_fades_between_unrelated_languages():
    related, gold = noisy_model([(word[:-1] + "a").translate(TO_CYRILLIC) for word in made_up_words(1)])
    related = lexanchor.fit_reranker(related)
    assert lexanchor.evaluate(related, gold, retrieval="csls").p_at_1 < 70
    assert lexanchor.evaluate(related, gold).p_at_1 > 97
    assert lexanchor.evaluate(related, gold.reversed(), reverse=True).p_at_1 > 97
    assert spelling_weight(related) > 3

    unrelated, gold = noisy_model(made_up_words(2))
    by_csls, reranked = (lexanchor.evaluate(unrelated, gold, retrieval=name).p_at_1 for name in ("csls", "rerank"))
    assert reranked > by_csls - 1
    assert spelling_weight(lexanchor.fit_reranker(unrelated)) < 1


def test_confidence_falls_down_each_list_and_tells_right_from_wrong():
    model, gold = noisy_model(made_up_words(2))
    entries = lexanchor.translate(lexanchor.fit_reranker(model), model.source.words, k=40)
    confidences = np.array([[candidate.confidence for candidate in entry.candidates] for entry in entries])
    assert ((confidences >= 0) & (confidences <= 1)).all()
    assert (np.diff(confidences) <= 0).all()
    right = np.array([entry.candidates[0].word == pair[1] for entry, pair in zip(entries, gold.pairs, strict=True)])
    assert confidences[right, 0].mean() > confidences[~right, 0].mean() + 0.1


def test_the_graph_equals_numpy():
    rng = np.random.default_rng(0)
    x, z = (unit_rows(rng.standard_normal((count, 8), np.float32)) for count in (40, 50))
    cosines = x @ z.T
    near = (cosines >= np.sort(cosines, axis=1)[:, [-10]]) | (cosines >= np.sort(cosines, axis=0)[-10])
    extra = np.array([np.argwhere(near)[0], np.argwhere(~near)[0]])
    graph = candidate_graph(x, z, 10, extra, Run())
    assert graph.pairs(graph.near).tolist() == np.argwhere(near).tolist()
    assert graph.pairs(~graph.near).tolist() == extra[1:].tolist()
    csls = 2 * cosines - np.sort(cosines, 1)[:, -10:].mean(1, keepdims=True) - np.sort(cosines, 0)[-10:].mean(0)
    rows, columns = graph.sources.words, graph.targets.words
    np.testing.assert_allclose(graph.csls, csls[rows, columns], atol=1e-5)
    dense = np.full(csls.shape, -np.inf)
    dense[rows, columns] = graph.csls
    np.testing.assert_allclose(graph.targets.log_total(graph.csls), logsumexp(dense, axis=0)[columns], atol=1e-5)
    assert columns[graph.sources.top(graph.csls, 3)].tolist() == np.argsort(-dense)[:, :3].tolist()


def test_a_pair_cannot_vouch_for_its_own_correspondence():
    classes = np.array([0, 0, 0, 1, 2, 3, 4, 5, 6, 7])
    shared, alone = correspondence(classes, classes, np.array([[0, 0], [3, 3]]), np.column_stack([np.arange(10)] * 2))
    assert shared == pytest.approx(np.log((2 + 0.5) / (3 * 3 / 10 + 0.5)))
    assert alone < 0


def test_a_rare_word_moves_towards_its_relatives_and_others_stay():
    words = ["walking", "walked", "table", "1234", "12345", "电脑", "电话"]
    relatives = Relatives(words, np.array([10**6, 3, 3, 3, 3, 100, 3]), np.arange(7))
    rows = unit_rows(np.eye(7, dtype=np.float32) + 0.5)
    moved = unit_rows(relatives.blend(rows, Pull(12, 0.3)))
    assert moved[1] @ rows[0] > 0.98 > rows[1] @ rows[0]
    assert moved[6] @ rows[5] > 0.98
    np.testing.assert_allclose(moved[[0, 2, 3, 4]], rows[[0, 2, 3, 4]], atol=0.01)
    meaningless = np.eye(7, dtype=np.float32)
    np.testing.assert_allclose(relatives.blend(meaningless, Pull(12, 0.3)), meaningless, atol=1e-5)


def test_forms_of_one_lemma_are_relatives_however_they_are_spelled():
    relatives = Relatives(["go", "went", "table"], np.array([10**6, 3, 3]), np.array([0, 0, 1]))
    rows = unit_rows(np.eye(3, dtype=np.float32) + 0.5)
    moved = unit_rows(relatives.blend(rows, Pull(12, 0.3)))
    assert moved[1] @ rows[0] > 0.98 > rows[1] @ rows[0]
    np.testing.assert_allclose(moved[2], rows[2], atol=1e-5)


def test_spelling_ignores_accents_case_and_script():
    source, target = skeletons(["Nación", "москва", "agua"]), skeletons(["water", "moskva", "nation"])
    np.testing.assert_allclose(similarities(source, target[::-1]), [5 / 6, 1, 2 / 9], rtol=1e-6)
    assert sorted(lookalikes(source, target).tolist()) == [[0, 2], [1, 1]]


def test_loans_are_found_by_their_consonants_in_another_script():
    source, target = (
        skeletons(["स्टेशन", "पानी", "डॉक्टर", "компьютер"]),
        skeletons(["doctor", "water", "computer", "station"]),
    )
    keys = (np.array(list(map(sound_key, side)), object) for side in (source, target))
    assert sorted(soundalikes(source, target, *keys).tolist()) == [[0, 3], [2, 0], [3, 2]]


def test_a_word_that_is_commoner_in_the_other_language_is_taken_for_a_quotation():
    source, target = vocabulary([*made_up_words(1), "the"]), vocabulary(["the", *made_up_words(2)])
    forward, backward = bonuses(source, target, [WORDS] * 2, [0, 1]), bonuses(target, source, [0, 1], [WORDS] * 2)
    assert forward[0] > forward[1] + 5
    assert backward[0] < backward[1]


def test_a_dictionary_form_is_preferred_and_more_so_for_a_dictionary_form():
    def with_codes(source, target):
        asked, offered = vocabulary(["casa", "casas"], source), vocabulary(["houses", "house"], target)
        return bonuses(asked, offered, [0, 1, 0, 1], [0, 0, 1, 1])

    change = with_codes("es", "en") - with_codes(None, None)
    assert change[0] < change[1] < change[2] == change[3] == 0


def test_a_noun_that_looks_like_a_verb_form_is_a_dictionary_form():
    words = vocabulary(["Buch", "Bücher", "haus", "häuser", "ging"], "de")
    assert words.inflected.tolist() == [False, True, False, True, True]


def test_without_a_lemmatiser_an_ending_that_many_words_take_is_learned():
    stems = made_up_words(1)[:150]
    words = vocabulary([*stems, *(stem + "ya" for stem in stems), *(stem + "wo" for stem in stems[:20]), "zzzzya"])
    assert words.lemmas == [*stems, *stems, *words.words[300:]]


@pytest.mark.parametrize(
    ("counts", "like"),
    [
        (np.zeros(WORDS, int), None),
        (np.ones(WORDS, int), None),
        (np.full(WORDS, 1 / WORDS), None),
        ([250] * WORDS, np.full(WORDS, 250)),
        (np.full(WORDS, 250, np.uint8), np.full(WORDS, 250)),
    ],
)
def test_placeholder_counts_are_no_counts_and_their_type_does_not_matter(counts, like):
    model, _ = noisy_model(made_up_words(2))
    found, expected = (
        lexanchor.fit_reranker(replace(model, source=replace(model.source, counts=each))).reranker.arrays
        for each in (counts, like)
    )
    np.testing.assert_equal(found, expected)


def test_a_rare_word_goes_by_spelling_where_a_common_one_goes_by_its_vector(monkeypatch):
    monkeypatch.setattr(Relatives, "blend", lambda self, rows, pull: rows)
    model, gold = noisy_model([word[:-2] + "aa" for word in made_up_words(1)])
    # The last hundred words get one another's vectors.
    matrix = np.concatenate([model.target.matrix[:-100], np.roll(model.target.matrix[-100:], 1, axis=0)])
    target = Vectors(model.target.words, matrix, model.target.counts)

    def accuracy(count):
        source = Vectors(model.source.words, model.source.matrix, np.repeat([10_000, count], [WORDS - 100, 100]))
        reranked = replace(model, source=source, target=target, reranker=None)
        reranked = lexanchor.fit_reranker(reranked)
        return lexanchor.evaluate(reranked, Dictionary(gold.pairs[-100:])).p_at_1

    assert accuracy(3) > accuracy(10_000) + 10


@pytest.mark.parametrize("related", [True, False])
def test_words_that_sound_alike_seed_only_if_their_vectors_go_together(related):
    model, _ = noisy_model([word.translate(TO_CYRILLIC) for word in made_up_words(1)])
    x, z = (unit_rows(side.matrix) for side in model.sides())
    z = z if related else unit_rows(np.random.default_rng(3).standard_normal(z.shape, np.float32))
    engine = Engine(gather(*(vocabulary(side.words) for side in model.sides()), (), Run()), WORDS, Run())
    pairs = loans(engine, x, z)
    assert (len(pairs) > 100) == related
    assert np.count_nonzero(pairs[:, 0] != pairs[:, 1]) < 10
