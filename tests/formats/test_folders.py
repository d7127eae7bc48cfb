import errno
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import planted_pair

import lexanchor
from lexanchor import Alignment, Dictionary, InputError, TextSettings, Transform, Vectors
from lexanchor.core.transform import Multiply, Subtract, Unit
from lexanchor.core.verdicts import Verdicts
from lexanchor.formats.outputs import previous_folder
from lexanchor.reports.review_data import model_key


@pytest.fixture(scope="module")
def alignment():
    rng = np.random.default_rng(0)
    moves = [Transform((Unit(), Subtract(rng.random(12)), Multiply(rng.random((12, 12))))) for _ in range(5)]
    return lexanchor.fit_reranker(
        Alignment(
            *planted_pair(80),
            *moves[:2],
            reverse_transforms=(moves[2], moves[3]),
            pivot_transform=moves[4],
            dictionary=Dictionary([("1", "1")]),
            seed=Dictionary([("2", "3")]),
            verdicts=Verdicts([("2", "3")], [("4", "4")], kept=True),
            search_vocab=70,
            settings={"step": np.float32(0.5)},
            history=[{"size": 3}],
        )
    )


@pytest.fixture
def folder(alignment, tmp_path):
    lexanchor.save(alignment, tmp_path / "es-en")
    return tmp_path / "es-en"


@given(st.lists(st.text(), min_size=1, max_size=8, unique=True))
def test_any_words_survive_both_kinds_of_folder(words):
    matrix = np.random.default_rng(0).random((len(words), 3), np.float32)
    text = TextSettings("es", "keep", lemmatizer="stored-table", lemma_table=dict.fromkeys(words, "x"))
    vectors = Vectors(words, matrix, np.arange(len(words)), -matrix, text, {words[0]: words}, {"dim": 3})
    dictionary = Dictionary(list(zip(words, words[::-1], strict=True)))
    with TemporaryDirectory() as scratch:
        lexanchor.save(vectors, Path(scratch, "vectors"))
        lexanchor.save(Alignment(vectors, vectors, dictionary=dictionary), Path(scratch, "model"))
        model = lexanchor.load(Path(scratch, "model"))
        assert model.dictionary == dictionary
        for read in (lexanchor.load(Path(scratch, "vectors")), model.source, model.target):
            for name in ("words", "text", "examples", "settings"):
                assert getattr(read, name) == getattr(vectors, name)
            for name in ("matrix", "counts", "outputs"):
                assert np.array_equal(getattr(read, name), getattr(vectors, name))
            assert read.text.lemma_table == text.lemma_table


@pytest.mark.parametrize("retrieval", ["cosine", "csls", "rerank"])
@pytest.mark.parametrize("reverse", [False, True])
def test_a_loaded_model_translates_alike(alignment, folder, retrieval, reverse):
    words = alignment.sides(reverse)[0].words
    saved, original = (
        lexanchor.translate(model, words, 3, reverse=reverse, retrieval=retrieval)
        for model in (lexanchor.load(folder), alignment)
    )
    assert saved == original


def test_a_look_up_loads_no_heavy_library(folder):
    program = (
        "import sys; from lexanchor.cli.app import app; app(sys.argv[1:], standalone_mode=False); "
        "assert not {'numba', 'scipy', 'torch', 'matplotlib', 'openpyxl', 'simplemma'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", program, "translate", folder, "--retrieval", "csls"]
    printed = subprocess.run(command, input=b"\xef\xbb\xbf2\r\n", capture_output=True, check=True).stdout
    assert printed.split()[:3] == [b"2", b"3", b"1.0000"]


@pytest.mark.parametrize("damage", ["delete", "cut", "flip"])
def test_damage_to_any_file_is_refused_by_name(folder, damage):
    for file in [file for file in folder.rglob("*") if file.is_file()]:
        whole = file.read_bytes()
        file.unlink()
        if damage != "delete":
            file.write_bytes(whole[:-2] if damage == "cut" else whole[:-2] + bytes([whole[-2] ^ 1]) + whole[-1:])
        with pytest.raises(InputError, match=f"es-en.*damaged.*{file.name}"):
            lexanchor.load(folder)
        file.write_bytes(whole)


def test_a_newer_format_is_refused_by_name(folder):
    (folder / "manifest.json").write_text(json.dumps({"format_version": 3}))
    with pytest.raises(InputError, match=r"es-en has format version 3.*Upgrade"):
        lexanchor.load(folder)


def test_a_full_disk_leaves_the_earlier_model_whole(alignment, folder, monkeypatch):
    def fail(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np, "save", fail)
    with pytest.raises(InputError, match="No space left"):
        lexanchor.save(replace(alignment, method="newer"), folder, overwrite=True)
    assert lexanchor.load(folder).method == "given"
    assert list(folder.parent.iterdir()) == [folder]


def test_a_kill_between_the_two_renames_leaves_the_earlier_model_readable(folder):
    folder.rename(previous_folder(folder))
    assert lexanchor.load(folder).method == "given"


def test_overwrite_never_deletes_a_folder_that_is_not_ours(alignment, tmp_path):
    (tmp_path / "manifest.json").write_text('{"name": "a web application"}')
    with pytest.raises(InputError, match="not lexanchor's"):
        lexanchor.save(alignment, tmp_path, overwrite=True)


def test_a_model_of_format_1_opens_whole():
    model = lexanchor.load(Path(__file__).parent / "format-1")
    assert (model.source.words, model.source.counts.tolist()) == (["sol", "río", "mar"], [9, 7, 5])
    assert model.target.outputs.tolist() == [[-1, 0], [0, -1], [-1, -1]]
    assert model.source.examples["río"] == ["El río baja."]
    assert (model.dictionary.pairs, list(model.history)) == ([("sol", "sun")], [{"step": 1}])
    for retrieval in ("csls", "rerank"):
        entries = lexanchor.translate(model, ["Ríos", "sol", "mar"], retrieval=retrieval)
        assert [entry.candidates[0].word for entry in entries] == ["river", "sun", "the sea"]


def flip_the_middle(file):
    with file.open("r+b") as handle:
        handle.seek(file.stat().st_size // 2)
        byte = handle.read(1)[0]
        handle.seek(-1, 1)
        handle.write(bytes([byte ^ 1]))


def test_a_bit_flipped_in_the_middle_of_a_large_matrix_is_refused_when_it_is_used(tmp_path):
    lexanchor.save(Vectors(list(map(str, range(9000))), np.ones((9000, 1000))), tmp_path / "large")
    flip_the_middle(tmp_path / "large/matrix.npy")
    vectors = lexanchor.load(tmp_path / "large")
    for used in (vectors, vectors.head(5)):
        with pytest.raises(InputError, match=r"large is damaged: matrix\.npy"):
            used.matrix.sum()


def test_a_look_up_checks_the_arrays_that_it_reads_and_no_others(folder, monkeypatch):
    monkeypatch.setattr("lexanchor.formats.folders.checksums._BLOCK", 16)
    flip_the_middle(folder / "arrays/forward-candidates.npy")
    model = lexanchor.load(folder)
    assert lexanchor.translate(model, ["7"], reverse=True, retrieval="csls")[0].candidates
    with pytest.raises(InputError, match=r"forward-candidates\.npy"):
        lexanchor.translate(model, ["7"], retrieval="csls")


def test_a_changed_setting_in_the_manifest_is_refused(folder):
    manifest = folder / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"search_vocab": 70', '"search_vocab": 71'))
    with pytest.raises(InputError, match=r"manifest\.json is changed"):
        lexanchor.load(folder)


def test_saving_a_model_of_format_1_again_takes_the_text_out_of_it(tmp_path):
    lexanchor.save(lexanchor.load(Path(__file__).parent / "format-1"), tmp_path / "new")
    assert not any("río baja".encode() in file.read_bytes() for file in tmp_path.rglob("*.*"))
    assert lexanchor.load(tmp_path / "new").source.examples["río"] == ["El río baja."]


def test_a_model_of_format_1_keeps_its_scores_its_verdicts_and_its_marks_in_the_browser():
    """The figures are those of the release that wrote the folder."""
    model = lexanchor.load(Path(__file__).parent / "format-1")
    for retrieval, scores in (("csls", [0.8619, -1.1381]), ("rerank", [0.2596, 0.0022])):
        (entry,) = lexanchor.translate(model, ["sol"], 2, retrieval=retrieval)
        assert {each.word: round(each.score, 4) for each in entry.candidates} == {"sun": scores[0], "river": scores[1]}
    assert model.verdicts == Verdicts([("mar", "the sea")], [("sol", "sea")], kept=True)
    assert model_key(model) == "a3b47c367e71"
