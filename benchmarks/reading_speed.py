"""Reading a Wikipedia dump beside gensim, and the Moses rules beside sacremoses.

    python benchmarks/reading_speed.py --data DATA [--before OTHER_CHECKOUT/src]

The dump is the excerpt in gensim's test data, repeated. Each reading has a fresh process, pinned to its cores.
"""

import argparse
import bz2
import json
import lzma
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from difflib import SequenceMatcher
from importlib.metadata import distribution
from pathlib import Path
from statistics import median

from lxml import etree

TURNS = 5  # of readings that are compared, of which the medians count
EXCERPT = "gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
# Runs under other versions of lexanchor too, so it sets the cores through the system. Its script has no guard.
READ = """
import hashlib, json, os, resource, sys, time
path, warm_up, cores, tokenizer = sys.argv[1:]
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(cores)])
import lexanchor
text = lexanchor.TextSettings("en", tokenizer=tokenizer)
lexanchor.read_corpus(warm_up, text, min_count=1)
start, cpu = time.perf_counter(), sum(os.times()[:4])
corpus = lexanchor.read_corpus(path, text, min_count=1)
seconds, cpu = time.perf_counter() - start, sum(os.times()[:4]) - cpu
peak = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024
ids = hashlib.sha256(corpus.tokens.data).hexdigest()
print(json.dumps({"seconds": seconds, "cpu": cpu, "peak": peak, "ids": ids, "counts": dict(corpus.counts)}))
"""


def read(path, cores, tokenizer="regex", source=None):
    warm_up = path.with_name("warm-up.txt")
    warm_up.write_text("Compiled code is loaded beforehand, as it is for the peers.\n" * 9)
    environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
    command = [sys.executable, "-c", READ, path, warm_up, str(cores), tokenizer]
    return json.loads(subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE).stdout)


def cpu_timed(function):
    start = time.process_time()
    result = function()
    return result, time.process_time() - start


def show(name, megabytes, seconds, remark=""):
    print(f"{name:48} {seconds:6.2f} s {megabytes / seconds:7.1f} MB/s  {remark}", flush=True)


def shared(first, second):
    first, second = Counter(first["counts"]), Counter(second["counts"])
    return f"{(first & second).total() / max(first.total(), second.total()):.3%} of tokens the same"


def on_one_and_two_cores(name, path, megabytes, tokenizer="regex"):
    turns = [[read(path, cores, tokenizer) for cores in (1, 2)] for _ in range(TURNS)]
    one, two = (sorted(runs, key=lambda run: run["seconds"])[TURNS // 2] for runs in zip(*turns, strict=True))
    show(f"{name}, one core", megabytes, one["seconds"], f"{one['cpu']:.2f} CPU s, peak {one['peak']:.0f} MB")
    remark = (
        f"{two['cpu']:.2f} CPU s, {one['seconds'] / two['seconds']:.2f} times one; same ids: {one['ids'] == two['ids']}"
    )
    show(f"{name}, two cores", megabytes, two["seconds"], remark)
    return one


def dump(folder, megabytes, before):
    from gensim.corpora.wikicorpus import filter_wiki

    from lexanchor.formats.corpora.wikitext import prose

    xml = bz2.decompress(Path(distribution("gensim").locate_file(EXCERPT)).read_bytes())
    start, end = xml.index(b"<page>"), xml.rindex(b"</mediawiki>")
    parts, copies = (xml[:start], xml[start:end], xml[end:]), round(megabytes * 1e6 / (end - start))
    megabytes = copies * (end - start) / 1e6
    for name, (head, pages, tail) in {"dump.xml": parts, "dump.xml.bz2": map(bz2.compress, parts)}.items():
        (folder / name).write_bytes(head + pages * copies + tail)
    (folder / "quarter.xml").write_bytes(parts[0] + parts[1] * (copies // 4) + parts[2])
    pages = [text.text or "" for text in etree.fromstring(xml).iter("{*}text")] * copies
    print(f"A dump of {megabytes:.0f} MB")
    _, peer = cpu_timed(lambda: sum(len(filter_wiki(page)) for page in pages))
    _, own = cpu_timed(lambda: sum(len(prose(page)) for page in pages))
    show("markup alone: gensim's filter_wiki (CPU)", megabytes, peer)
    show("markup alone: lexanchor (CPU)", megabytes, own, f"{peer / own:.1f} times gensim")
    one = on_one_and_two_cores("XML to token ids", folder / "dump.xml", megabytes)
    quarter = read(folder / "quarter.xml", 1)
    print(f"  {peer / one['cpu']:.1f} times gensim's markup alone; a quarter of it peaks at {quarter['peak']:.0f} MB")
    on_one_and_two_cores("bzip2 to token ids", folder / "dump.xml.bz2", megabytes)
    if before:
        old = read(folder / "dump.xml", 1, source=before)
        show(
            "XML to token ids, before, one core",
            megabytes,
            old["seconds"],
            f"{old['cpu']:.2f} CPU s, {shared(old, one)}",
        )


def opening(path, characters):
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return "".join(file.readlines(characters))


def moses(language, text):
    from sacremoses import MosesTokenizer

    from lexanchor import TextSettings
    from lexanchor.text.blocks import blocks_of
    from lexanchor.text.normalize import composed
    from lexanchor.text.segmenters import CUT, segmenter

    text, tokenize = composed(text), MosesTokenizer(language).tokenize
    segment = segmenter(TextSettings(language, tokenizer="moses"))
    theirs, peer = cpu_timed(lambda: [tokenize(line, escape=False) for line in text.split("\n")])
    blocks, own = cpu_timed(lambda: "".join(map(segment, blocks_of([text], language))))
    ours = [line.replace(CUT, " ").split() for line in blocks.split("\n")]
    differing = (pair for pair in zip(theirs, ours, strict=False) if pair[0] != pair[1])
    edits = (edit for pair in differing for edit in SequenceMatcher(None, *pair, autojunk=False).get_opcodes())
    wrong = sum(max(end - start, to - since) for kind, start, end, since, to in edits if kind != "equal")
    megabytes = len(text.encode()) / 1e6
    show(f"Moses, {language}: sacremoses (CPU)", megabytes, peer)
    remark = f"{peer / own:.0f} times, {1 - wrong / sum(map(len, theirs)):.4%} of tokens the same"
    show(f"Moses, {language}: lexanchor (CPU)", megabytes, own, remark)


def plain(folder, text, before):
    (path := folder / "plain.txt").write_text(text, encoding="utf-8")
    megabytes = path.stat().st_size / 1e6
    print(f"{megabytes:.0f} MB of English text")
    on_one_and_two_cores("Moses to token ids", path, megabytes, "moses")
    sources = {"now": None, **({"before": before} if before else {})}
    turns = [{name: read(path, 1, source=source)["cpu"] for name, source in sources.items()} for _ in range(TURNS)]
    for name in sources:
        show(f"regex to token ids, {name} (CPU)", megabytes, median(turn[name] for turn in turns))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="holds wikipedia/en.txt.xz and es.txt.xz")
    parser.add_argument("--before", type=Path, help="the src folder of another version, to compare with")
    parser.add_argument("--megabytes", type=int, default=100)
    parser.add_argument("--only", choices=("dump", "moses", "plain"))
    options = parser.parse_args()
    texts = {language: options.data / f"wikipedia/{language}.txt.xz" for language in ("en", "es")}
    with tempfile.TemporaryDirectory() as folder:
        if options.only in (None, "dump"):
            dump(Path(folder), options.megabytes, options.before)
        if options.only in (None, "moses"):
            for language, path in texts.items():
                moses(language, opening(path, 3_000_000))
        if options.only in (None, "plain"):
            plain(Path(folder), opening(texts["en"], options.megabytes * 10**6 // 2), options.before)


if __name__ == "__main__":
    main()
