import re
import sys
from pathlib import Path

import pytest

import lexanchor
from lexanchor.experiments.inputs import Inputs
from lexanchor.experiments.runner import run_experiment  # now, since SciPy cannot load while a test hides torch
from lexanchor.experiments.study import languages_of
from lexanchor.experiments.study_files import read_study
from lexanchor.text import segmenters

STUDIES = sorted((Path(__file__).parents[2] / "studies").glob("*.toml"))
ONCE = '{ method = "anchoring", settings = { runs = 1 } }'
BOTH_WAYS = 'directions = ["forward", "reverse"]'
MAIN = f'systems = ["mapped", "once", "anchored"]\n{BOTH_WAYS}'


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("window", "windw", "skipgram: there is no key 'windw'. Did you mean 'window'?"),
        ("[tables.main]", "[table.main]", "Did you mean 'tables'?"),
        ("dim = 32", 'dim = "32"', "skipgram: dim: Expected `int`, got `str`"),
        ("dim = 32", "dim = true", "dim: Expected `int`, got `bool`"),
        ("dim = 32", "dim = 0", "dim must be from 1"),
        ("dim = 32", "dim = ", "not valid TOML"),
        ('"procrustes"', '"procrustres"', "Did you mean 'procrustes'?"),
        ('method = "procrustes", ', "", "systems: mapped: Object missing required field `method`"),
        ('"once", ', '"Once", ', "Did you mean 'once'?"),
        ('"once", ', '"once", "once", ', "'once' is listed twice"),
        ('["xx-yy"]', '"xx-yy"', "pairs: Expected `array`"),
        ('["xx-yy"]', "[]", "pairs: the list is empty"),
        ("supervised", "supervized", "systems: mapped: there is no key 'supervized'. Did you mean 'supervised'?"),
        ("[skipgram]", "[xnli.settings]\nhiden = 1\n[skipgram]", "xnli: settings: there is no key 'hiden'"),
        (BOTH_WAYS, 'directions = ["back"]', "directions: there is no choice 'back'. Choose from: forward, reverse"),
        (ONCE, '{ method = "joint-align", init = "none" }', "init does not apply to joint-align"),
        (ONCE, '{ method = "tuned-1", settings = { gamma = 0.8 } }', "there is no key 'gamma'"),
        (ONCE, '{ method = "tuned-1", settings = { recipe = "anchoring" } }', "recipe and init are not set here"),
        ('["xx-yy"]', '["xx_yy"]', "is not a pair"),
        ('["xx-yy"]', '["xx-zz"]', "there is no language 'zz'"),
        ('["xx-yy"]', '["xx-yy"]\nseeds = [-1]', "a seed must be from 0"),
        ("xx.txt", "xz.txt", "xz.txt does not exist"),
        ('corpus = "xx.txt"', 'vectors = "xx.vec"', "the language xx has only vectors"),
        ("{src}-{tgt}.test", "{source}-{tgt}.test", "there is no placeholder 'source'"),
        ("{src}-{tgt}.test", "xx-yy.test", "one file cannot serve several languages"),
        ('train = "{src}-{tgt}.train.txt"', "", "Add train to [dictionaries]"),
        ("runs = 1", "dim = 8", "systems: once: settings: there is no key 'dim'"),
        ("supervised = true", 'init = "none"', "procrustes needs a seed"),
        (ONCE, '{ method = "anchoring", self_learning = false }', "self_learning does not apply to anchoring"),
        (ONCE, '{ method = "anchoring", mapping = "mapped" }', 'mapping applies only with init = "mapping"'),
        (ONCE, '{ method = "vecmap", init = "mapping" }', "does not apply to vecmap"),
        (ONCE, '{ method = "muse", settings = { restarts = 2 } }', "there is no key 'restarts'"),
        (BOTH_WAYS, 'baseline = "mapped"', "baseline does not apply to the kind 'bli'"),
        (BOTH_WAYS, 'kind = "curves"', "is for the method anchoring"),
        (BOTH_WAYS, 'kind = "xnli"', "Add [xnli]"),
        ('"xx.txt"', '"xx.txt", skip_undecodable = true', "skip_undecodable applies to vector files"),
        ("xx.txt", "~no-such-user.txt", "~no-such-user.txt does not exist"),
        ("[tables.main]", '[tables.Main]\nsystems = ["once"]\n[tables.main]', "would replace those of 'main'"),
        (MAIN, 'kind = "curves"\nsystems = ["once"]\nbaseline = "once"', "both a curve and the baseline"),
        ("[tables.main]", '[tables."../main"]', "a table's name becomes a file's"),
    ],
)
def test_a_mistake_is_refused_before_any_work(bench, old, new, message):
    with pytest.raises(lexanchor.InputError, match=f"study.toml: .*{re.escape(message)}"):
        bench.run(edits={old: new})
    assert not bench.output.exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a = " + "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("a = " + "{a=" * 5000 + "1" + "}" * 5000, "nested too deeply"),
        ("seeds = " + "[" * 250 + "]" * 250, "seeds: Expected `int`, got `array`"),
        ("a." * 20_000 + "a = 1", "nested too deeply"),
        ("seeds = " + ("[\n{" + "a." * 150 + "a=") * 20 + "1" + "}]" * 20, "seeds: Expected `int`, got `object`"),
        ("#" * 200_000, "at most 100,000 characters"),
        (f"seeds = {list(range(10_000))}", "30,000 runs"),
        (f"seeds = [{'9' * 400}]", "too large"),
        (f"seeds = [{'9' * 5000}]", "not valid TOML"),
        (f"seeds = [0x{'f' * 5000}]", "too large"),
    ],
    ids=lambda text: text[:12],
)
def test_a_huge_or_deeply_nested_study_is_refused(bench, line, message):
    with pytest.raises(lexanchor.InputError, match=f"study.toml: .*{message}"):
        bench.run(edits={"[languages]": f"{line}\n[languages]"})


@pytest.mark.parametrize(
    ("module", "edits", "options", "extra"),
    [
        ("gensim", {ONCE: '{ method = "joint-align" }'}, {}, "joint-align"),
        ("torch", {ONCE: '{ method = "muse", init = "none" }'}, {}, "adversarial"),
        ("rjieba", {'"xx.txt"': '"xx.txt", tokenizer = "jieba"'}, {}, "chinese"),
        ("distributed", {}, {"scheduler": "tcp://127.0.0.1:1"}, "cluster"),
    ],
)
def test_a_missing_extra_is_named_before_any_work(bench, monkeypatch, module, edits, options, extra):
    monkeypatch.setitem(sys.modules, module, None)
    segmenters._segmenter.cache_clear()  # An earlier test may have loaded the library.
    with pytest.raises(lexanchor.InputError, match=f"'{extra}' extra"):
        bench.run(edits=edits, **options)
    assert not bench.output.exists()


@pytest.mark.parametrize(
    ("pattern", "table"),
    [
        ("test", f'systems = ["once"]\n{BOTH_WAYS}'),
        ("train", 'systems = ["mapped"]'),
        ("train", 'systems = ["induced"]'),
        ("train", 'systems = ["once"]\nlemmatize_test = true'),
        ("train", 'kind = "curves"\nsystems = ["once"]\nbaseline = "mapped"'),
    ],
)
def test_two_pairs_cannot_share_a_dictionary(bench, pattern, table):
    more = """
        [languages.zz]
        corpus = "xx.txt"
        [systems.induced]
        method = "anchoring"
        init = "mapping"
        mapping = "mapped"
    """
    edits = {'["xx-yy"]': '["xx-yy", "zz-yy"]', MAIN: table}
    read_study(bench.study(more, edits))
    with pytest.raises(lexanchor.InputError, match=f"{pattern}: one file cannot serve several languages"):
        read_study(bench.study(more, edits | {f"{{src}}-{{tgt}}.{pattern}": f"{{tgt}}.{pattern}"}))


def test_languages_share_an_xnli_file_only_if_its_rows_name_them(bench):
    study = read_study(bench.study('[xnli]\ntrain = "nli.tsv"\ndev = "nli.tsv"\ntest = "nli.tsv"'))
    (bench.folder / "nli.tsv").write_text("language\tpremise\thypo\tlabel\nxx\ta\tb\tneutral\nyy\tc\td\tneutral\n")
    inputs = Inputs(study, bench.folder, bench.folder)
    assert inputs.nli("test", "yy") == inputs.nli("test", "xx")
    (bench.folder / "nli.tsv").write_text("c\td\tneutral\n")
    inputs = Inputs(study, bench.folder, bench.folder)
    assert inputs.nli("train", "yy") == inputs.nli("test", "yy")
    with pytest.raises(lexanchor.InputError, match="cannot serve both yy and xx"):
        inputs.nli("test", "xx")


def test_paths_may_start_at_home(bench, monkeypatch):
    monkeypatch.setenv("HOME", str(bench.folder))
    inputs = Inputs(read_study(bench.study(edits={'"xx.': '"~/xx.'})), bench.output, bench.output)
    assert inputs.corpus("xx").path == bench.folder / "xx.txt"
    assert inputs.lemmatizer("xx").path == bench.folder / "xx.lemmas.tsv"


def test_a_folder_of_the_users_is_not_written_into(bench):
    (bench.output / "study").mkdir(parents=True)
    (bench.output / "study" / "main.md").write_text("notes")
    with pytest.raises(lexanchor.InputError, match="is not a study's results"):
        bench.run()
    assert (bench.output / "study" / "main.md").read_text() == "notes"


@pytest.mark.parametrize("method", ["vecmap", "tuned-1", "joint-align"])
def test_xnli_refuses_a_method_that_moves_the_target(bench, method):
    edits = {'"procrustes"': f'"{method}"', BOTH_WAYS: 'kind = "xnli"'}
    with pytest.raises(lexanchor.InputError, match=r"'mapped' does not keep .*: anchoring, procrustes, muse"):
        bench.run(edits=edits)


def test_no_table_replaces_an_input(warm):
    seed = warm.run().folder / "main.csv"
    seed.write_text("perro,dog\n")
    with pytest.raises(lexanchor.InputError, match="part of the input"):
        warm.run(edits={"{src}-{tgt}.train.txt": "out/study/main.csv"})
    assert seed.read_text() == "perro,dog\n"


def test_a_study_saved_on_windows_reads_the_same(bench):
    path = bench.study()
    plain = read_study(path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_study(path) == plain


def stand_in_data(study, folder):
    """Write a tiny file at every path that the study names."""
    files, seeds = {}, [system.train for system in study.systems.values()]
    for name, language in study.languages.items():
        files |= {language.corpus: "some words\n", language.vectors: "1 2\nword 0.5 0.5\n"}
        files[language.lemma_vectors] = files[language.vectors]
        for path in (study.xnli.train, study.xnli.dev, study.xnli.test) if study.xnli else ():
            files[path] = files.get(path, "language\tpremise\thypo\tlabel\n") + f"{name}\ta dog\ta pet\tneutral\n"
    for pair in {pair for table in study.tables.values() for pair in table.pairs}:
        for source, target in (languages_of(pair), languages_of(pair, reverse=True)):
            for pattern in filter(None, (study.dictionaries.train, study.dictionaries.test, *seeds)):
                files[pattern.format(src=source, tgt=target)] = "perro dog\n"
    for name in filter(None, files):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(files[name])
    return folder


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: path.stem)
def test_every_shipped_study_is_valid(path, tmp_path, monkeypatch, request):
    study = read_study(path)
    if path.stem == "smoke":
        monkeypatch.setitem(sys.modules, "torch", None)
    else:
        pytest.importorskip("torch")
    small = path.stem.endswith(("smoke", "reduced"))
    data = request.getfixturevalue("data") if small else stand_in_data(study, tmp_path)
    results = run_experiment(path, tmp_path / "out", data=data, dry_run=True)
    assert list(results.tables) == list(study.tables)
    assert len({step["step"] for step in results.steps}) == len(results.steps)
