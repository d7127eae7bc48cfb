import csv
import json
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest
from languages import GOLD, SHARED, SOURCE, TARGET

import lexanchor
from lexanchor.core.diagnosis import Diagnosis
from lexanchor.experiments import steps, training_actions
from lexanchor.experiments.cache import Means, perform
from lexanchor.recipes.table import RECIPES
from lexanchor.text import lemma_libraries
from lexanchor.training.checkpoints import FolderCheckpoints


def done(results):
    return [step["step"].split()[0] for step in results.steps if step["status"] == "done"]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def model_of(bench, results, label):
    return lexanchor.load(bench.cache / next(step["key"] for step in results.steps if step["step"] == label) / "model")


def test_shared_steps_run_once_and_the_table_holds_their_scores(reference):
    bench, results = reference
    trained = [action for action in done(results) if action != "evaluate"]
    assert trained == ["encode", "embed", "encode", "embed", "map", "train", "train"]
    assert all(step["cpu_seconds"] >= 0 for step in results.steps)
    row = read_csv(results.folder / "main.csv")[2]
    model = model_of(bench, results, "train anchored, xx-yy, seed 0")
    forward = lexanchor.evaluate(model, bench.folder / "xx-yy.test.txt").p_at_1_copy
    reverse = lexanchor.evaluate(model, bench.folder / "yy-xx.test.txt", reverse=True).p_at_1_copy
    assert forward > 95
    assert [float(row[name]) for name in ("xx→yy", "yy→xx", "avg")] == pytest.approx(
        [forward, reverse, (forward + reverse) / 2], abs=0.01
    )
    assert (results.folder / "main.md").read_text(encoding="utf-8") == results.tables["main"]
    assert [(each["run"], each["step"]) for each in model.history] == [(r, s) for r in (1, 2) for s in (1, 2, 3, 4)]
    assert (model.settings["runs"], model.settings["seed_pairs"], model.seed.pairs) == (2, SHARED, [])


def assert_same(model, other):
    assert model.dictionary.pairs == other.dictionary.pairs
    for sides in zip(model.sides(), model.transforms(), other.sides(), other.transforms(), strict=True):
        assert np.array_equal(sides[1].apply(sides[0].matrix), sides[3].apply(sides[2].matrix))


SMALL = {"dim": 32, "window": 2, "sample": 0, "epochs": 3}


@pytest.mark.parametrize(
    ("system", "settings"),
    [
        ('method = "anchoring"', {"recipe": "anchoring", "runs": 2, "reinductions": 4}),
        (
            'method = "anchoring", init = "mapping", supervised = true, settings = { runs = 1 }',
            {"recipe": "anchoring", "init": "mapping", "runs": 1, "reinductions": 4},
        ),
        ('method = "tuned-1", settings = { dim = 32, window = 2, sample = 0, epochs = 3 }', {"recipe": "tuned-1"}),
        (
            'method = "joint-align", settings = { dim = 4, window = 2, sample = 0, epochs = 1 }',
            {"recipe": "joint-align", "dim": 4, "epochs": 1},
        ),
    ],
    ids=["restarts", "mapping", "tuned-1", "joint-align"],
)
def test_a_recipe_gives_what_train_gives(warm, corpora, system, settings):
    results = warm.run(edits={'{ method = "procrustes", supervised = true }': f"{{ {system} }}"})
    assert results.failures == {}
    options = {"src_lang": "xx", "tgt_lang": "yy", "threads": 1}
    seed = warm.folder / "xx-yy.train.txt" if "supervised" in system else None
    trained = lexanchor.train(*corpora, lexanchor.TrainSettings(**SMALL | settings), dictionary=seed, **options)
    assert_same(model_of(warm, results, "train mapped, xx-yy, seed 0"), trained)


def test_a_mapping_gives_what_map_vectors_gives(reference, corpora):
    sides = [lexanchor.embed(corpus, lexanchor.SkipGramSettings(**SMALL), threads=1) for corpus in corpora]
    mapped = lexanchor.map_vectors(*sides, "procrustes", dictionary=reference[0].folder / "xx-yy.train.txt", threads=1)
    assert_same(model_of(*reference, "map mapped, xx-yy, seed 0"), mapped)


def test_a_new_recipe_needs_only_its_line_of_the_table(warm, monkeypatch):
    monkeypatch.setitem(RECIPES, "mine", RECIPES["anchoring"])
    results = warm.run(edits={'"anchoring", settings': '"mine", settings'})
    assert model_of(warm, results, "train once, xx-yy, seed 0").method == "mine"


def test_another_version_of_lexanchor_is_served_nothing(warm, monkeypatch):
    monkeypatch.setattr(steps, "__version__", "99")
    assert {step["status"] for step in warm.run(dry_run=True).steps} == {"to do"}


@pytest.mark.parametrize(
    ("library", "edits", "unaffected"),
    [
        ("sacremoses", {'"xx.txt"': '"xx.txt", tokenizer = "moses"'}, set()),
        ("rjieba", {'"xx.txt"': '"xx.txt", tokenizer = "jieba"'}, {"encode yy", "embed yy"}),
        ("opencc", {'"xx.txt"': '"xx.txt", chinese = "simplified"'}, {"encode yy", "embed yy"}),
        (
            "simplemma",
            {"supervised = true": 'retrieval = "rerank"', ', "once", "anchored"': ""},
            {"encode xx", "embed xx", "encode yy", "embed yy"},
        ),
    ],
)
def test_a_librarys_version_is_in_the_keys_of_what_it_decides(bench, monkeypatch, library, edits, unaffected):
    before = {step["key"] for step in bench.run(edits=edits, dry_run=True).steps}
    version = steps._version
    monkeypatch.setattr(steps, "_version", lambda name: "99" if name == library else version(name))
    after = bench.run(edits=edits, dry_run=True).steps
    assert {step["step"].split(",")[0] for step in after if step["key"] in before} == unaffected


def test_the_lemmatisers_version_is_in_the_keys_of_what_it_lemmatises(bench, monkeypatch):
    (bench.folder / "xx-yy.test.txt").rename(bench.folder / "xx-en.test.txt")
    more = '[languages.en]\ncorpus = "yy.txt"\n[tables.lemmas]\nsystems = ["once"]\npairs = ["xx-en"]\n'
    more += 'lemmatize = ["none", "pre", "post"]'
    before = {step["key"] for step in bench.run(more, tables=["lemmas"], dry_run=True).steps}
    monkeypatch.setattr(lemma_libraries, "version_of", lambda name: "99")
    after = bench.run(more, tables=["lemmas"], dry_run=True).steps
    changed = [step["step"].split()[0] for step in after if step["key"] not in before]
    assert changed == ["encode", "embed", "train", "evaluate", "evaluate"]


def test_a_worker_with_other_versions_keeps_nothing(tmp_path):
    (tmp_path / "locks").mkdir()
    step = steps.Step(training_actions.map_pair, "map", {}, versions={"lexanchor": "0.0"})
    assert "began with lexanchor 0.0" in perform(step, Means(tmp_path, 1, "cpu", 1)).error
    assert [path.name for path in tmp_path.iterdir()] == ["locks"]


def test_every_figure_from_a_failed_model_is_marked(warm, monkeypatch):
    def failing(*arguments, **options):
        return replace(lexanchor.map_vectors(*arguments, **options), diagnosis=Diagnosis("failed"))

    monkeypatch.setattr(training_actions, "map_vectors", failing)
    more = """
        [tables.test]
        kind = "lemma-test"
        systems = ["mapped"]
        [tables.figure]
        kind = "curves"
        systems = ["once"]
        baseline = "mapped"
    """
    results = warm.run(more, {"supervised = true": 'supervised = true, init = "identical"'})
    assert [row["failed_to_align"] for row in read_csv(results.folder / "main.csv")] == ["xx→yy; yy→xx; avg", "", ""]
    assert {name: table.count("‡") for name, table in results.tables.items()} == {"main": 3, "test": 1, "figure": 1}
    assert "failed to align" in results.tables["main"]
    assert "mapped (failed to align)" in (results.folder / "figure.svg").read_text(encoding="utf-8")
    assert all(run["failed_to_align"] == (run["system"] == "mapped") for run in results.runs)
    assert not any("judged on lemmas" in step["message"] for step in results.steps)


def test_names_threads_and_spelled_out_defaults_are_in_no_key(warm):
    edits = {"once": "single", "epochs = 3": "epochs = 3.0\nnegatives = 10"}
    assert done(warm.run(edits=edits, threads=2)) == []
    other = lexanchor.run_experiment(warm.study(name="other"), warm.folder / "elsewhere", cache=warm.cache)
    assert done(other) == []


def test_an_edit_recomputes_only_what_it_changes(warm):
    assert done(warm.run(edits={"runs = 2": "runs = 3"})) == ["train", "evaluate", "evaluate"]
    with (warm.folder / "yy-xx.test.txt").open("a") as file:
        file.write(f"{TARGET[0]}\t{SOURCE[0]}\n")
    assert done(warm.run()) == ["evaluate"] * 3


def test_deleted_models_are_not_rebuilt_for_scores_that_are_kept(warm, reference):
    for folder in warm.cache.glob("train_pair-*"):
        shutil.rmtree(folder)
    results = warm.run()
    assert (done(results), results.tables) == ([], reference[1].tables)


def test_a_stopped_study_keeps_its_cells_and_goes_on_from_a_checkpoint(bench, reference, monkeypatch):
    due = []
    monkeypatch.setattr(FolderCheckpoints, "due", lambda self: due and due.pop())

    def stop(event):
        if isinstance(event, lexanchor.Reinduction):
            if event.step == 3:
                raise KeyboardInterrupt
            due.append(True)

    with pytest.raises(KeyboardInterrupt):
        bench.run(callback=stop)
    rows = read_csv(bench.output / "study" / "main.csv")
    assert [row["avg"] == "not run" for row in rows] == [False, True, True]
    events = []
    results = bench.run(callback=events.append)
    assert [event.step for event in events if isinstance(event, lexanchor.Reinduction)] == [3, 4] + [1, 2, 3, 4] * 2
    assert (results.tables, bench.models()) == (reference[1].tables, reference[0].models())
    assert not list(bench.cache.glob("*.unfinished"))


def test_a_failure_reaches_only_its_cells_and_is_tried_again(warm, cli, monkeypatch):
    study = warm.study(edits={"runs = 2": "runs = 3", "supervised = true": 'init = "identical"'})
    with monkeypatch.context() as patch:
        patch.setattr(training_actions, "map_vectors", lambda *sides, **options: 1 / 0)
        failed = cli("experiment", study, "-o", warm.output, "--threads", 1)
    assert failed.status == 1
    assert "Error: map mapped, xx-yy, seed 0: ZeroDivisionError" in failed.stderr
    assert "| mapped | failed | failed | failed |" in failed.stdout
    assert failed.stdout.count("failed") == 3
    statuses = [row["status"] for row in read_csv(warm.output / "study" / "steps.csv")]
    assert (statuses.count("failed"), statuses.count("blocked")) == (1, 2)
    again = cli("experiment", study, "-o", warm.output, "--threads", 1)
    assert (again.status, "| failed" in again.stdout) == (0, False)
    assert "after 3 step(s)" in again.stderr


def test_a_file_that_changes_in_mid_study_is_not_cached_under_its_old_content(bench):
    def edit(event):
        if event == lexanchor.Note("[1/13] encode xx, up to 200,000 words"):
            (bench.folder / "xx.txt").write_text("other text\n")

    results = bench.run(callback=edit)
    assert ["changed after the study began" in cause for cause in results.failures.values()] == [True]


def test_a_dry_run_lists_steps_and_writes_nothing(warm, cli):
    outcome = cli("experiment", warm.study(edits={"runs = 2": "runs = 3"}), "-o", warm.output, "--dry-run")
    statuses = [line.split("\t")[0] for line in outcome.stdout.splitlines()]
    assert (outcome.status, statuses) == (0, ["cached"] * 10 + ["to do"] * 3)
    assert list(warm.output.iterdir()) == [warm.cache]


def test_tables_and_systems_can_be_left_out(bench):
    results = bench.run('[tables.few]\nsystems = ["once", "mapped"]', tables=["few"], skip=["once"])
    assert list(results.tables) == ["few"]
    assert "| once | not run |" in results.tables["few"]
    assert "train" not in done(results)


def test_seed_sizes_and_curves_come_from_the_same_models(warm):
    more = """
        [systems.induced]
        method = "anchoring"
        init = "mapping"
        mapping = "mapped"
        [tables.sizes]
        kind = "seed-size"
        systems = ["anchored", "induced"]
        [tables.figure]
        kind = "curves"
        systems = ["anchored", "induced"]
        baseline = "mapped"
    """
    results = warm.run(more)
    assert done(results).count("train") == 2
    model = model_of(warm, results, "train induced, xx-yy, seed 0")
    assert (model.seed.pairs, model.settings["init"]) == ([], "mapping")
    induced = json.loads(next(warm.cache.glob("induce-*/step.json")).read_bytes())["values"]["pairs"]
    assert [float(row["xx-yy"]) for row in read_csv(results.folder / "sizes.csv")] == [SHARED, induced]
    curve = [run for run in results.runs if (run["table"], run["system"]) == ("figure", "anchored")]
    assert [point["run"] for point in curve] == [1] * 4 + [2] * 4
    assert curve[0]["p_at_1"] < curve[-1]["p_at_1"]
    svg = (results.folder / "figure.svg").read_text(encoding="utf-8")
    assert all(f">{name}<" in svg for name in ("anchored", "Restart"))
    assert all(f">{name}" in svg for name in ("induced", "mapped"))


LEMMAS = """
[tables.lemmas]
systems = ["mapped"]
seeds = [0, 1, 2]
lemmatize = ["pre", "post"]
lemmatize_test = true
metric = "p_at_1_strict"
[tables.test]
kind = "lemma-test"
systems = ["mapped"]
seeds = [0, 1, 2]
lemmatize_test = true
"""


def test_lemmatisation_is_averaged_and_paired_over_seeds(warm):
    results = warm.run(LEMMAS)
    pre, post = (
        np.array([run["p_at_1_strict"] for run in results.runs if run["column"] == f"xx→yy {way}"])
        for way in ("pre", "post")
    )
    assert {run["words"] for run in results.runs if run["table"] != "main"} == {len(GOLD) - 100 - 20}
    (means,), (test,) = (read_csv(results.folder / f"{name}.csv") for name in ("lemmas", "test"))
    assert float(means["xx→yy pre"]) == pytest.approx(pre.mean(), abs=0.01)
    margin = 4.303 * pre.std(ddof=1) / 3**0.5  # Student's t for three seeds
    ends = [float(means[f"xx→yy pre {end}"]) for end in ("low", "high")]
    assert ends == pytest.approx([pre.mean() - margin, pre.mean() + margin], abs=0.01)
    assert float(test["xx→yy"]) == pytest.approx((pre - post).mean(), abs=0.01)
    assert results.runs[-1]["over"] == "runs"


def test_seeds_that_change_nothing_are_tested_over_words(warm):
    for folder in warm.cache.glob("embed_corpus-*"):
        vectors = lexanchor.load(folder / "vectors")
        lexanchor.write_vectors(vectors, warm.folder / f"{vectors.text.language}.vec")
    edits = {f'corpus = "{name}.txt"': f'vectors = "{name}.vec", lemma_vectors = "{name}.vec"' for name in ("xx", "yy")}
    results = warm.run(LEMMAS, edits | {', "once", "anchored"': ""})
    assert (results.failures, results.runs[-1]["over"]) == ({}, "words")
    assert "†" in results.tables["test"]


def test_a_vector_files_cut_word_can_be_skipped(warm):
    for folder in warm.cache.glob("embed_corpus-*"):
        vectors = lexanchor.load(folder / "vectors")
        lexanchor.write_vectors(vectors, path := warm.folder / f"{vectors.text.language}.vec")
        path.write_bytes(path.read_bytes().replace(f"\n{vectors.words[-1]} ".encode(), b"\nni\xc3 "))

    def run(option):
        edits = {f'corpus = "{name}.txt"': f'vectors = "{name}.vec"{option}' for name in ("xx", "yy")}
        return warm.run(edits=edits | {', "once", "anchored"': ""})

    assert ["--skip-undecodable" in cause for cause in run("").failures.values()] == [True, True]
    results = run(", skip_undecodable = true")
    assert len(model_of(warm, results, "map mapped, xx-yy, seed 0").source) == len(SOURCE) - 1


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's memory maps")
def test_nothing_in_a_steps_folder_is_open_at_its_rename_as_windows_demands(bench, monkeypatch):
    rename, process, held = Path.rename, psutil.Process(), {}

    def watched(folder, target):
        if folder.suffix == ".unfinished":
            files = (*process.open_files(), *process.memory_maps())
            held[folder.name] = [file.path for file in files if file.path.startswith(str(folder))]
        return rename(folder, target)

    monkeypatch.setattr(Path, "rename", watched)
    edits = {"settings = { runs = 1 }": 'init = "mapping", mapping = "mapped", settings = { runs = 1 }'}
    results = bench.run(edits=edits)
    assert list(held.values()) == [[]] * len(results.steps)


def test_a_wrong_seed_is_marked_as_diverged(warm):
    pairs = zip(SOURCE[40:140], TARGET[139:39:-1], strict=True)
    (warm.folder / "xx-yy.train.txt").write_text("".join(f"{left} {right}\n" for left, right in pairs))
    results = warm.run()
    assert [row["diverged"] for row in read_csv(results.folder / "main.csv")] == ["xx→yy; yy→xx", "", ""]
    assert results.tables["main"].count("\\*") == 2


def test_recipes_that_train_both_languages(warm):
    more = """
        [systems.joint]
        method = "joint-align"
        settings = { dim = 16, epochs = 1, buckets = 1000, gamma = 0.8 }
        [systems.tuned]
        method = "tuned-1"
        retrieval = "rerank"
        settings = { dim = 32, window = 2, sample = 0, epochs = 3, runs = 1 }
        [tables.recipes]
        systems = ["joint", "tuned"]
    """
    results = warm.run(more, tables=["recipes"])
    assert (results.failures, [run["system"] for run in results.runs]) == ({}, ["joint", "tuned"])
    joint = model_of(warm, results, "train joint, xx-yy, seed 0").settings
    assert (joint["buckets"], joint["gamma"]) == (1000, 0.8)
    assert results.runs[1]["signature"].startswith("protocol:muse|retrieval:rerank")
    assert results.runs[1]["p_at_1"] > 90


def test_one_classifier_serves_every_system_and_the_control(warm):
    pytest.importorskip("torch")
    labels = ("entailment", "neutral", "contradiction")
    for name, words in (("xx", SOURCE), ("yy", TARGET)):
        lines = (f"{words[50 + i % 3]}\t{words[50 + i % 3]}\t{labels[i % 3]}\n" for i in range(90))
        (warm.folder / f"nli.{name}.tsv").write_text("".join(lines))
    more = """
        [xnli]
        train = "nli.yy.tsv"
        dev = "nli.yy.tsv"
        test = "nli.{lang}.tsv"
        settings = { hidden = 16, epochs = 8, patience = 8, dropout = 0, learning_rate = 0.02 }
        [tables.transfer]
        kind = "xnli"
        systems = ["mapped", "anchored"]
    """
    results = warm.run(more, tables=["transfer"])
    assert results.failures == {}
    assert done(results) == ["train"] + ["score"] * 4
    roles = [run["signature"].split("|")[0].removeprefix("vectors:") for run in results.runs]
    assert roles == ["english", "procrustes", "english", "anchoring", "english", "unaligned"]
    assert "| anchored | 100.0 | 100.0 |" in results.tables["transfer"]
