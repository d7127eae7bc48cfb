import json
from dataclasses import replace

import numpy as np
import pytest
from languages import GOLD, SHARED, SOURCE, TARGET, write_topical_text

import lexanchor
from lexanchor import Dictionary, InputError, SkipGramSettings, TrainSettings

SMALL = TrainSettings(recipe="anchoring", dim=32, window=2, sample=0, epochs=3, runs=2, reinductions=4)


def train(corpora, settings=SMALL, **options):
    return lexanchor.train(*corpora, settings, threads=1, **options)


def accuracy(alignment, **options):
    return lexanchor.evaluate(alignment, GOLD, **options).p_at_1


@pytest.fixture(scope="module")
def anchored(corpora):
    return train(corpora)


@pytest.fixture(scope="module")
def target_folder(corpora, tmp_path_factory):
    folder = tmp_path_factory.mktemp("target") / "vectors"
    lexanchor.embed(corpora[1], SkipGramSettings(dim=32, window=2, sample=0, epochs=3), output=folder, threads=1)
    return folder


def test_self_learning_grows_a_seed_of_numerals_into_the_whole_dictionary(corpora, anchored):
    basic = train(corpora, replace(SMALL, reinductions=0))
    assert len(basic.dictionary) == SHARED
    assert not basic.history
    assert accuracy(basic) < 92 < 97 < accuracy(anchored)
    assert [(record["run"], record["step"]) for record in anchored.history] == [
        (run, step) for run in (1, 2) for step in (1, 2, 3, 4)
    ]
    assert anchored.history[-1]["size"] == len(anchored.dictionary)


def test_the_source_reads_as_many_tokens_as_the_target(anchored):
    assert anchored.settings["src_epochs"] == pytest.approx(6)


def test_one_thread_and_a_seed_repeat_bit_for_bit_and_the_monitor_steers_nothing(corpora, anchored):
    monitored = train(corpora, monitor=GOLD)
    assert np.array_equal(monitored.source.matrix, anchored.source.matrix)
    assert monitored.history[-1]["p_at_1"] == accuracy(anchored)
    assert not np.array_equal(train(corpora, seed=1).source.matrix, anchored.source.matrix)


def test_several_threads_and_per_pair_negatives_learn_too(corpora):
    assert accuracy(lexanchor.train(*corpora, replace(SMALL, negative_sharing="none"), threads=2)) > 90


def test_a_vectors_folder_serves_as_the_target_and_never_changes(corpora, anchored, target_folder):
    before = {file: file.read_bytes() for file in target_folder.iterdir()}
    # The window, sub-sampling and epochs come from the folder.
    alignment = train((corpora[0], target_folder), TrainSettings(recipe="anchoring", runs=2, reinductions=4))
    assert np.array_equal(alignment.source.matrix, anchored.source.matrix)
    assert np.array_equal(alignment.target.outputs, lexanchor.load(target_folder).outputs)
    assert {file: file.read_bytes() for file in target_folder.iterdir()} == before


@pytest.mark.parametrize("recipe", ["anchoring", "tuned-1"])
def test_the_mapping_seed_needs_no_word_in_common(tmp_path, recipe):
    source = write_topical_text(
        tmp_path / "source.txt", [f"n{word}" for word in SOURCE[:SHARED]] + SOURCE[SHARED:], 9000, 1
    )
    target = write_topical_text(tmp_path / "target.txt", TARGET, 9000, 2)
    alignment = train((source, target), replace(SMALL, recipe=recipe, init="none", dim=12, runs=1, epochs=5))
    assert alignment.settings["init"] == "mapping"
    assert accuracy(alignment) > 50  # chance is 0.3


@pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")
@pytest.mark.parametrize("recipe", ["anchoring", "tuned-1"])
def test_accepted_pairs_are_kept_and_rejected_ones_never_return(corpora, recipe, tmp_path):
    odd, right, phrase = (SOURCE[50], TARGET[99]), (SOURCE[60], TARGET[60]), (SOURCE[70], "two words")
    review = Dictionary([odd, phrase], [right, ("7", "7")])
    train(corpora, replace(SMALL, recipe=recipe), dictionary=review, keep_dictionary=True, output=tmp_path / "model")
    model = lexanchor.load(tmp_path / "model")
    assert odd in model.dictionary.pairs
    assert not {right, ("7", "7")} & set(model.dictionary.pairs)
    kept, typed, barred = lexanchor.translate(model, [odd[0], phrase[0], right[0]], k=30)
    assert [(entry.candidates[0].word, entry.candidates[0].accepted) for entry in (kept, typed)] == [
        (odd[1], True),
        (phrase[1], True),
    ]
    assert right[1] not in [candidate.word for candidate in barred.candidates]
    assert lexanchor.translate(model, [right[1]], reverse=True)[0].candidates[0].word != right[0]


def test_the_default_recipe_needs_no_settings_and_leaves_the_pivot_space_alone(corpora, target_folder):
    alignment = lexanchor.train(corpora[0], target_folder, threads=1)
    assert alignment.method == "tuned-1"
    assert accuracy(alignment) > 95
    assert accuracy(alignment, retrieval="csls") > 90
    assert np.array_equal(alignment.target.matrix, lexanchor.load(target_folder).matrix)
    assert accuracy(lexanchor.Alignment(alignment.source, alignment.target, alignment.pivot_transform)) > 90


@pytest.mark.parametrize(
    ("tokens", "dim", "epochs", "sample", "max_vocab"),
    [(500_000, 96, 49, 1e-4, 100_000), (2_000_000_000, 304, 5, 1e-5, 200_000)],
)
def test_settings_fit_the_size_of_the_text(tokens, dim, epochs, sample, max_vocab):
    from lexanchor.recipes.tuned import first_guess

    fitted = first_guess(TrainSettings(), tokens, None)
    assert (fitted.dim, fitted.epochs, fitted.sample, fitted.max_vocab) == (dim, epochs, sample, max_vocab)
    assert first_guess(TrainSettings(dim=7), tokens, None).dim == 7


@pytest.mark.parametrize(
    ("source", "target", "options", "message"),
    [
        ("missing.txt", "target", [], "missing.txt"),
        ("empty.txt", "target", [], "empty"),
        ("source", "target", ["--min-count", 99999], "minimum count"),
        ("list.txt", "target", ["--min-count", 1], "word list"),
        ("letters.txt", "target", ["--min-count", 1, "--init", "identical"], "seed dictionary is empty"),
        ("source", "folder", ["--dim", 64], "32 dimensions"),
        ("folder", "target", [], "text is needed"),
        ("downloaded.txt", "target", ["--min-count", 1], "text is needed"),
        ("source", "downloaded.txt", [], "no output vectors"),
        ("source", "target", ["--dim", 0], "dim must be"),
        ("source", "target", ["--keep-dictionary"], "--dictionary"),
        ("source", "target", ["--lemmatize-corpus", "source", "--src-lang", "xx"], "Choose from"),
        ("source", "target", ["--recipe", "joint-align", "--runs", 2], "--runs"),
        ("source", "target", ["--sample", 0, "--learning-rate", 1e6, "--epochs", 1], "diverged"),
    ],
)
def test_bad_input_gets_a_short_error_and_leaves_nothing(
    cli, corpora, target_folder, tmp_path, source, target, options, message
):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "list.txt").write_text("one\ntwo\n")
    (tmp_path / "letters.txt").write_text("é è ê\n")
    (tmp_path / "downloaded.txt").write_text("2 2\nsol 0.5 1.0\nmar 1.0 0.5\n")
    named = {"source": corpora[0], "target": corpora[1], "folder": target_folder}
    before = set(tmp_path.iterdir())
    paths = [named.get(name, tmp_path / name) for name in (source, target)]
    outcome = cli("train", *paths, "-o", tmp_path / "model", *options)
    assert outcome.status == 1
    assert message in outcome.stderr.splitlines()[-1]
    assert set(tmp_path.iterdir()) == before


def test_text_that_opens_with_two_numbers_is_not_taken_for_vectors(tmp_path):
    (tmp_path / "text.txt").write_text("1914 1918\nwar 1914 began\n")
    assert len(lexanchor.embed(tmp_path / "text.txt", SkipGramSettings(dim=4, min_count=1), threads=1)) == 4


@pytest.mark.parametrize(
    ("tokens", "offsets"), [([0, 2], [0, 2]), ([0, -1], [0, 2]), ([0, 1], [0, 3]), ([0, 1], [0, 9, 2]), ([0, 1], [])]
)
def test_a_corpus_that_would_take_the_kernels_out_of_bounds_is_refused(tokens, offsets):
    corpus = lexanchor.Corpus({"a": 1, "b": 1}, np.array(tokens, np.int32), np.array(offsets, np.int64))
    with pytest.raises(InputError, match="outside its vocabulary"):
        lexanchor.embed(corpus, threads=1)


def test_a_run_that_cannot_fit_is_refused_before_the_text_is_read(corpora, monkeypatch):
    monkeypatch.setattr("lexanchor.training.resources.available_memory", lambda: 10**6)
    events = []
    with pytest.raises(InputError, match="of memory"):
        train(corpora, callback=events.append)
    assert not events


def test_the_commands_from_text_to_translations(cli, corpora, tmp_path):
    model, gold = tmp_path / "model", tmp_path / "gold.txt"
    gold.write_text("".join(f"{source} {target}\n" for source, target in GOLD.pairs))
    small = ["--dim", 32, "--window", 2, "--sample", 0, "--epochs", 3]
    assert cli("embed", corpora[1], "-o", tmp_path / "target", *small).status == 0
    trained = cli("train", corpora[0], tmp_path / "target", "-o", model, "--runs", 1)
    assert (trained.status, trained.stdout) == (0, "")
    assert "Estimate:" in trained.stderr
    assert "pairs, mean similarity" in trained.stderr
    assert json.loads(cli("evaluate", model, gold, "--json").stdout)["p_at_1"] > 90

    looked_up = cli("translate", model, "çççç", SOURCE[77].upper())
    assert [line.split("\t")[:2] for line in looked_up.stdout.splitlines()] == [
        ["çççç", ""],
        [SOURCE[77].upper(), TARGET[77]],
    ]
    assert "çççç" in looked_up.stderr

    manifest = (model / "manifest.json").read_bytes()
    again = cli("train", *corpora, "-o", model)
    assert again.status == 1
    assert "--overwrite" in again.stderr
    assert (model / "manifest.json").read_bytes() == manifest


@pytest.mark.parametrize(("format", "name"), [("text", "out.vec"), ("binary", "out.bin")])
def test_embed_writes_word2vec_files(cli, corpora, tmp_path, format, name):
    assert cli("embed", corpora[0], "-o", tmp_path / name, "--format", format, "--dim", 8).status == 0
    assert set(lexanchor.read_vectors(tmp_path / name).words) == set(SOURCE)
