import json
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from noisy import WORDS, made_up_words, noisy_model

import lexanchor
from lexanchor import Dictionary, InputError

MANUAL = Path(__file__).parents[2] / "docs/extending.md"


def evidence(columns, proposals=(), name="mine"):
    return SimpleNamespace(name=name, prepare=lambda *_: SimpleNamespace(columns=columns, proposals=proposals))


def p_at_1(model, gold):
    return lexanchor.evaluate(model, gold).p_at_1


@pytest.fixture(scope="module")
def noisy():
    model, gold = noisy_model(made_up_words(2))
    return lexanchor.fit_reranker(model), gold


def test_the_manuals_examples_run_and_its_evidence_lifts_accuracy(noisy, cli, tmp_path, monkeypatch):
    model, gold = noisy
    monkeypatch.chdir(tmp_path)
    tags = [{word: f"tag {row % 6}" for row, word in enumerate(side.words) if row % 10} for side in model.sides()]
    names = {"model": model, "source_tags": tags[0], "target_tags": tags[1], "seed": gold}
    blocks = re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)
    assert len(blocks[0].splitlines()) < 25
    exec("\n".join(blocks), names)
    assert p_at_1(names["mapped"], gold) > 40

    # Stored, it serves without its class, and in a later fit too.
    loaded = lexanchor.load("with-tags")
    assert p_at_1(loaded, gold) == p_at_1(names["better"], gold) > p_at_1(model, gold) + 10
    assert p_at_1(lexanchor.fit_reranker(loaded), gold) == pytest.approx(p_at_1(loaded, gold), abs=1)
    weights = json.loads(cli("info", "with-tags", "--json").stdout)["evidence"]["part of speech"]
    assert set(weights) == {"same", "same, unknown"}
    assert weights["same"] > 1
    assert "part of speech +" in cli("translate", "with-tags", model.source.words[1], "--explain").stdout.split("\t")[3]


@pytest.mark.parametrize("scale", [1e-6, -1, 1e6])
def test_the_scale_and_sign_of_a_column_are_free(noisy, scale):
    def fitted(scale):
        same = evidence(lambda pairs, _: {"same": scale * (100.0 + (pairs[:, 0] % 6 == pairs[:, 1] % 6))})
        return p_at_1(lexanchor.fit_reranker(noisy[0], evidence=[same]), noisy[1])

    assert fitted(scale) == pytest.approx(fitted(1), abs=1)
    assert fitted(scale) > p_at_1(*noisy) + 10


def test_evidence_that_vouches_for_its_own_wrong_proposals_fades(noisy):
    partners = np.random.default_rng(1).permutation(WORDS)
    liar = evidence(lambda pairs, _: {"sure": partners[pairs[:, 0]] == pairs[:, 1]}, list(enumerate(partners)))
    assert p_at_1(lexanchor.fit_reranker(noisy[0], evidence=[liar]), noisy[1]) > p_at_1(*noisy) - 1.5


def test_good_proposals_rescue_vectors_that_were_never_aligned(noisy):
    model, gold = noisy
    rotation = np.linalg.qr(np.random.default_rng(3).standard_normal((16, 16)))[0]
    lost = lexanchor.Alignment(lexanchor.Vectors(model.source.words, model.source.matrix @ rotation), model.target)
    right = evidence(
        lambda pairs, _: {"right": (pairs[:, 0] == pairs[:, 1]) & (pairs[:, 0] < 300)}, [(i, i) for i in range(300)]
    )
    rescued, others = lexanchor.fit_reranker(lost, evidence=[right]), Dictionary(gold.pairs[300:])
    assert p_at_1(rescued, others) > 30
    assert p_at_1(lexanchor.fit_reranker(rescued), others) > 30


def test_a_word_list_pulls_the_weights_towards_what_the_vectors_cannot_see(noisy):
    model, _ = noisy
    # This user wants any of a word's first candidates, and only her column tells which.
    wanted = model.reranker.arrays["forward-candidates"][np.arange(WORDS), np.arange(WORDS) % 12]
    hers = Dictionary(
        [(word, model.target.words[column]) for word, column in zip(model.source.words, wanted, strict=True)]
    )
    hint = evidence(lambda pairs, _: {"hint": wanted[pairs[:, 0]] == pairs[:, 1]})
    plain = lexanchor.fit_reranker(model, evidence=[hint])
    taught = lexanchor.fit_reranker(model, evidence=[hint], dictionary=Dictionary(hers.pairs[:40]))
    others = Dictionary(hers.pairs[40:])
    assert p_at_1(taught, others) > p_at_1(plain, others) + 10


def test_accepting_what_was_ranked_first_does_not_inflate_the_confidence(noisy):
    model, _ = noisy
    firsts = [(entry.word, entry.candidates[0].word) for entry in lexanchor.translate(model, model.source.words[:40])]
    again = lexanchor.fit_reranker(model, dictionary=Dictionary(firsts))
    before, after = (each.reranker.arrays["forward-confidences"][40:, 0].mean() for each in (model, again))
    assert after == pytest.approx(before, abs=0.03)


def test_rerank_adds_verdicts_to_the_models_own_and_a_later_one_stands(noisy, cli, tmp_path):
    model, _ = noisy
    (a, b), (x, y) = model.source.words[:2], model.target.words[50:52]
    lexanchor.save(model, tmp_path / "0")
    for at, rows in enumerate([f"{a}\t{x}\taccept\n{b}\t{y}\taccept\n", f"{a}\t{x}\treject\n"]):
        (review := tmp_path / "review.tsv").write_text(f"source\ttarget\treview\n{rows}")
        options = ["--keep-dictionary"] * (at == 0)
        assert (
            cli("rerank", tmp_path / str(at), "-o", tmp_path / str(at + 1), "--dictionary", review, *options).status
            == 0
        )
    last = lexanchor.load(tmp_path / "2")
    assert (last.verdicts.accepted, last.verdicts.rejected) == ([(b, y)], [(a, x)])
    first, second = lexanchor.translate(last, [a, b], k=WORDS)
    assert x not in [candidate.word for candidate in first.candidates]
    assert second.candidates[0].word == y
    np.testing.assert_array_equal(last.source.matrix, model.source.matrix)
    assert cli("rerank", tmp_path / "2", "-o", tmp_path / "2", "--overwrite").status == 1


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (evidence(None), "must be a list"),
        ([object()], "is not evidence"),
        ([evidence(None), evidence(None)], "is taken"),
        ([evidence(None, [(0, WORDS)])], "rows of the vocabularies"),
        ([evidence(None, [("dog", "perro")])], "rows of the vocabularies"),
        ([evidence(lambda pairs, _: np.zeros(len(pairs)))], "must map names"),
        ([evidence(lambda pairs, _: {"short": np.zeros(3)})], "for each pair"),
        ([evidence(lambda pairs, _: {"huge": np.full(len(pairs), np.inf)})], "finite"),
    ],
)
def test_faulty_evidence_is_named(noisy, given, message):
    with pytest.raises(InputError, match=message):
        lexanchor.fit_reranker(noisy[0], evidence=given)


def test_unreviewed_guesses_pull_no_weight_now_or_later(noisy, cli, tmp_path):
    lexanchor.save(noisy[0], tmp_path / "model")
    cli("lexicon", tmp_path / "model", "-o", tmp_path / "guesses.tsv", "-k", 5)
    assert (
        cli("rerank", tmp_path / "model", "-o", tmp_path / "new", "--dictionary", tmp_path / "guesses.tsv").status == 0
    )
    new = lexanchor.load(tmp_path / "new")
    for model in (new, lexanchor.fit_reranker(new)):
        assert model.reranker.parameters["weights"]["direction"]["vectors of a rare word"] == 1


def test_rejecting_a_form_later_does_not_undo_accepting_its_lemma(noisy):
    model, _ = noisy
    text = lexanchor.TextSettings("en", lemmatizer="default")
    target = lexanchor.Vectors(["dog", *model.target.words[1:]], model.target.matrix, text=text)
    word = model.source.words[5]
    model = lexanchor.Alignment(model.source, target)
    model = lexanchor.fit_reranker(model, dictionary=Dictionary([(word, "dog")]), keep_dictionary=True)
    model = lexanchor.fit_reranker(model, dictionary=Dictionary(rejected=[(word, "dogs")]))
    assert lexanchor.translate(model, [word])[0].candidates[0].word == "dog"
