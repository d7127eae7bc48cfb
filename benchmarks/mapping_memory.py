"""Peak memory of `map` and `apply` on two million synthetic words, beyond the matrices that they read and write."""

import argparse
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import lexanchor

BLOCK = 100_000


def write_languages(folder, words, dim):
    """Write a language and its mirror image. Every third word is spelled alike in both."""
    rng = np.random.default_rng(0)
    matrix = np.empty((words, dim), np.float32)
    for start in range(0, words, BLOCK):
        matrix[start : start + BLOCK] = rng.random(matrix[start : start + BLOCK].shape, np.float32) - 0.5
    for name in ("source", "target"):
        spellings = [f"{name if row % 3 else 'both'}{row}" for row in range(words)]
        lexanchor.save(lexanchor.Vectors(spellings, matrix), folder / name)
        matrix[:, ::2] *= -1


def peak_bytes(*arguments):
    command = [sys.executable, "-m", "lexanchor", *map(str, arguments)]
    _, status, usage = os.wait4(os.posix_spawn(sys.executable, command, os.environ), 0)
    if status:
        sys.exit(f"{command} failed")
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=2_000_000)
    parser.add_argument("--dim", type=int, default=300)
    parser.add_argument("--search-vocab", type=int, default=20_000)
    arguments = parser.parse_args()
    matrices = 2 * arguments.words * arguments.dim * 4
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # In a process of its own, since a child's peak starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(write_languages, folder, arguments.words, arguments.dim).result()
        source, target, model = folder / "source", folder / "target", folder / "model"
        mapping = ("--method", "vecmap", "--no-self-learning", "--search-vocab", arguments.search_vocab)
        peaks = {
            "map": peak_bytes("map", source, target, "-o", model, *mapping, "--threads", 1),
            "apply": peak_bytes("apply", model, source, "-o", folder / "moved.bin"),
        }
    for command, peak in peaks.items():
        print(f"{command}: peak {peak / 1e9:.2f} GB, two matrices {matrices / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
