import numpy as np
import pytest
from planted import accuracy, planted_pair

import lexanchor

SOURCE, TARGET = planted_pair()


@pytest.fixture
def files(tmp_path):
    paths = tmp_path / "source.vec", tmp_path / "target.vec"
    for vectors, path in zip((SOURCE, TARGET), paths, strict=True):
        lexanchor.write_vectors(vectors, path)
    return paths


def test_map_saves_a_model_with_its_settings_and_inputs(cli, files, tmp_path):
    (tmp_path / "seed.txt").write_text("".join(f"S{row} t{row}\n" for row in range(100, 140)))
    options = (
        "--dictionary",
        tmp_path / "seed.txt",
        "--self-learning",
        "--set",
        "patience=2",
        "--set",
        "threshold=1e-3",
    )
    outcome = cli("map", *files, "-o", tmp_path / "model", "--method", "vecmap", "--src-lang", "es", *options)
    assert (outcome.status, outcome.stdout) == (0, "")
    assert "Warning" not in outcome.stderr
    model = lexanchor.load(tmp_path / "model")
    assert accuracy(model) > 0.95
    assert (model.settings["patience"], model.settings["threshold"], model.settings["init"]) == (2, 1e-3, "none")
    assert set(model.inputs) == {"source", "target", "dictionary"}
    assert (len(model.seed), model.source.text.language) == (40, "es")
    assert model.history[0]["keep"] == 0.1


def test_rerank_fits_a_reranker(cli, files, tmp_path):
    assert cli("map", *files, "-o", tmp_path / "model", "--method", "procrustes", "--rerank").status == 0
    model = lexanchor.load(tmp_path / "model")
    assert model.reranker is not None
    assert lexanchor.translate(model, ["s200"])[0].candidates[0].word == "t200"


def test_icp_keeps_its_two_maps_when_saved(cli, files, tmp_path):
    assert cli("map", *files, "-o", tmp_path / "model", "--method", "icp", "--set", "search-epochs=15").status == 0
    model = lexanchor.load(tmp_path / "model")
    assert model.reverse_transforms is not None
    assert accuracy(model, reverse=True) > 0.95


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (("--method", "rcsls", "--init", "none"), 1, "needs a seed"),
        (("--set", "patience"), 2, "NAME=VALUE"),
        (("--set", "patience=many"), 1, "whole number"),
        (("--lemmatized", "both"), 1, "--src-lang"),
        (("--device", "tpu"), 2, "cpu"),
    ],
)
def test_bad_options_write_nothing(cli, files, tmp_path, options, status, message):
    outcome = cli("map", *files, "-o", tmp_path / "model", *options)
    assert outcome.status == status and message in outcome.stderr
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize(("name", "options"), [("out.vec", ()), ("out.bin", ()), ("out", ("--format", "folder"))])
def test_apply_moves_words_that_the_model_never_saw(cli, files, tmp_path, name, options):
    model, output = tmp_path / "model", tmp_path / name
    assert cli("map", *files, "-o", model, "--no-self-learning", "--max-vocab", 200).status == 0
    assert cli("apply", model, files[1], "-o", output, "--side", "target", *options).status == 0
    moved = lexanchor.read_vectors(output)
    assert list(moved.words) == TARGET.words
    np.testing.assert_allclose(moved.matrix, lexanchor.load(model).target_transform.apply(TARGET.matrix), atol=1e-6)
    assert "--overwrite" in cli("apply", model, files[1], "-o", output, *options).stderr


def test_each_input_has_an_encoding_of_its_own(cli, files, tmp_path):
    for path, old, new, encoding in zip(
        files, ("s100 ", "t100 "), ("niño ", "дитя "), ("latin-1", "cp1251"), strict=True
    ):
        path.write_text(path.read_text().replace(old, new), encoding)
    (tmp_path / "seed.txt").write_text("niño дитя\n", "utf-16")
    options = ["--method", "procrustes", "--init", "identical", "--dictionary", tmp_path / "seed.txt"]
    options += ["--src-encoding", "latin-1", "--tgt-encoding", "cp1251", "--dictionary-encoding", "utf-16"]
    assert cli("map", *files, "-o", tmp_path / "model", *options).status == 0
    assert ("niño", "дитя") in lexanchor.load(tmp_path / "model").dictionary.pairs


def test_a_word_cut_in_mid_letter_can_be_skipped(cli, files, tmp_path):
    files[0].write_bytes(files[0].read_bytes().replace(b"s100 ", "niño ".encode()).replace(b"s200 ", b"ni\xc3 "))
    for command in (
        ("map", *files, "-o", tmp_path / "model", "--method", "procrustes"),
        ("apply", tmp_path / "model", files[0], "-o", tmp_path / "out.vec"),
    ):
        assert "--skip-undecodable" in cli(*command).stderr
        assert cli(*command, "--skip-undecodable").status == 0
    words = lexanchor.read_vectors(tmp_path / "out.vec").words
    assert (len(words), words[100]) == (399, "niño")


def test_apply_refuses_a_name_that_promises_another_format(cli, files, tmp_path):
    assert "Cannot write vectors as .npy" in cli("apply", tmp_path, files[0], "-o", tmp_path / "out.npy").stderr
