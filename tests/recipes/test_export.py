from dataclasses import replace

import numpy as np
import pytest

import lexanchor
from lexanchor import Alignment, InputError, InputWarning, Transform, Vectors
from lexanchor.core.diagnosis import Diagnosis
from lexanchor.core.transform import Multiply

SOURCE = np.array([[1, 2], [3, 5]], np.float32)
TARGET = np.array([[7, 1], [2, 9]], np.float32)


def scaling(factor):
    return Transform((Multiply(factor * np.eye(2, dtype=np.float32)),))


@pytest.fixture
def alignment():
    source, target = Vectors(["sol", "río"], SOURCE), Vectors(["sun", "river"], TARGET)
    return Alignment(source, target, scaling(2), scaling(3), pivot_transform=scaling(-1))


@pytest.mark.parametrize(("format", "suffix"), [("text", ".vec"), ("binary", ".bin")])
@pytest.mark.parametrize(("space", "factors"), [("retrieval", (2, 3)), ("pivot", (-1, 1))])
def test_gensim_reads_each_space(tmp_path, alignment, format, suffix, space, factors):
    models = pytest.importorskip("gensim.models")
    paths = lexanchor.export(alignment, tmp_path / "out", space=space, format=format)
    assert [path.name for path in paths] == [f"source{suffix}", f"target{suffix}"]
    for path, side, factor in zip(paths, alignment.sides(), factors, strict=True):
        vectors = models.KeyedVectors.load_word2vec_format(str(path), binary=format == "binary")
        assert vectors.index_to_key == side.words
        assert np.array_equal(vectors.vectors, factor * side.matrix)


def test_missing_pivot_space(tmp_path, alignment):
    with pytest.raises(InputError, match="no pivot space"):
        lexanchor.export(replace(alignment, pivot_transform=None), tmp_path / "out", space="pivot")
    assert not any(tmp_path.iterdir())


def test_second_direction_is_reported(tmp_path, alignment):
    with pytest.warns(InputWarning, match="each direction"):
        lexanchor.export(replace(alignment, reverse_transforms=(scaling(1), scaling(1))), tmp_path)


def test_only_its_own_files_are_replaced_and_only_together(tmp_path, alignment):
    before = {"notes.txt": "mine", "target.vec": "old"}
    for name, text in before.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match="--overwrite"):
        lexanchor.export(alignment, tmp_path)
    with pytest.raises(InputError, match="not finite"):
        lexanchor.export(
            replace(alignment, target=Vectors(["sun", "river"], np.nan * TARGET)), tmp_path, overwrite=True
        )
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before
    lexanchor.export(alignment, tmp_path, overwrite=True)
    assert (tmp_path / "notes.txt").read_text() == "mine"
    assert lexanchor.read_vectors(tmp_path / "target.vec").words == ["sun", "river"]


def test_the_folder_says_that_its_vectors_failed_for_as_long_as_it_holds_them(tmp_path, alignment):
    with pytest.warns(InputWarning, match="failed to align"):
        lexanchor.export(replace(alignment, diagnosis=Diagnosis("failed", advice="Give a seed.")), tmp_path)
    lexanchor.export(alignment, tmp_path, format="binary")
    notice = (tmp_path / "FAILED.vec.txt").read_text()
    assert "source.vec" in notice and "failed to align" in notice and "Give a seed." in notice
    lexanchor.export(replace(alignment, diagnosis=Diagnosis("weak")), tmp_path, overwrite=True)
    assert {path.stem for path in tmp_path.iterdir()} == {"source", "target"}


def test_command(tmp_path, alignment, cli):
    lexanchor.save(alignment, tmp_path / "model")
    outcome = cli("export", tmp_path / "model", "-o", tmp_path / "out", "--space", "pivot", "--format", "binary")
    assert (outcome.status, outcome.stdout) == (0, "")
    assert np.array_equal(lexanchor.read_vectors(tmp_path / "out" / "source.bin").matrix, -SOURCE)
