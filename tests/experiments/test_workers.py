import re
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from filelock import FileLock

import lexanchor


@contextmanager
def killing_one(cache, workers):
    """Kill the worker that is anchoring, once it has a checkpoint. Yields the list that gets its process id."""
    killed, over = [], threading.Event()

    def watch():
        while not killed and not over.wait(0.005):
            for checkpoint in cache.glob("*.unfinished/model.checkpoint/anchoring"):
                lock = cache / "locks" / checkpoint.parts[-3].removesuffix(".unfinished")
                for worker in workers():
                    with suppress(psutil.Error):
                        if any(Path(file.path) == lock for file in worker.open_files()):
                            worker.kill()
                            killed.append(worker.pid)

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield killed
    finally:
        over.set()
        watcher.join()


def assert_as_if_undisturbed(bench, results, reference):
    assert (results.failures, results.tables) == ({}, reference[1].tables)
    assert bench.models() == reference[0].models()
    assert not list(bench.cache.glob("*.unfinished"))


def test_a_killed_local_workers_step_is_redone(bench, reference):
    others = set(psutil.Process().children())
    with killing_one(bench.cache, lambda: set(psutil.Process().children()) - others) as killed:
        results = bench.run(workers=2, checkpoint_seconds=0.1)
    assert len(killed) == 1
    assert_as_if_undisturbed(bench, results, reference)


def test_a_dask_cluster_finishes_the_study_when_one_of_two_workers_is_killed(bench, reference, tmp_path):
    distributed = pytest.importorskip("distributed")
    loopback = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--no-nanny",
        "--nthreads",
        "1",
    ]
    with ExitStack() as stack:
        cluster = stack.enter_context(
            distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_kwargs=loopback)
        )
        command = [sys.executable, "-m", "dask", "worker", cluster.scheduler_address, *options]
        workers = []
        for _ in range(2):
            process = subprocess.Popen([*command, "--local-directory", tmp_path / "dask"], stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            workers.append(psutil.Process(process.pid))
        cluster.wait_for_workers(2, timeout=120)
        with killing_one(bench.cache, lambda: workers) as killed:
            results = bench.run(scheduler=cluster.scheduler_address, checkpoint_seconds=0.1)
        assert (len(killed), len(cluster.scheduler.workers)) == (1, 1)
    assert_as_if_undisturbed(bench, results, reference)


FATAL_MAPPING = """
import os
from lexanchor.experiments import training_actions
training_actions.map_vectors = lambda *sides, **options: os._exit(1)
"""


def test_a_step_that_kills_dask_workers_fails_alone(warm):
    distributed = pytest.importorskip("distributed")
    for folder in (*warm.cache.glob("map_pair-*"), *warm.cache.glob("score-*")):
        shutil.rmtree(folder)
    scheduler = {"dashboard": False, "dashboard_address": "127.0.0.1:0", "allowed_failures": 1}
    # By default the cluster gives up a worker that takes 15 seconds to start again.
    patient = pytest.importorskip("dask").config.set({"distributed.deploy.lost-worker-timeout": "10 minutes"})
    with (
        patient,
        distributed.LocalCluster(
            n_workers=1,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs=scheduler,
            local_directory=warm.folder / "dask",
            preload=[FATAL_MAPPING],
        ) as cluster,
    ):
        results = warm.run(scheduler=cluster.scheduler_address)
    assert list(results.failures) == ["map mapped, xx-yy, seed 0"]
    assert "died on every attempt" in results.failures["map mapped, xx-yy, seed 0"]
    assert [step["status"] for step in results.steps].count("done") == 4


def test_the_manuals_slurm_workers_have_no_memory_limit():
    manual = (Path(__file__).parents[2] / "docs" / "studies.md").read_text(encoding="utf-8")
    options = eval("dict" + re.search(r"SLURMCluster(\(.*?\)) as", manual, re.DOTALL)[1])
    assert options["worker_extra_args"] == ["--memory-limit", "0"]
    slurm = pytest.importorskip("dask_jobqueue.slurm")
    words = slurm.SLURMJob("tcp://127.0.0.1:1", "job", **options).job_script().split()
    limits = [words[place + 1] for place, word in enumerate(words) if word == "--memory-limit"]
    assert limits[-1] == "0"  # the last one counts


def test_a_step_that_another_holds_is_waited_for_and_not_repeated(warm, reference):
    step = next(step for step in reference[1].steps if step["step"].startswith("evaluate"))
    folder, aside, waiting = warm.cache / step["key"], warm.folder / "aside", threading.Event()
    folder.rename(aside)
    (aside / "by the other").touch()

    def notice(event):
        if isinstance(event, lexanchor.Note) and "waiting" in event.message:
            waiting.set()

    with ThreadPoolExecutor(1) as threads, FileLock(warm.cache / "locks" / step["key"]):
        study = threads.submit(warm.run, callback=notice)
        assert waiting.wait(60)
        aside.rename(folder)
    assert study.result().tables == reference[1].tables
    assert (folder / "by the other").exists()
