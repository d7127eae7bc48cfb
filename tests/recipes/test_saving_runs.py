"""What a run leaves on disk, and what it must leave alone."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import lexanchor
from lexanchor import InputError, InputWarning, SkipGramSettings, TrainSettings
from lexanchor.formats.outputs import new_file, new_folder
from lexanchor.training.checkpoints import FolderCheckpoints

SMALL = TrainSettings(recipe="anchoring", dim=8, window=2, epochs=1, runs=1, reinductions=1)
pytestmark = pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")


@pytest.fixture(params=["train", "folder", "text"])
def run(request, corpora, tmp_path):
    """Make tmp_path/out by `train`, or by `embed` in one of its formats, and return the source's vectors."""

    def start(output=tmp_path / "out", **options):
        options |= {"output": output, "threads": 1}
        if request.param == "train":
            return lexanchor.train(*corpora, SMALL, **options).source
        return lexanchor.embed(corpora[0], SkipGramSettings(dim=8, epochs=1), format=request.param, **options)

    return start


def once_training(action):
    """Return a callback that acts once, when the run has its checkpoint."""
    waiting = [action]
    return lambda event: "tokens of" in getattr(event, "message", "") and waiting and waiting.pop()()


def stop(*arguments):
    raise KeyboardInterrupt


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_an_output_that_appears_during_the_run_stays_and_so_does_the_run(run, tmp_path):
    with pytest.raises(InputError, match=r"already exists.*--resume"):
        run(callback=once_training(lambda: (tmp_path / "out").write_text("mine")))
    assert (tmp_path / "out").read_text() == "mine"
    (tmp_path / "out").unlink()
    run(resume=True)
    assert names(tmp_path) == ["out"]


@pytest.mark.parametrize("new", [new_file, new_folder])
def test_an_output_that_appears_during_the_writing_stays(tmp_path, new):
    with pytest.raises(InputError, match="already exists"), new(tmp_path / "out") as draft:
        draft.touch()
        (tmp_path / "out").write_text("mine")
    assert (names(tmp_path), (tmp_path / "out").read_text()) == (["out"], "mine")


def test_a_second_run_is_kept_out_of_a_live_checkpoint(run, tmp_path):
    refusals = []

    def join():
        with pytest.raises(InputError) as refusal:
            run(resume=True)
        refusals.append(str(refusal.value))

    run(callback=once_training(join))
    assert refusals[0].startswith("Another run is using")
    assert names(tmp_path) == ["out"]


def test_resume_after_the_save_gives_the_result_and_tidies_up(run, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(FolderCheckpoints, "discard", stop)
        run()
    assert names(tmp_path) == ["out", "out.checkpoint"]
    events = []
    assert len(run(resume=True, callback=events.append)) == 300
    assert "has finished" in events[-1].message
    assert names(tmp_path) == ["out"]
    with pytest.raises(InputError, match="already exists"):
        run(resume=True, seed=1)


def test_another_release_does_not_resume(run, monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        run(callback=once_training(stop))
    monkeypatch.setattr("lexanchor.recipes.resuming.__version__", "99")
    with pytest.raises(InputError, match=r"lexanchor version was .* is now 99"):
        run(resume=True)


def test_another_version_of_the_lemmatiser_does_not_resume(corpora, tmp_path, monkeypatch):
    options = {"text": lexanchor.TextSettings("es", lemmatizer="simplemma"), "output": tmp_path / "out"}
    with pytest.raises(KeyboardInterrupt):
        lexanchor.embed(corpora[0], callback=once_training(stop), **options)
    monkeypatch.setattr("importlib.metadata.version", lambda package: "99")
    with pytest.raises(InputError, match=r"lemmatizer was simplemma.* is now simplemma.*99"):
        lexanchor.embed(corpora[0], resume=True, **options)


@pytest.mark.parametrize("new", ["new_file", "new_folder"])
def test_a_killed_writers_draft_is_cleared_and_a_live_ones_is_not(tmp_path, new):
    program = (
        f"import os, sys; from lexanchor.formats.outputs import {new}\n"
        f"with {new}(sys.argv[1]) as draft: draft.touch(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", program, tmp_path / "out"], check=True)
    assert any(name.startswith(".draft-") for name in names(tmp_path))
    with new_file(tmp_path / "out", overwrite=True) as live:
        live.write_text("second")
        with new_file(tmp_path / "out") as other:
            other.write_text("first")
    assert (names(tmp_path), (tmp_path / "out").read_text()) == (["out"], "second")


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's memory maps")
def test_nothing_is_open_in_what_is_renamed_or_removed_as_windows_demands(run, tmp_path, monkeypatch):
    checked, held = [], []

    def checking(function):
        def call(*paths, **options):
            process = psutil.Process()
            files = [Path(each.path) for each in (*process.open_files(), *process.memory_maps())]
            checked.extend(paths)
            held.extend(file for file in files for path in paths if file.is_relative_to(path))
            return function(*paths, **options)

        return call

    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, checking(getattr(os, name)))
    monkeypatch.setattr("shutil.rmtree", checking(shutil.rmtree))
    with pytest.raises(KeyboardInterrupt):
        run(callback=once_training(stop))
    run(resume=True, checkpoint_seconds=0.05)
    run(overwrite=True)
    assert tmp_path / "out.checkpoint" in checked
    assert held == []


def test_paths_beyond_ascii(run, tmp_path):
    output = tmp_path / "Jiří 李" / "čeština.1"
    assert len(run(output=output)) == 300
    assert names(output.parent) == [output.name]


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
def test_a_run_outlives_the_reader_of_its_messages(corpora, tmp_path):
    command = [sys.executable, "-m", "lexanchor", "embed", corpora[0], "-o", tmp_path / "out", "--dim", "8"]
    with subprocess.Popen([*command, "--threads", "1"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        process.stdout.readline()
        process.stdout.close()
    assert (process.returncode, names(tmp_path)) == (0, ["out"])


def quoted_in(folder, text):
    """Say whether any file holds four words in a row from the text, whatever stands between them."""
    fours = {tuple(line.split()[:4]) for line in text.splitlines()}
    for file in filter(Path.is_file, folder.rglob("*")):
        with suppress(UnicodeError):
            words = "".join(char if char.isalnum() else " " for char in file.read_text("utf-8")).split()
            if not fours.isdisjoint(zip(words, words[1:], words[2:], words[3:], strict=False)):
                return True
    return False


def test_a_folder_holds_no_running_text_and_the_page_still_quotes(corpora, tmp_path, monkeypatch):
    secret = "wanjiru owes kamau forty goats since kiambu"
    text = f"{corpora[0].read_text()}{secret}\n"
    (tmp_path / "source.txt").write_text(text)
    model = lexanchor.train(tmp_path / "source.txt", corpora[1], replace(SMALL, min_count=1), output=tmp_path / "out")
    # The vocabulary's own order holds no phrase either, where every word is kept.
    assert not quoted_in(tmp_path / "out", secret)
    assert not quoted_in(tmp_path / "out", "\n".join(text.splitlines()[100:]))
    lexanchor.report(lexanchor.load(tmp_path / "out"), tmp_path / "here.html", headwords=None)
    assert secret in (tmp_path / "here.html").read_text("utf-8")

    lexanchor.save(model, tmp_path / "shared", with_examples=True)
    monkeypatch.setattr("lexanchor.formats.private.user_cache_path", lambda name: tmp_path / "another cache")
    with pytest.warns(InputWarning, match="not on this machine.*--src-corpus"):
        lexanchor.report(lexanchor.load(tmp_path / "out"), tmp_path / "there.html", headwords=None)
    assert secret not in (tmp_path / "there.html").read_text("utf-8")
    assert lexanchor.load(tmp_path / "shared").source.examples["goats"] == [secret]


@pytest.mark.parametrize(("name", "format"), [("es.vec", "folder"), ("es.vec", "binary"), ("es.npy", "text")])
def test_a_name_that_promises_another_format_is_refused_before_training(corpora, tmp_path, name, format):
    events = []
    with pytest.raises(InputError, match=name):
        lexanchor.embed(corpora[0], output=tmp_path / name, format=format, callback=events.append)
    assert (events, names(tmp_path)) == ([], [])


def test_each_input_of_train_has_an_encoding_of_its_own(corpora, tmp_path):
    source, target, seed = (tmp_path / name for name in ("source.txt", "target.txt", "seed.txt"))
    source.write_text(corpora[0].read_text() + "niño 1 niño\n" * 9, "latin-1")
    target.write_text(corpora[1].read_text() + "дитя 1 дитя\n" * 9, "utf-8")
    seed.write_text("niño дитя\n", "utf-16")
    with pytest.raises(InputError, match=r"target\.txt holds UTF-8"):
        lexanchor.train(source, target, SMALL, encoding="latin-1")
    model = lexanchor.train(
        source, target, SMALL, src_encoding="latin-1", dictionary=seed, dictionary_encoding="utf-16"
    )
    assert model.seed.pairs == [("niño", "дитя")]
    assert "niño" in model.source.index and "дитя" in model.target.index
