import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lexanchor
from lexanchor import Alignment, Vectors


@pytest.fixture(autouse=True)
def project(corpora, tmp_path, monkeypatch):
    """A working folder with a corpus, vectors as a file and as a folder, and a model."""
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    shutil.copy(corpora[0], "texts/es.txt")
    for name in ("lem.tsv", "gold.html"):
        Path(name).write_text("años\taño\n", "utf-8")
    Path("link.tsv").hardlink_to("lem.tsv")
    vectors = Vectors(["año", "1", "2", "漢"], np.eye(4), np.full(4, 9), np.eye(4, dtype=np.float32))
    lexanchor.write_vectors(vectors, "es.vec")
    lexanchor.save(vectors, "en")
    lexanchor.save(Alignment(vectors, vectors), "model")


def contents():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("embed texts/es.txt -o texts/es.txt --format text", "part of the input"),
        ("embed texts -o texts/vectors", "inside the corpus"),
        ("train texts en -o texts/model", "inside the corpus"),
        ("train texts en -o texts/../en", "part of the input"),
        ("map es.vec en -o en", "part of the input"),
        ("apply model es.vec -o es.vec --max-vocab 1", "part of the input"),
        ("apply model es.vec -o model --format folder", "part of the input"),
        ("lexicon model -o lem.tsv --lemmatize-output --lemmatizer lem.tsv", "part of the input"),
        ("evaluate model lem.tsv --predictions lem.tsv", "part of the input"),
        ("evaluate model lem.tsv --predictions link.tsv", "part of the input"),
        ("compare lem.tsv lem.tsv --disagreements lem.tsv", "part of the input"),
        ("report model -o gold.html --gold gold.html", "part of the input"),
        ("report model -o gold.html --src-corpus gold.html", "part of the input"),
        ("prepare texts -o texts/es.txt", "part of the input"),
        ("rerank model -o model", "part of the input"),
        ("apply model es.vec -o model/source/words.json", "would damage"),
        ("lexicon model -o model/dictionary.tsv", "would damage"),
    ],
)
def test_overwrite_spares_inputs_and_the_parts_of_stored_folders(cli, command, message):
    before = contents()
    outcome = cli(*command.split(), "--overwrite")
    assert outcome.status == 1
    assert message in outcome.stderr
    assert contents() == before


@pytest.mark.parametrize("name", ["reviewed.tsv", "source/notes.txt", ".git/HEAD"])
def test_overwrite_spares_a_file_that_the_user_keeps_in_a_model(cli, name):
    command = ["map", "es.vec", "en", "-o", "model", "--method", "procrustes", "--overwrite"]
    Path("model/.DS_Store").touch()
    own = Path("model", name)
    own.parent.mkdir(exist_ok=True)
    own.write_text("a week of work")
    assert own.name in cli(*command).stderr
    assert own.read_text() == "a week of work"
    own.unlink()
    assert cli(*command).status == 0
    assert lexanchor.load("model").method == "procrustes"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no such names")
def test_an_input_whose_name_is_not_utf8_is_recorded():
    name = os.fsdecode("español.txt".encode("latin-1"))
    shutil.copy("texts/es.txt", name)
    lexanchor.embed(name, lexanchor.SkipGramSettings(dim=4, epochs=1), output="es", threads=1)
    assert lexanchor.load("es").settings["corpus"]["file 1"]["name"] == name


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_piped_results_are_utf8_whatever_the_locale(encoding):
    command = [sys.executable, "-m", "lexanchor", "translate", "model"]
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    printed = subprocess.run(command, input="año\n漢".encode(), env=environment, capture_output=True, check=True).stdout
    assert [line.split("\t")[1] for line in printed.decode().splitlines()] == ["año", "漢"]
