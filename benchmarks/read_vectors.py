"""Time reading and writing a .vec file beside gensim, each in a fresh process, and measure peak memory."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np


def generate(path, words, dim):
    """Write random vectors as fastText publishes them, with four decimals."""
    random = np.random.default_rng(0)
    numerals = np.array([f"{value / 10_000:.4f}" for value in range(-9999, 10_000)], object)
    with path.open("w", encoding="utf-8") as file:
        file.write(f"{words} {dim}\n")
        for row in range(words):
            values = np.clip(random.normal(0, 1000, dim).astype(int), -9999, 9999)
            file.write(f"{'niño' if row % 5 == 0 else 'word'}{row} {' '.join(numerals[values + 9999])}\n")


def peak_bytes():
    """This process's peak resident memory, on Linux. Unlike getrusage's, it does not start from the parent's."""
    return 1024 * int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


def measure(program, path, write_words):
    if program == "gensim":
        from gensim.models import KeyedVectors

        read = KeyedVectors.load_word2vec_format
    else:
        from lexanchor import read_vectors as read
        from lexanchor import write_vectors
    before, start = peak_bytes(), time.perf_counter()
    vectors = read(str(path))
    seconds, peak = time.perf_counter() - start, peak_bytes()
    matrix = vectors.vectors if program == "gensim" else vectors.matrix
    head = (
        vectors.vectors_for_all(vectors.index_to_key[:write_words])
        if program == "gensim"
        else vectors.head(write_words)
    )
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        if program == "gensim":
            head.save_word2vec_format(f"{folder}/out.vec")
        else:
            write_vectors(head, f"{folder}/out.vec")
        write_seconds = time.perf_counter() - start
    return {
        "read": seconds,
        "write": write_seconds,
        "peak": peak / matrix.nbytes,
        "increase": (peak - before) / matrix.nbytes,
        "checksum": int(matrix.view(np.uint32).sum(dtype=np.uint64)),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--file", type=Path, help="the .vec file; generated if missing (default: a temporary one)")
    parser.add_argument("--words", type=int, default=200_000)
    parser.add_argument("--dim", type=int, default=300)
    parser.add_argument("--write-words", type=int, default=20_000, help="how many words to write back")
    parser.add_argument("--measure", choices=["lexanchor", "gensim"], help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.measure:
        print(json.dumps(measure(arguments.measure, arguments.file, arguments.write_words)))
        return
    results = {}
    with tempfile.TemporaryDirectory() as folder:
        path = arguments.file or Path(folder) / "random.vec"
        if not path.exists():
            generate(path, arguments.words, arguments.dim)
        for program in ("lexanchor", "gensim"):
            options = ["--measure", program, "--file", path, "--write-words", str(arguments.write_words)]
            result = results[program] = json.loads(subprocess.check_output([sys.executable, __file__, *options]))
            print(
                f"{program:10} read {result['read']:5.1f} s; peak memory {result['peak']:.2f} times the matrix "
                f"({result['increase']:.2f} added by reading); "
                f"write {arguments.write_words:,} words {result['write']:.2f} s"
            )
    ours, theirs = results["lexanchor"], results["gensim"]
    print(f"Times as fast: reading {theirs['read'] / ours['read']:.1f}, writing {theirs['write'] / ours['write']:.1f}")
    print(f"Same values: {ours['checksum'] == theirs['checksum']}")


if __name__ == "__main__":
    main()
