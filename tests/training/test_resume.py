import os
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

import lexanchor
from lexanchor import InputError, SkipGramSettings, TrainSettings
from lexanchor.training.checkpoints import FolderCheckpoints
from lexanchor.training.settings import JointAlignSettings

SMALL = TrainSettings(recipe="anchoring", dim=16, window=2, sample=0, epochs=2, runs=2, reinductions=2)
pytestmark = pytest.mark.filterwarnings("ignore::lexanchor.InputWarning")


def assert_same(first, second):
    assert np.array_equal(first.source.matrix, second.source.matrix)
    assert np.array_equal(first.target.outputs, second.target.outputs)
    assert (first.dictionary, list(first.history)) == (second.dictionary, list(second.history))
    assert lexanchor.build_lexicon(first, k=3) == lexanchor.build_lexicon(second, k=3)


def interrupt_after_each_save(monkeypatch, jobs_between):
    """Make a checkpoint fall due after a number of jobs, and stop the run as soon as any is written."""
    save, calls = FolderCheckpoints.save, iter(range(1, 10**9))
    written = set()

    def save_and_stop(self, name, state):
        save(self, name, state)
        place = (name, state.get("run"), state.get("done"), len(state.get("history", ())))
        if place not in written:
            written.add(place)
            raise KeyboardInterrupt

    monkeypatch.setattr(FolderCheckpoints, "due", lambda self: next(calls) % jobs_between == 0)
    monkeypatch.setattr(FolderCheckpoints, "save", save_and_stop)


def until_done(run):
    for stops in range(100):
        try:
            return run(), stops
        except KeyboardInterrupt:
            continue
    pytest.fail("the run makes no progress")


@pytest.mark.parametrize(("recipe", "runs"), [("anchoring", 2), ("tuned-1", 2), ("tuned-1", None)])
def test_a_run_stopped_at_every_checkpoint_equals_an_unbroken_one(corpora, tmp_path, monkeypatch, recipe, runs):
    monkeypatch.setattr("lexanchor.recipes.tuned._SETTLED_FROM", 0)  # so that it starts warm unless runs are given
    settings = replace(SMALL, recipe=recipe, runs=runs)
    unbroken = lexanchor.train(*corpora, settings, threads=1)
    assert unbroken.settings["runs"] == (runs or 1)
    interrupt_after_each_save(monkeypatch, 170)
    _, stops = until_done(lambda: lexanchor.train(*corpora, settings, output=tmp_path / "m", resume=True, threads=1))
    assert stops >= 10
    assert_same(lexanchor.load(tmp_path / "m"), unbroken)
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


def test_embed_resumes_too(corpora, tmp_path, monkeypatch):
    settings = SkipGramSettings(dim=16, sample=0, epochs=2)
    unbroken = lexanchor.embed(corpora[0], settings, threads=1)
    interrupt_after_each_save(monkeypatch, 170)
    resumed, stops = until_done(
        lambda: lexanchor.embed(corpora[0], settings, output=tmp_path / "v", resume=True, threads=1)
    )
    assert stops >= 3
    assert np.array_equal(resumed.matrix, unbroken.matrix)


def test_other_inputs_or_settings_and_a_forgotten_resume_are_refused(corpora, tmp_path, monkeypatch):
    source, model = tmp_path / "source.txt", tmp_path / "model"
    source.write_bytes(corpora[0].read_bytes())
    interrupt_after_each_save(monkeypatch, 170)
    with pytest.raises(KeyboardInterrupt):
        lexanchor.train(source, corpora[1], SMALL, output=model)
    with pytest.raises(InputError, match=r"unfinished run.*--resume"):
        lexanchor.train(source, corpora[1], SMALL, output=model)
    with pytest.raises(InputError, match="dim was 16, and is now 32"):
        lexanchor.train(source, corpora[1], replace(SMALL, dim=32), output=model, resume=True)
    source.write_bytes(corpora[0].read_bytes().replace(b"1", b"2"))
    with pytest.raises(InputError, match="source file 1 sha256"):
        lexanchor.train(source, corpora[1], SMALL, output=model, resume=True)
    assert (tmp_path / "model.checkpoint").is_dir()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_and_kill_in_a_real_process(corpora, tmp_path):
    settings = replace(SMALL, epochs=40)
    unbroken = lexanchor.train(*corpora, settings, threads=1)
    options = "--recipe anchoring --dim 16 --window 2 --sample 0 --epochs 40 --runs 2 --reinductions 2 --threads 1"
    command = [sys.executable, "-m", "lexanchor", "train", *corpora, "-o", tmp_path / "m", *options.split()]

    def stopped_after(checkpoint, signal_number):
        process = subprocess.Popen(
            [*command, "--resume", "--checkpoint-seconds", "0.01"],
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job would ignore it
        )
        while process.poll() is None and not (tmp_path / "m.checkpoint" / checkpoint).exists():
            time.sleep(0.005)
        process.send_signal(signal_number)
        return process.communicate()[1], process.returncode

    message, status = stopped_after("target", signal.SIGINT)
    assert status == 130
    assert "--resume" in message
    assert "Traceback" not in message
    assert stopped_after("anchoring", signal.SIGKILL)[1] == -signal.SIGKILL
    assert_same(lexanchor.train(*corpora, settings, output=tmp_path / "m", resume=True, threads=1), unbroken)


def test_joint_align_resumes_too(corpora, tmp_path, monkeypatch):
    pytest.importorskip("gensim", reason="needs the 'joint-align' extra")
    monkeypatch.setattr("lexanchor.training.joint._SHARD_TOKENS", 50_000)
    monkeypatch.setattr("lexanchor.recipes.joint_align.JointAlignSettings", lambda: JointAlignSettings(buckets=5000))
    settings = TrainSettings(recipe="joint-align", dim=16, window=1, epochs=2)
    unbroken = lexanchor.train(*corpora, settings, threads=1)
    interrupt_after_each_save(monkeypatch, 2)
    resumed, stops = until_done(
        lambda: lexanchor.train(*corpora, settings, output=tmp_path / "m", resume=True, threads=1)
    )
    assert stops >= 3
    assert np.array_equal(resumed.source.matrix, unbroken.source.matrix)
