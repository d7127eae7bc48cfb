import re
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from planted import accuracy, planted_pair, true_dictionary

import lexanchor
from lexanchor import Alignment, Dictionary, InputError, Transform
from lexanchor.core.transform import Multiply, Unit
from lexanchor.mapping.table import METHODS, MappingMethod

SOURCE, TARGET = planted_pair()
SEED = true_dictionary(SOURCE, TARGET, range(100, 200))
EYE = np.eye(12)

NEW_FILE = """
from dataclasses import dataclass
import numpy as np

@dataclass(frozen=True)
class RidgeSettings:
    alpha: float = 1.0

def ridge(source, target, pairs, settings):
    x, z = source.matrix[pairs[:, 0]], target.matrix[pairs[:, 1]]
    return np.linalg.solve(x.T @ x + settings.alpha * np.eye(source.dim), x.T @ z)
"""


def mapped(method, **options):
    return lexanchor.map_vectors(SOURCE, TARGET, method=method, threads=1, **options)


def least_squares(source, target, pairs):
    return np.linalg.lstsq(source.matrix[pairs[:, 0]], target.matrix[pairs[:, 1]])[0]


def test_a_new_method_is_one_file_and_one_line_that_the_command_line_follows(tmp_path):
    (tmp_path / "ridge.py").write_text(NEW_FILE)
    lexanchor.save(SOURCE, tmp_path / "source")
    lexanchor.save(TARGET, tmp_path / "target")
    script = (
        "import sys; from lexanchor.mapping.table import METHODS, MappingMethod\n"
        "METHODS['ridge'] = MappingMethod('ridge', 'ridge', 'RidgeSettings')\n"
        "from lexanchor.cli.app import main; assert 'numba' not in sys.modules\n"
        "main('map source target -o model --method ridge --set alpha=0.5 --threads 1'.split())"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    model = lexanchor.load(tmp_path / "model")
    assert (model.method, model.settings["alpha"]) == ("ridge", 0.5) and accuracy(model) > 0.95


def test_errors_follow_from_the_table(monkeypatch):
    monkeypatch.setitem(METHODS, "blind", MappingMethod("blind", "blind", "BlindSettings", "refused"))
    for method, init, message in (
        ("cca", None, "encoder, blind"),
        ("rcsls", "none", "encoder, blind"),
        ("blind", "numerals", "no seed"),
    ):
        with pytest.raises(InputError, match=message):
            mapped(method, init=init)


@pytest.mark.parametrize(
    ("wrap", "has_pivot"),
    [
        (lambda matrix, *_: matrix, True),
        (lambda matrix, *_: Transform((Unit(), Multiply(matrix))), True),
        (lambda matrix, *_: (Transform(), np.linalg.inv(matrix)), False),
        (lambda matrix, *_: [matrix[:, :10], EYE[:, :10]], False),
        (
            lambda matrix, *sides: Alignment(*sides, Transform((Multiply(matrix),)), settings={"a": np.float32(1)}),
            False,
        ),
    ],
)
def test_a_functions_result_saves_and_loads_without_it(wrap, has_pivot, tmp_path):
    alignment = mapped(lambda x, z, pairs: wrap(least_squares(x, z, pairs), x, z), dictionary=SEED, rerank=True)
    lexanchor.save(alignment, tmp_path / "model", threads=1)
    model = lexanchor.load(tmp_path / "model")
    assert (model.method, model.dictionary.pairs) == ("custom", SEED.pairs)
    assert (model.pivot_transform is not None) == has_pivot
    assert accuracy(model) > 0.95
    assert lexanchor.translate(model, ["s300"])[0].candidates[0].word == "t300"


def test_a_function_without_a_third_parameter_is_unsupervised():
    def by_rank(source, target):
        return np.linalg.lstsq(source.matrix, target.matrix)[0]

    alignment = mapped(partial(by_rank), rerank=True)
    assert (alignment.method, alignment.settings["init"]) == ("by_rank", "none") and accuracy(alignment) > 0.95
    with pytest.raises(InputError, match="by_rank takes no seed"):
        mapped(by_rank, dictionary=SEED)


def test_a_function_may_build_on_ours_and_its_dictionary_loses_rejected_pairs():
    def refined(source, target, pairs):
        return lexanchor.map_vectors(source, target, settings={"patience": 1}, threads=1)

    found = mapped(refined, dictionary=Dictionary(SEED.pairs, [("s300", "t300")])).dictionary.pairs
    assert ("s301", "t301") in found and ("s300", "t300") not in found


def test_a_function_cannot_change_the_vectors():
    def centred(source, target, pairs):
        source.matrix[:] -= source.matrix.mean(axis=0)

    with pytest.raises(ValueError, match="read-only"):
        mapped(centred)
    assert SOURCE.matrix.flags.writeable


@pytest.mark.parametrize(
    ("returned", "message"),
    [
        (None, "Found NoneType in place of a map"),
        ((EYE, np.float32(3)), "Found float32"),
        (EYE.tolist(), "Found list"),
        (SOURCE, "Found Vectors"),
        (SOURCE.matrix, r"shape \(400, 12\), which does not fit vectors of 12"),
        (EYE[:, :5], "5 dimensions and the target with 12"),
        (EYE * np.nan, "NaN"),
        (EYE * 0, "zero"),
        (Alignment(replace(SOURCE, matrix=TARGET.matrix), TARGET), "other vectors"),
        (Alignment(SOURCE, TARGET, EYE), "must be Transforms"),
        (Alignment(SOURCE, TARGET, pivot_transform=EYE), "must be Transforms"),
        (Alignment(SOURCE, TARGET, dictionary=[("a", "b")]), "no Dictionary"),
        (Alignment(SOURCE, TARGET, settings={"loss": len}), "JSON"),
    ],
)
def test_a_wrong_result_is_named(returned, message):
    with pytest.raises(InputError, match=f"The result of custom cannot be used.*{message}"):
        mapped(lambda source, target, pairs: returned)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        (lambda source: EYE, {}, r"takes \(source, target, pairs\)"),
        (least_squares, {"settings": {"alpha": 1}}, "functools.partial"),
        (EYE, {}, "method cannot be"),
    ],
)
def test_a_wrong_call_is_refused_before_any_file_is_read(method, options, message):
    with pytest.raises(InputError, match=message):
        lexanchor.map_vectors("missing.vec", "missing.vec", method, **options)


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "mapping.md").read_text("utf-8")
    example = re.search(r"## Your own method.*?```python\n(.*?)```", page, re.DOTALL)[1]
    monkeypatch.chdir(tmp_path)
    lexanchor.write_vectors(SOURCE, "es.vec")
    lexanchor.write_vectors(TARGET, "en.vec")
    Path("train.txt").write_text("".join(f"{source} {target}\n" for source, target in SEED.pairs))
    exec(example, {})
    assert accuracy(lexanchor.load("es-en")) > 0.95
