import numpy as np
import pytest
from noisy import WORDS, made_up_words
from planted import accuracy, planted_pair, true_dictionary

import lexanchor
from lexanchor import Dictionary, InputError
from lexanchor.core.run import Run
from lexanchor.mapping.contrastive import ContrastiveLoss


def test_the_contrastive_gradient_is_that_of_the_papers_loss():
    rng = np.random.default_rng(0)
    x, z, *maps = (rng.standard_normal(shape, np.float32) for shape in ((40, 5), (50, 5), (5, 5), (5, 5)))
    pairs = np.array([(0, 0), (0, 7), (3, 3), (39, 49)])
    lengths = np.outer(np.linalg.norm(x @ maps[0], axis=1), np.linalg.norm(z @ maps[1], axis=1))
    start = x @ maps[0] @ (z @ maps[1]).T / lengths
    pairs[2, 1] = start[3].argmax()  # a partner that is among the nearest words

    def reference(both):
        scores, total = np.exp(x @ both[0] @ (z @ both[1]).T / lengths), 0
        for i, j in pairs:
            targets = [each for each in np.argsort(-start[i]) if each != j][:6]
            sources = [each for each in np.argsort(-start[:, j]) if each != i][:6]
            total -= np.log(scores[i, j] / (scores[i, j] + scores[i, targets].sum() + scores[sources, j].sum()))
        return total / len(pairs)

    loss = ContrastiveLoss(x, z, pairs, Run(threads=1))
    loss.mine(maps, 6)
    nudges = 1e-6 * np.eye(50).reshape(50, 2, 5, 5)
    numerical = [(reference(maps + nudge) - reference(maps - nudge)) / 2e-6 for nudge in nudges]
    assert np.ravel(loss.gradients(maps)) == pytest.approx(numerical, abs=1e-5)


def test_contrastive_refinement_grows_a_small_seed_and_learns_no_rejected_pair():
    source, target = planted_pair(noise=0.4, shared=0)
    seed = Dictionary(true_dictionary(source, target, range(18)).pairs, [("s100", "t100")])
    plain = lexanchor.map_vectors(source, target, "vecmap", dictionary=seed)
    refined = lexanchor.map_vectors(source, target, "contrastive", dictionary=seed, settings={"negatives": 20})
    assert accuracy(refined) > accuracy(plain) + 0.05
    assert ("s101", "t101") in refined.dictionary.pairs and ("s100", "t100") not in refined.dictionary.pairs
    once = lexanchor.map_vectors(source, target, "contrastive", dictionary=seed, self_learning=False)
    assert once.dictionary.pairs == seed.pairs


def test_the_encoder_alone_takes_only_the_words(monkeypatch, tmp_path):
    monkeypatch.setattr("lexanchor.recipes.encoder_alone.import_extra", lambda *_: None)
    source, target = planted_pair(shared=0)
    meanings = np.random.default_rng(0).standard_normal((400, 20))
    monkeypatch.setattr(
        "lexanchor.recipes.encoder_alone.WordEncoder",
        lambda *_: lambda words: np.array([meanings[int(word[1:])] + 3 * (word[0] == "s") for word in words]),
    )
    narrow = lexanchor.Vectors(target.words, target.matrix[:, :3])
    lexanchor.save(lexanchor.map_vectors(source, narrow, "encoder"), tmp_path / "model")
    model = lexanchor.load(tmp_path / "model")
    assert model.source.dim == 20 and accuracy(model) == 1
    with pytest.raises(InputError, match="takes no seed"):
        lexanchor.map_vectors(source, target, "encoder", init="identical")


def test_the_reranker_does_not_trade_an_encoders_answers_for_false_friends(monkeypatch, tmp_path):
    words, rng = made_up_words(1), np.random.default_rng(0)
    # Words come in twos of like meaning. A fifth are spelled as the other's translation, and are a little less sure.
    translations = [words[at ^ (at % 10 < 2)] for at in range(WORDS)]
    meanings = rng.standard_normal((WORDS // 2, 32)).repeat(2, axis=0) + 0.5 * rng.standard_normal((WORDS, 32))
    noise = np.where(np.arange(WORDS) % 10 < 2, 0.3, 0.1)[:, None] * rng.standard_normal(meanings.shape)
    monkeypatch.setattr("lexanchor.recipes.encoder_alone.import_extra", lambda *_: None)
    monkeypatch.setattr(
        "lexanchor.recipes.encoder_alone.WordEncoder", lambda *_: lambda _: np.vstack([meanings, meanings + noise])
    )
    lexanchor.save(lexanchor.map_vectors((words, meanings), (translations, meanings), "encoder"), tmp_path / "model")
    gold = list(zip(words, translations, strict=True))
    assert lexanchor.evaluate(lexanchor.fit_reranker(tmp_path / "model"), gold).p_at_1 > 90  # spelling alone gets 80
