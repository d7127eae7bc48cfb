import re

import pytest

import lexanchor
from lexanchor import InputError

OWN = """
import numpy as np

def ridge(source, target, pairs, alpha=0.0, random_seed=None):
    assert random_seed == 0
    x, z = source.matrix[pairs[:, 0]], target.matrix[pairs[:, 1]]
    return np.linalg.solve(x.T @ x + alpha * np.eye(source.dim), x.T @ z)
"""
MORE = """
[systems.few]
method = "procrustes"
train_pairs = 40

[systems.own]
method = "methods.py:ridge"
train = "{src}-{tgt}.other.txt"
settings = { alpha = 0.1 }

[tables.more]
systems = ["few", "own"]
protocol = "xling"
metrics = ["mrr", "p_at_5"]
"""


def prepare(bench):
    (bench.folder / "methods.py").write_text(OWN)
    lines = (bench.folder / "xx-yy.train.txt").read_text().splitlines(keepends=True)
    (bench.folder / "xx-yy.other.txt").write_text("".join(lines[30:]))


def test_seeds_by_system_several_metrics_and_an_own_function(warm):
    prepare(warm)
    results = warm.run(MORE, tables="more")
    keys = {step["step"]: step["key"] for step in results.steps}
    for name, size in (("few", 40), ("own", 70)):
        model = lexanchor.load(warm.cache / keys[f"map {name}, xx-yy, seed 0"] / "model")
        scores = lexanchor.evaluate(model, warm.folder / "xx-yy.test.txt", protocol="xling")
        assert len(model.seed) == size
        assert f"| {name} | {scores.mrr:.1f} | {scores.p_at_5:.1f} |" in re.sub(r"\\\*|‡", "", results.tables["more"])
    assert "| xx→yy mrr | xx→yy p_at_5 |" in results.tables["more"]
    assert [run["column"] for run in results.runs] == ["xx→yy"] * 2

    (warm.folder / "methods.py").write_text(OWN.replace("alpha *", "2 * alpha *"))
    again = warm.run(MORE, tables="more", dry_run=True)
    assert [step["step"].split(",")[0] for step in again.steps if step["status"] == "to do"] == [
        "map own",
        "evaluate own",
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("train_pairs = 40", "train_pairs = 101", "has only 100 pairs"),
        ("train_pairs = 40", "train_pairs = 40\nsupervised = false", "for a supervised system"),
        (".other.txt", ".missing.txt", "systems: own: train: .* does not exist"),
        ("methods.py:ridge", "methods.py:ridg", "Did you mean 'ridge'"),
        ("methods.py:ridge", "os:system", "names no function"),
        ("methods.py:ridge", "absent.py:ridge", "from the study file's folder"),
        ("alpha = 0.1", "beta = 0.1", "does not take these settings"),
        ('protocol = "xling"', 'metric = "mrr"', "either metric or metrics"),
        ('protocol = "xling"', 'protocol = "xling"\nno_identical = true', "ranks every word as it is"),
    ],
)
def test_faults_are_refused_before_any_work(bench, old, new, message):
    prepare(bench)
    with pytest.raises(InputError, match=message):
        bench.run(MORE, {old: new})
    assert not bench.output.exists()


def test_a_languages_orthography_file_shapes_its_words_and_an_edit_is_noticed(warm):
    edits = {'corpus = "xx.txt"': 'corpus = "xx.txt", orthography = "xx.toml"', '"once", "anchored"': ""}
    for letter in "ab":
        (warm.folder / "xx.toml").write_text(f'[same]\n"{letter}" = "z"\n')
        keys = {step["step"]: step["key"] for step in warm.run(edits=edits).steps}
        letters = "".join(lexanchor.load(warm.cache / keys["map mapped, xx-yy, seed 0"] / "model").source.words)
        assert {"a", "b", "z"} - set(letters) == {letter}
