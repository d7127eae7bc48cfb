import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import lexanchor
from lexanchor import Alignment, Dictionary, EsimSettings, InputError, TextSettings, Transform, Vectors
from lexanchor.core.diagnosis import Diagnosis
from lexanchor.xnli.files import LABELS

torch = pytest.importorskip("torch", reason="needs the 'xnli' extra")

WORDS, DIM = 60, 12
SMALL = EsimSettings(hidden=8, epochs=3, dropout=0.1, learning_rate=0.02, shared_weights=True, projection=True)
_random = np.random.default_rng(0)
ENGLISH = Vectors([f"e{i}" for i in range(WORDS)], _random.normal(0.5, 1, (WORDS, DIM)), text=TextSettings("en"))
SPANISH = Vectors(
    [f"s{i}" for i in range(WORDS)],
    5 * ENGLISH.matrix @ np.linalg.qr(_random.normal(size=(DIM, DIM)))[0],
    text=TextSettings("es"),
)
SEED = Dictionary(list(zip(SPANISH.words, ENGLISH.words, strict=True)))
ANCHORED = Alignment(replace(SPANISH, matrix=3 * ENGLISH.matrix), ENGLISH, pivot_transform=Transform())


def write_pairs(path, count, seed):
    """XNLI's layout, in both languages. One of the first three words in the hypothesis gives the label away."""
    random, lines = np.random.default_rng(seed), ["language\tgold_label\tsentence1\tsentence2"]
    for label in random.integers(3, size=count):
        sides = random.integers(3, 30, random.integers(1, 5)), random.permutation([label, random.integers(3, 30)])
        for language, letter in (("en", "E"), ("es", "S")):
            sentences = (" ".join(f"{letter}{word}" for word in side) for side in sides)
            lines.append("\t".join([language, LABELS[label], *sentences]))
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("xnli")
    return write_pairs(folder / "train.tsv", 500, 1), write_pairs(folder / "dev.tsv", 90, 2)


@pytest.fixture(scope="module")
def folder(files):
    output = files[0].with_name("classifier")
    lexanchor.train_xnli(ENGLISH, *files, SMALL, output=output, threads=1)
    return output


@pytest.fixture
def score(folder, files):
    return lambda model, **options: lexanchor.evaluate_xnli(folder, model, files[1], threads=1, **options)


def test_the_saved_classifier_scores_english_as_its_best_epoch_did(folder, score):
    classifier = lexanchor.load_classifier(folder)
    assert classifier.settings == SMALL
    assert score(ENGLISH).accuracy == score(ANCHORED, side="target").accuracy == classifier.dev_accuracy > 95
    assert {file.suffix for file in folder.rglob("*.*")} == {".json", ".npy"}


def test_an_anchored_model_transfers_and_unaligned_vectors_do_not(score):
    scores = score(ANCHORED)
    assert (scores.pairs, scores.coverage, scores.language) == (90, 100, "es")
    assert scores.accuracy > 95
    assert score(SPANISH, unaligned=True).accuracy < 70


@pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")
@pytest.mark.parametrize("normalization", ["none", "center"])
def test_a_mapping_of_fewer_words_fits_the_same_classifier(score, normalization):
    options = {"dictionary": SEED, "settings": {"normalize": normalization}, "max_vocab": 40, "threads": 1}
    assert score(lexanchor.map_vectors(SPANISH, ENGLISH, "procrustes", **options)).accuracy > 95


def test_english_is_recognised_after_rescaling_rounding_and_reordering(score):
    rows = np.round(ENGLISH.matrix / np.linalg.norm(ENGLISH.matrix, axis=1, keepdims=True), 4)
    assert score(Vectors(ENGLISH.words[::-1], rows[::-1])).accuracy > 95


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (replace(ANCHORED, target=replace(ENGLISH, matrix=SPANISH.matrix)), {}, "not the English.*60 of 60 shared"),
        (replace(ENGLISH, matrix=np.vstack([ENGLISH.matrix[:-1], -ENGLISH.matrix[-1]])), {}, "1 of 60 shared"),
        (replace(ANCHORED, pivot_transform=None, method="vecmap"), {}, "vecmap model has no pivot space"),
        (SPANISH, {}, "share only 0 words.*--unaligned"),
        (Vectors(SPANISH.words, SPANISH.matrix[:, :5]), {"unaligned": True}, "5 dimensions"),
        (Vectors(SPANISH.words, SPANISH.matrix), {"unaligned": True}, "several languages"),
        (ANCHORED, {"unaligned": True}, "not a model"),
        (ANCHORED, {"language": "en"}, "No word of dev.tsv has a vector"),
        (ANCHORED, {"side": "both"}, "side cannot be"),
    ],
)
def test_vectors_that_do_not_fit_are_refused(score, model, options, message):
    with pytest.raises(InputError, match=message):
        score(model, **options)


def test_a_failed_model_says_so_unless_only_its_english_is_scored(cli, folder, files, score, tmp_path):
    failed = replace(ANCHORED, diagnosis=Diagnosis("failed"))
    with pytest.warns(lexanchor.InputWarning, match="failed to align"):
        scores = score(failed)
    assert scores.failed and "|alignment:failed|" in scores.signature
    assert not score(failed, side="target").failed and "failed" not in score(ANCHORED).signature
    lexanchor.save(failed, tmp_path / "model", threads=1)
    assert "did not align" in cli("xnli", "evaluate", folder, tmp_path / "model", files[1], "--threads", 1).stdout


def test_low_coverage_is_warned_of(score):
    with pytest.warns(lexanchor.InputWarning, match="of the tokens in .* have a vector"):
        assert score(ENGLISH.head(5)).coverage < 50


def test_sentences_that_the_tokeniser_leaves_unsegmented_are_refused(folder, tmp_path):
    (pairs := tmp_path / "zh.tsv").write_text(
        "我们每天都在学校学习中文 s1\t他们今天没有去过学校\tneutral\n", encoding="utf-8"
    )
    with pytest.raises(InputError, match=r"no spaces between its words.*--tokenizer jieba"):
        lexanchor.evaluate_xnli(folder, ANCHORED, pairs)


def test_a_seed_gives_the_same_weights_and_leaves_torch_as_it_was(files):
    state, threads = torch.get_rng_state(), torch.get_num_threads()
    settings = EsimSettings(hidden=4, epochs=1, decay=True)
    first, again, other = (
        lexanchor.train_xnli(ANCHORED, files[1], files[1], settings, threads=1, seed=seed).weights for seed in (1, 1, 2)
    )
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not np.array_equal(first["output.weight"], other["output.weight"])
    assert torch.equal(state, torch.get_rng_state())
    assert torch.get_num_threads() == threads


def test_the_best_epoch_is_kept_and_patience_ends_the_run(files, tmp_path):
    # These labels are the wrong ones, so training makes the development accuracy worse.
    wrong = tmp_path / "wrong.tsv"
    wrong.write_text(re.sub("|".join(LABELS), lambda label: LABELS[LABELS.index(label[0]) - 1], files[1].read_text()))
    classifier = lexanchor.train_xnli(ENGLISH, files[1], wrong, replace(SMALL, epochs=30, patience=4), threads=1)
    assert len(classifier.history) == classifier.best_epoch + 4
    assert classifier.history[-1]["dev_accuracy"] < classifier.dev_accuracy
    assert lexanchor.evaluate_xnli(classifier, ENGLISH, wrong, threads=1).accuracy == classifier.dev_accuracy


def test_an_interrupted_run_replaces_nothing(folder, files):
    def interrupt(event):
        if isinstance(event, lexanchor.Progress) and event.stage.startswith("Training"):
            raise KeyboardInterrupt

    before = (folder / "manifest.json").read_bytes()
    with pytest.raises(KeyboardInterrupt):
        lexanchor.train_xnli(ENGLISH, *files, SMALL, output=folder, overwrite=True, threads=1, callback=interrupt)
    assert (folder / "manifest.json").read_bytes() == before


def test_a_damaged_folder_or_another_kind_is_refused(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "copy")
    (tmp_path / "copy" / "weights" / "output.bias.npy").write_bytes(b"")
    with pytest.raises(InputError, match=r"output\.bias\.npy is cut short"):
        lexanchor.load_classifier(tmp_path / "copy")
    lexanchor.save(ENGLISH, tmp_path / "en")
    with pytest.raises(InputError, match="vectors folder, not a classifier"):
        lexanchor.load_classifier(tmp_path / "en")


def test_without_torch_a_classifier_opens_and_training_names_the_extra(folder):
    script = (
        "import sys; sys.modules['torch'] = None; import lexanchor; lexanchor.load_classifier(sys.argv[1]); "
        "from lexanchor.cli.app import main; main(['xnli', 'evaluate', sys.argv[1], 'model', 'test'])"
    )
    result = subprocess.run([sys.executable, "-c", script, folder], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.startswith("Error:")
    assert "'xnli' extra" in result.stderr


def test_the_commands(cli, files, tmp_path, monkeypatch):
    lexanchor.write_vectors(ENGLISH, tmp_path / "en.vec")
    lexanchor.save(ANCHORED, tmp_path / "model", threads=1)
    train = ["xnli", "train", tmp_path / "en.vec", files[0], "--dev", files[1], "-o", tmp_path / "esim", "--threads", 1]
    train += ["--hidden", 8, "--epochs", 2, "--dropout", 0, "--learning-rate", 0.02, "--shared-weights"]
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert "needs an NVIDIA GPU" in cli(*train, "--device", "cuda").stderr
    assert "hidden must be" in cli(*train, "--hidden", 0).stderr
    trained = cli(*train)
    assert (trained.status, trained.stdout) == (0, "")
    assert "Epoch 2" in trained.stderr
    assert "--overwrite" in cli(*train).stderr
    evaluate = ["xnli", "evaluate", tmp_path / "esim", tmp_path / "model", files[1], "--threads", 1]
    scores = json.loads(cli(*evaluate, "--json").stdout)
    assert scores["accuracy"] > 90
    assert f"{scores['accuracy']:.2f}  of 90 pairs" in cli(*evaluate).stdout
