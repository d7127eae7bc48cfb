"""The CPU time of one VecMap self-learning iteration on one thread, in bare float32 products of the same size."""

import argparse
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

import lexanchor
from lexanchor.core.run import Run
from lexanchor.mapping.normalization import normalized
from lexanchor.mapping.procrustes import orthogonal_map
from lexanchor.mapping.vecmap import induce
from lexanchor.retrieval.seeds import identical_pairs


def fastest(work, repeats=3):
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return min(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    arguments = parser.parse_args()
    source, target = (lexanchor.read_vectors(arguments.data / f"vectors/{code}.vec.xz") for code in ("es", "en"))
    x, z = normalized(source.matrix), normalized(target.matrix)
    seed = identical_pairs(source, target)
    rotation = orthogonal_map(x[seed[:, 0]], z[seed[:, 1]])
    rng = np.random.default_rng(0)
    induce(x[:100], z[:100], 0.1, rng, Run(threads=1))  # compile
    scores = np.zeros((len(x), len(z)), np.float32)  # reused, so that the product pays for no allocation

    def iterate(keep):
        pairs, _ = induce(x @ rotation, z, keep, rng, Run(threads=1))
        orthogonal_map(x[pairs[:, 0]], z[pairs[:, 1]])

    with threadpool_limits(1):
        product = fastest(lambda: np.matmul(x, z.T, out=scores))
        print(f"{len(x):,} x {len(z):,} x {x.shape[1]}: one product {product:.2f} s")
        for keep in (0.1, 1.0):
            seconds = fastest(lambda keep=keep: iterate(keep), repeats=2)
            print(f"keep {keep}: one iteration {seconds:.2f} s = {seconds / product:.2f} products")


if __name__ == "__main__":
    main()
