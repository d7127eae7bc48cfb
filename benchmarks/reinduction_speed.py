"""One re-induction beside one bare float32 product of the same size, written block by block and thrown away."""

import argparse
import time

import numpy as np
from threadpoolctl import threadpool_limits

import lexanchor


def best_time(work, repeats):
    durations = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        durations.append(time.perf_counter() - start)
    return min(durations)


def bare_product(source, target, block):
    out = np.empty((block, len(target)), np.float32)
    for start in range(0, len(source), block):
        rows = source[start : start + block]
        np.matmul(rows, target.T, out=out[: len(rows)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=30_000)
    parser.add_argument("--dims", type=int, nargs="+", default=[128, 300])
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    rng = np.random.default_rng(0)
    words = [str(number) for number in range(arguments.words)]
    for dim in arguments.dims:
        matrix = rng.standard_normal((len(words), dim), np.float32)
        source = lexanchor.Vectors(words, matrix)
        target = lexanchor.Vectors(words, rng.permutation(matrix) + rng.standard_normal(matrix.shape, np.float32))
        with threadpool_limits(arguments.threads):
            bare = min(
                best_time(lambda b=block, x=source.matrix, z=target.matrix: bare_product(x, z, b), 1)
                for block in (1024, 4096)
            )
        ours = best_time(lambda x=source, z=target: lexanchor.induce_dictionary(x, z, threads=arguments.threads), 2)
        print(f"{len(words):,}² × {dim}: product {bare:.2f} s, re-induction {ours:.2f} s, ratio {ours / bare:.2f}")


if __name__ == "__main__":
    main()
