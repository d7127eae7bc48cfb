"""Show that time per token and memory do not grow with the corpus, or with the length of its lines.

Encodes the English Wikipedia corpus and trains one short epoch on it: once, repeated, and repeated on a single line,
each in a process of its own. Memory is the peak of RssAnon, which leaves out mapped files, so this needs Linux.
"""

import argparse
import json
import lzma
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

# Repeating a text lifts its rare words over the minimum count, so the vocabulary is held to one size.
VOCABULARY = 30_000


def write_inputs(corpus, scratch, repeats, characters):
    shapes = {"single": (1, "\n"), f"{repeats} times": (repeats, "\n"), f"{repeats} times, one line": (repeats, " ")}
    paths, text = {}, None
    for name, (times, line_end) in shapes.items():
        path = paths[name] = scratch / f"{re.sub('[ ,]+', '-', name)}-{characters or 'all'}.txt"
        if path.exists():
            continue
        if text is None:
            with lzma.open(corpus, "rt", encoding="utf-8") as file:
                text = file.read(characters) + "\n"
        draft, data = path.with_suffix(".draft"), text.replace("\n", line_end).encode()
        with draft.open("wb") as file:
            file.writelines([data] * times)
        draft.rename(path)
    return paths


def run_phases(path):
    import lexanchor

    settings = lexanchor.SkipGramSettings(dim=32, epochs=1, max_vocab=VOCABULARY)
    # Compiling or loading the kernels is a fixed cost, which would flatter the longer runs.
    warm_up = path.with_name("warm-up.txt")
    warm_up.write_text((" ".join(map(str, range(500))) + "\n") * 100)
    lexanchor.embed(warm_up, settings)
    warm_up.unlink()
    marks = [time.monotonic()]
    corpus = lexanchor.read_corpus(path, max_vocab=VOCABULARY, scratch=path.parent)
    marks.append(time.monotonic())
    lexanchor.embed(corpus, settings)
    marks.append(time.monotonic())
    print(json.dumps({"marks": marks, "tokens": len(corpus.tokens)}))


def measure(path):
    """Return the number of tokens, and for each phase nanoseconds a token and peak megabytes."""
    samples = []
    with subprocess.Popen([sys.executable, __file__, "--child", path], stdout=subprocess.PIPE) as child:
        while child.poll() is None:
            if found := re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text()):
                samples.append((time.monotonic(), int(found[1]) / 1024))
            time.sleep(0.01)
        if child.returncode:
            raise SystemExit(f"The run on {path} failed.")
        result = json.load(child.stdout)
    start, middle, end = result["marks"]
    spans = {"encode": (start, middle), "train": (middle, end), "both": (start, end)}
    return result["tokens"], {
        phase: (1e9 * (last - first) / result["tokens"], max(size for at, size in samples if first <= at <= last))
        for phase, (first, last) in spans.items()
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds wikipedia/en.txt.xz")
    parser.add_argument("--scratch", type=Path, help="keep the inputs (3 GB) in this folder for the next run")
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--characters", type=int, help="use only so much of the corpus")
    parser.add_argument("--child", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.child:
        run_phases(arguments.child)
        return
    if not arguments.data:
        parser.error("--data is required")
    with tempfile.TemporaryDirectory() as temporary:
        scratch = arguments.scratch or Path(temporary)
        scratch.mkdir(parents=True, exist_ok=True)
        paths = write_inputs(arguments.data / "wikipedia/en.txt.xz", scratch, arguments.repeats, arguments.characters)
        print(f"{'text':20} {'tokens':>12}  {'phase':6} {'ns/token':>9} {'ratio':>6} {'peak MB':>8} {'ratio':>6}")
        single = None
        for name, path in paths.items():
            tokens, phases = measure(path)
            single = single or phases
            for phase, (speed, memory) in phases.items():
                print(
                    f"{name:20} {tokens:12,}  {phase:6} {speed:9.1f} {speed / single[phase][0]:6.2f} "
                    f"{memory:8.0f} {memory / single[phase][1]:6.2f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
