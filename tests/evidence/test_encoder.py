import numpy as np
import pytest
from languages import GOLD, SOURCE, TARGET
from noisy import WORDS, made_up_words, noisy_model

import lexanchor
from lexanchor import InputError, TrainSettings
from lexanchor.core.run import Run
from lexanchor.evidence.encoder_model import WordEncoder

SMALLEST = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def pretend(monkeypatch, source, target, noise):
    """Stand in for a model that gives translations the same vector, up to some noise."""
    rng = np.random.default_rng(5)
    meanings = rng.standard_normal((len(source), 48))
    table = {
        word: row + noise * rng.standard_normal(48)
        for side in (source, target)
        for word, row in zip(side, meanings, strict=True)
    }
    monkeypatch.setattr(
        "lexanchor.evidence.encoder.WordEncoder", lambda *_: lambda words: np.array([table[w] for w in words])
    )


@pytest.mark.parametrize(("noise", "gain"), [(1, 15), (100, -1.5)])
def test_an_encoder_helps_as_far_as_it_knows_the_language(monkeypatch, tmp_path, noise, gain):
    model, gold = noisy_model(made_up_words(2))
    pretend(monkeypatch, model.source.words, model.target.words, noise)
    before = lexanchor.evaluate(lexanchor.fit_reranker(model), gold).p_at_1
    lexanchor.save(lexanchor.fit_reranker(model, encoder="pretended"), tmp_path / "model")
    monkeypatch.setattr("lexanchor.evidence.encoder.WordEncoder", None)
    loaded = lexanchor.load(tmp_path / "model")
    for each in (loaded, lexanchor.fit_reranker(loaded)):
        assert lexanchor.evaluate(each, gold).p_at_1 > before + gain
    assert len(loaded.source) == WORDS


def test_an_encoder_that_only_knows_letters_gets_no_weight_from_shared_names(monkeypatch):
    model, _ = noisy_model([*made_up_words(1)[:300], *made_up_words(2)[300:]])
    letters = np.random.default_rng(0).standard_normal((8, 128, 48))

    def encode(words):
        return np.array([letters[np.arange(8), list(word.encode())].sum(axis=0) for word in words])

    monkeypatch.setattr("lexanchor.evidence.encoder.WordEncoder", lambda *_: encode)
    weights = lexanchor.fit_reranker(model, encoder="letters").reranker.parameters["weights"]
    assert 0 <= weights["encoder (letters)"]["similarity"] < 0.2


def test_an_encoder_seeds_training(monkeypatch, corpora):
    pretend(monkeypatch, SOURCE, TARGET, 1.1)
    settings = TrainSettings(init="none", dim=32, window=2, sample=0, epochs=3, reinductions=2)
    assert (
        lexanchor.evaluate(lexanchor.train(*corpora, settings, encoder="pretended"), GOLD, retrieval="csls").p_at_1 > 90
    )


def test_a_real_encoder_pairs_translations_and_encodes_each_word_once():
    pytest.importorskip("sentence_transformers")
    events = []
    encode = WordEncoder(SMALLEST, Run(threads=1, callback=events.append))
    words = ["perro", "montaña", "вода", "dog", "mountain", "water"]
    vectors = encode([*words, "dog"]).astype(np.float32)
    assert (vectors[:3] @ vectors[3:6].T).argmax(axis=1).tolist() == [0, 1, 2]
    assert events[-1].done == len(words)
    events.clear()
    np.testing.assert_array_equal(encode(words), vectors[:6])
    assert not events


def test_a_folder_that_is_no_encoder_is_refused_before_the_corpora_are_read(corpora, tmp_path):
    pytest.importorskip("sentence_transformers")
    events = []
    with pytest.raises(InputError, match="Cannot load the encoder"):
        lexanchor.train(*corpora, encoder=tmp_path, callback=events.append)
    assert not events
