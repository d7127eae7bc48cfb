import bz2
import io
import os
import random
import subprocess
import sys
from concurrent.futures import wait
from functools import partial

import pytest
from corpus_tools import block_size
from hypothesis import given, settings
from hypothesis import strategies as st

from lexanchor import InputError, TextSettings, read_corpus
from lexanchor.formats import bzip2
from lexanchor.formats.streams import open_whole
from lexanchor.text import workers


@pytest.fixture
def eager(monkeypatch):
    """Start workers for any work, wait for them, and collect what they are sent."""
    sent, submit = [], workers._Workers.submit

    def submit_once_started(self, job):
        wait([self._started] if self._started else [])
        sent.append(submit(self, job))
        return sent[-1]

    monkeypatch.setattr(workers, "WORTH_SECONDS", 0)
    monkeypatch.setattr(workers._Workers, "submit", submit_once_started)
    return sent


def dump(pages):
    words = random.Random(0).choices([f"w{number}" for number in range(500)] + ["[[a|b]].", "{{c}}"], k=300 * pages)
    texts = (" ".join(words[start : start + 300]) for start in range(0, len(words), 300))
    body = "".join(f"<page><ns>0</ns><revision><text>{text}</text></revision></page>\n" for text in texts)
    return f"<mediawiki>\n{body}</mediawiki>"


def test_workers_change_neither_the_result_nor_an_error(tmp_path, monkeypatch, eager):
    monkeypatch.setattr("lexanchor.formats.corpora.reading.PART_CHARACTERS", 20_000)
    monkeypatch.setattr("lexanchor.formats.corpora.wikipedia.BATCH_CHARACTERS", 20_000)
    (tmp_path / "a.xml").write_text(dump(200))
    (tmp_path / "b.txt").write_text("plain words\n" * 9)
    one, three = (read_corpus(tmp_path, threads=threads) for threads in (1, 3))
    assert any(eager)
    assert (one.counts, one.examples) == (three.counts, three.examples)
    assert (one.tokens.tolist(), one.offsets.tolist()) == (three.tokens.tolist(), three.offsets.tolist())
    (tmp_path / "a.xml").write_text(dump(200)[:-3])
    with pytest.raises(InputError, match=r"a\.xml is a damaged or incomplete Wikipedia dump, at line 202"):
        read_corpus(tmp_path, threads=2)


def test_the_job_of_a_worker_that_dies_is_done_here(eager):
    def run(number, parent):
        return [str(number)] if number != 5 or os.getpid() == parent else os._exit(1)

    jobs = (workers.Job(partial(run, number, os.getpid()), True, number / 20) for number in range(20))
    assert [blocks for _, blocks in workers.results(jobs, 2)] == [[str(number)] for number in range(20)]
    assert any(eager)


def test_a_small_input_starts_no_process(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "loky", None)
    (tmp_path / "a.txt").write_text("One line. And more.\n" * 50)
    with block_size(200):
        assert read_corpus(tmp_path, TextSettings(split_sentences=True), threads=4).counts["one"] == 50


_UNGUARDED = """
import os, time
from lexanchor.text import workers
print("started", flush=True)
parent, seen = os.getpid(), set()
def jobs():
    for number in range(5000):
        if not seen - {parent}:
            yield workers.Job(lambda: time.sleep(0.01) or [os.getpid()], True, number / 5000)
for _, (process,) in workers.results(jobs(), 2):
    seen.add(process)
print(len(seen) > 1)
"""


def test_a_script_needs_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(_UNGUARDED)
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True, check=True)
    assert (done.stdout.split(), done.stderr) == (["started", "True"], "")


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    def run(packed):
        (tmp_path / "a.bz2").write_bytes(packed)
        with open_whole(tmp_path / "a.bz2", 3) as stream:
            assert isinstance(stream.raw, bzip2.ParallelBzip2)
            return stream.read()

    monkeypatch.setattr("lexanchor.formats.streams._SMALL_BZIP2", 0)
    return run


BLOCKS = random.Random(0).randbytes(120_000).hex().encode()


@settings(max_examples=20)
@given(st.lists(st.binary(max_size=99), min_size=1, max_size=5), st.integers(1, 60))
def test_bzip2_streams_are_joined_wherever_the_reads_fall(streams, size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bzip2, "_READ_BYTES", size)
        packed = io.BytesIO(b"".join(map(bz2.compress, streams)))
        assert bzip2.ParallelBzip2(packed, 2).readall() == b"".join(streams)


def test_bzip2_blocks_are_found_at_any_bit_and_a_chance_mark_is_passed_over(unpack, monkeypatch):
    assert unpack(packed := bz2.compress(BLOCKS, 1)) == BLOCKS
    marks = bzip2._marks
    monkeypatch.setattr(bzip2, "_marks", lambda data, first: [*marks(data, first), 8 * 70_001 + 3])
    assert unpack(packed) == BLOCKS


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[:-3],
        lambda data: data[:70_000],
        lambda data: data[:70_000] + bytes(9) + data[70_009:],
        lambda data: data[:6] + b"x" + data[7:],
        lambda data: data + data[:6] + b"x" + data[7:],
        lambda data: data + data[:8],
    ],
)
def test_damaged_bzip2_is_refused_on_threads_too(unpack, damage):
    with pytest.raises(InputError, match=r"a\.bz2: the compressed data"):
        unpack(damage(bz2.compress(BLOCKS, 1)))
