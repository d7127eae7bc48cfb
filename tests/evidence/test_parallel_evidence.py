import numpy as np
import pytest
from corpus_tools import encode_lines, pieces
from hypothesis import given
from hypothesis import strategies as st
from languages import GOLD, SOURCE, TARGET, WORDS
from planted import planted_pair

import lexanchor
from lexanchor import InputError, SkipGramSettings, TrainSettings
from lexanchor.core.run import Run
from lexanchor.evidence.word_links import link_words
from lexanchor.kernels.word_links import NEAR, REACH, link_chances
from lexanchor.text.joining import joined_corpus
from lexanchor.text.parallel import read_parallel

SMALL = TrainSettings(dim=32, window=2, sample=0, epochs=3, reinductions=2)


def translated(lines=600, seed=0):
    """Return sentence pairs whose words are reordered, with a word that only they hold."""
    rng = np.random.default_rng(seed)
    pairs = []
    for at in range(lines):
        rows = rng.integers(0, WORDS, rng.integers(4, 14))
        swapped = rows[np.argsort(np.arange(len(rows)) + 2.5 * rng.random(len(rows)))]
        extra = (" agnus", " lamb") if at % 150 == 0 else ("", "")
        pairs.append((" ".join(SOURCE[i] for i in rows) + extra[0], " ".join(TARGET[i] for i in swapped) + extra[1]))
    return pairs


@pytest.fixture(scope="module")
def sentences(tmp_path_factory):
    path = tmp_path_factory.mktemp("parallel") / "verses.tsv"
    path.write_text("".join(f"{source}\t{target}\n" for source, target in translated()))
    return path


def first(model, word, **options):
    return lexanchor.translate(model, [word], **options)[0].candidates[0]


@given(st.integers(1, 12), st.integers(1, 20), st.integers(0, 100))
def test_the_link_chances_equal_numpy(words, size, seed):
    rng = np.random.default_rng(seed)
    emissions, unlinked, jumps = (rng.random(shape, np.float32) + 0.01 for shape in ((words, size), words, NEAR + 1))
    # State 0 is the place before the sentence. A word either jumps and links, or stays unlinked.
    distances = np.arange(size) - np.arange(-1, size)[:, None]
    moves = np.where(abs(distances) <= REACH, jumps[np.clip(distances + REACH, 0, NEAR)], 0) + jumps[NEAR] / size
    linking = [np.pad(moves.astype(float) * row, ((0, 0), (1, 0))) for row in emissions]
    steps = [links + stay * np.eye(size + 1) for links, stay in zip(linking, unlinked, strict=True)]
    before, after = [np.eye(size + 1)[0]], [np.ones(size + 1)]
    for step, back in zip(steps, steps[::-1], strict=True):
        before.append(before[-1] @ step)
        after.insert(0, back @ after[0])
    expected = [(before[j] @ linking[j] * after[j + 1])[1:] / before[-1].sum() for j in range(words)]
    np.testing.assert_allclose(link_chances(emissions, unlinked, jumps, np.zeros(NEAR + 1)), expected, rtol=1e-3)


def test_words_are_linked_to_their_translations_whatever_the_threads(sentences, monkeypatch):
    monkeypatch.setattr("lexanchor.evidence.word_links._CELLS_AT_ONCE", 2000)
    text = read_parallel([sentences], [], lexanchor.TextSettings(), lexanchor.TextSettings(), "utf-8", Run())
    classes = [np.arange(len(side.words)) for side in (text.source, text.target)]
    one, two = (link_words(text, *classes, Run(threads=threads)).toarray() for threads in (1, 2))
    np.testing.assert_array_equal(one, two)
    found = {word: text.target.words[column] for word, column in zip(text.source.words, one.argmax(1), strict=True)}
    assert found == {**dict(zip(SOURCE, TARGET, strict=True)), "agnus": "lamb"}
    assert (one.sum(axis=1) < text.source.count_array + 0.1).all()


def test_joined_text_keeps_every_sentence_and_its_words_within_the_limits():
    corpus, more = (encode_lines(lines, min_count=1) for lines in (["a b a", "c a"], ["d b b d", "e", "b e f"]))
    joined = joined_corpus(corpus, more, 2, None)
    assert joined.counts == {"b": 4, "a": 3, "d": 2, "e": 2, "c": 1}
    assert joined.words[:2] == ["b", "a"]
    assert pieces(joined) == ["a b a", "c a", "d b b d", "e", "b e"]


def test_parallel_text_alone_gives_a_dictionary(cli, tmp_path):
    files = [tmp_path / name for name in ("a.src", "a.tgt", "b.src", "b.tgt")]
    for path, lines in zip(
        files, (side for seed in (0, 1) for side in zip(*translated(300, seed), strict=True)), strict=True
    ):
        path.write_text("\n".join(lines))
    pairs = ["--parallel-pair", *files[:2], "--parallel-pair", *files[2:]]
    outcome = cli("train", *pairs, "-o", tmp_path / "model", "--epochs", 10)
    assert "600 sentence pairs" in outcome.stderr
    assert lexanchor.evaluate(lexanchor.load(tmp_path / "model"), GOLD).p_at_1 > 95
    assert cli("train", "--parallel-pair", files[0], "-o", tmp_path / "other").status == 2
    assert "--parallel" in cli("train", files[0], "-o", tmp_path / "other").stderr


@pytest.mark.parametrize("seed", range(3))
def test_sound_links_count_even_if_the_vectors_are_noise(sentences, seed):
    rng = np.random.default_rng(seed)
    model = lexanchor.Alignment(
        *(lexanchor.Vectors(words, rng.normal(size=(WORDS, 128))) for words in (SOURCE, TARGET))
    )
    assert lexanchor.evaluate(lexanchor.fit_reranker(model, parallel=sentences), GOLD).p_at_1 > 95


@pytest.mark.parametrize("saved", [False, True])
def test_its_words_join_both_vocabularies(corpora, sentences, tmp_path, saved):
    target = lexanchor.embed(corpora[1], SMALL.over(SkipGramSettings())) if saved else corpora[1]
    lexanchor.train(corpora[0], target, SMALL, parallel=[sentences], output=tmp_path / "model")
    model = lexanchor.load(tmp_path / "model")
    assert lexanchor.evaluate(model, GOLD).p_at_1 > 97
    assert first(model, "lamb", reverse=True).word == "agnus"
    found = first(model, "agnus", explain=True)
    assert (found.word, next(iter(found.reasons))) == ("lamb", "parallel text (verses.tsv)")
    if saved:
        np.testing.assert_array_equal(model.target.matrix[: len(target)], target.matrix)


def test_rerank_adds_it_to_a_finished_model_which_then_needs_the_file_no_more(corpora, sentences, tmp_path):
    model = lexanchor.train(*corpora, SMALL)
    assert not lexanchor.translate(model, ["agnus"])[0].known
    (copy := tmp_path / "copy.tsv").write_bytes(sentences.read_bytes())
    lexanchor.save(lexanchor.fit_reranker(model, parallel=copy), tmp_path / "model")
    copy.unlink()
    assert first(lexanchor.fit_reranker(lexanchor.load(tmp_path / "model")), "agnus").word == "lamb"


def test_a_resumed_run_links_nothing_again_and_refuses_other_sentences(corpora, sentences, tmp_path):
    def stop(event):
        if isinstance(event, lexanchor.Reinduction):
            raise KeyboardInterrupt

    options = {"parallel": sentences, "output": tmp_path / "model", "threads": 1}
    with pytest.raises(KeyboardInterrupt):
        lexanchor.train(*corpora, SMALL, callback=stop, **options)
    with pytest.raises(InputError, match="parallel 1"):
        lexanchor.train(*corpora, SMALL, resume=True, output=options["output"])
    events = []
    resumed = lexanchor.train(*corpora, SMALL, resume=True, callback=events.append, **options)
    assert "Linking words" not in {getattr(event, "stage", "") for event in events}
    unbroken = lexanchor.train(*corpora, SMALL, parallel=sentences, threads=1)
    np.testing.assert_equal(dict(resumed.reranker.arrays), dict(unbroken.reranker.arrays))


def test_misuse_is_refused_before_training(corpora, sentences, tmp_path):
    (swapped := tmp_path / "swapped.tsv").write_text(
        "".join(f"{target}\t{source}\n" for source, target in translated())
    )
    for settings, options, message in [
        (SMALL, {"parallel": swapped}, "swapped"),
        (SMALL, {"parallel": tmp_path / "missing.tsv"}, "missing.tsv"),
        (SMALL, {"parallel": [corpora]}, "parallel_pairs"),
        (SMALL, {"parallel_pairs": corpora}, "list of pairs"),
        (TrainSettings(recipe="anchoring"), {"parallel": sentences}, "rerank"),
    ]:
        events = []
        with pytest.raises(InputError, match=message):
            lexanchor.train(*corpora, settings, callback=events.append, **options)
        assert not any("Training" in getattr(event, "stage", "") for event in events)


def finished_model(**options):
    """Return well aligned vectors of the two languages, capitalised as in a downloaded file."""
    sides = zip((SOURCE, TARGET), planted_pair(WORDS), strict=True)
    source, target = (lexanchor.Vectors(list(map(str.title, words)), side.matrix) for words, side in sides)
    return lexanchor.map_vectors(source, target, "procrustes", **options)


def test_its_words_are_ranked_although_the_model_searches_few(sentences):
    model = lexanchor.fit_reranker(finished_model(search_vocab=100), parallel=sentences)
    assert first(model, "agnus").word == "lamb"
    assert first(model, SOURCE[-1]).confidence > 0.5
    assert model.reranker.arrays["evidence-0-forms-sources"].min() >= 0


def test_other_sentences_in_a_file_of_the_same_name_replace_nothing(sentences, tmp_path):
    (other := tmp_path / sentences.name).write_text("".join(f"{a}\t{b}\n" for a, b in translated(seed=1)))
    model = finished_model()
    for path in (sentences, other, other, sentences):
        model = lexanchor.fit_reranker(model, parallel=path)
    assert len(model.reranker.parameters["evidence"]) == 2
