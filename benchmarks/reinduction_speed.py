"""One re-induction beside a bare float32 product of the same size, the float32 sweep and FAISS's exact search."""

import argparse
import os
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from threadpoolctl import threadpool_info, threadpool_limits

import lexanchor
from lexanchor.core.run import Run
from lexanchor.core.transform import unit_rows
from lexanchor.kernels import byte_products
from lexanchor.kernels.screen_block import Emitter, variant
from lexanchor.kernels.threads import run_jobs
from lexanchor.retrieval.csls import NEIGHBOURHOOD
from lexanchor.retrieval.induction import Inducer

CHAINS = 12  # independent sums, enough to hide the instruction's latency


@intrinsic
def repeat_byte_products(typing, like, address, rounds):
    def generate(context, builder, signature, arguments):
        way = byte_products.INSTRUCTIONS[like.count - 1]
        emit, kind = Emitter(builder, way.lanes), ir.IntType(32)
        right, *starts = (emit.vector(arguments[1], 16 * place, kind) for place in range(CHAINS + 1))
        sums = [cgutils.alloca_once_value(builder, start) for start in starts]
        with cgutils.for_range(builder, arguments[2]):
            for total in sums:
                builder.store(way.add(builder, builder.load(total), builder.load(total), right), total)
        for place, total in enumerate(sums):
            builder.store(builder.load(total), emit.pointer(arguments[1], 16 * place, right.type), align=4)

    return types.none(like, types.int64, types.int64), generate


@njit(nogil=True)
def spin(like, scratch, rounds):
    repeat_byte_products(like, scratch.ctypes.data, rounds)


def int8_peak(timed, threads):
    """Multiply-adds a second of a loop that never leaves the registers."""
    way, rounds, jobs = byte_products.fastest(), 1_000_000, 50 * threads

    def work():
        run_jobs(lambda _: spin(variant(way), np.ones(256, np.int32), rounds), range(jobs), threads)

    return jobs * rounds * CHAINS * 4 * way.lanes / min(timed(work)[0] for _ in range(3))


def synthetic(words, dim):
    """Topics, a falling spectrum, and a common direction that takes over as words get rarer."""
    rng = np.random.default_rng(0)
    spectrum = np.arange(1, dim + 1, dtype=np.float32) ** -0.3
    topics = rng.standard_normal((words // 50 + 1, dim), np.float32)
    meanings = topics[rng.integers(len(topics), size=words)] + rng.standard_normal((words, dim), np.float32)
    rotation = np.linalg.qr(rng.standard_normal((dim, dim)))[0].astype(np.float32)
    common = np.linspace(0.3, 2, words, dtype=np.float32)[:, None] * rotation[-1]
    return [
        unit_rows((meanings + rng.standard_normal((words, dim), np.float32)) * spectrum) @ rotation + common
        for _ in range(2)
    ]


def read(path, words):
    return (
        np.array(np.load(path, "r")[:words]) if path.suffix == ".npy" else lexanchor.read_vectors(path).matrix[:words]
    )


def bare_product(source, target, height, width):
    out = np.empty(height * width, np.float32)
    for top in range(0, len(source), height):
        for left in range(0, len(target), width):
            rows, columns = source[top : top + height], target[left : left + width]
            np.matmul(rows, columns.T, out=out[: len(rows) * len(columns)].reshape(len(rows), -1))


def load_faiss():
    # The wheel's OpenBLAS is old, and five times slower on a CPU that it does not know, so it gets NumPy's choice.
    for library in threadpool_info():
        if library["internal_api"] == "openblas":
            os.environ.setdefault("OPENBLAS_CORETYPE", library["architecture"])
    import faiss

    kernels = sorted({library["architecture"] for library in threadpool_info() if "architecture" in library})
    print(f"FAISS {faiss.__version__}; BLAS kernels: {', '.join(kernels)}")
    return faiss


def faiss_search(faiss, queries, candidates, k):
    index = faiss.IndexFlatIP(candidates.shape[1])
    index.add(candidates)
    return index.search(queries, k)


def peer_times(faiss, source, target, peer_rows, timed):
    """Seconds of the bare product and of FAISS, scaled from `peer_rows` queries of each side."""
    x, z = unit_rows(source), unit_rows(target)
    some_x, some_z = (np.ascontiguousarray(rows[:: max(1, len(rows) // (peer_rows or len(rows)))]) for rows in (x, z))
    shapes = [(1024, len(z)), (4096, 4096)]
    bare = min(timed(bare_product, some_x, z, *shape)[0] for shape in shapes) * len(x) / len(some_x)
    # The same lists as the sweep's: each source's nearest target, and each target's ten nearest sources.
    forward = timed(faiss_search, faiss, some_x, z, 1)[0] * len(x) / len(some_x)
    backward = timed(faiss_search, faiss, some_z, x, NEIGHBOURHOOD)[0] * len(z) / len(some_z)
    if len(some_x) < len(x) or len(some_z) < len(z):
        print(f"The bare product and FAISS are scaled from {len(some_x):,} sources and {len(some_z):,} targets.")
    return bare, forward + backward


def compare(faiss, source, target, arguments):
    clock, threads = time.process_time if arguments.cpu_time else time.perf_counter, arguments.threads
    way = byte_products.fastest()

    def timed(work, *inputs, **options):
        start = clock()
        result = work(*inputs, **options)
        return clock() - start, result

    print(f"{len(source):,} × {len(target):,} × {source.shape[1]}, threads: {threads}, int8: {way and way.feature}")
    sides = [lexanchor.Vectors([str(row) for row in range(len(matrix))], matrix) for matrix in (source, target)]
    # These calls also compile. The earlier source stands for the one before a stretch of training.
    inducer = Inducer(target, Run(threads=threads))
    Inducer(target[:100], Run(threads=threads))(source[:100])
    noise = unit_rows(np.random.default_rng(1).standard_normal(source.shape, np.float32))
    inducer(unit_rows(source) + np.float32(arguments.drift) * noise)
    small = Inducer(target[:10_000], Run(threads=threads))
    small(source[:10_000]), small(source[:10_000])

    first, found = timed(lexanchor.induce_dictionary, *sides, threads=threads)
    repeated, again = timed(inducer, source)
    with patch.object(byte_products, "fastest", return_value=None):
        plain, expected = timed(lexanchor.induce_dictionary, *sides, threads=threads)
    with threadpool_limits(threads):
        bare, by_faiss = peer_times(faiss, source, target, arguments.peer_rows, timed)

    print("\n| | Seconds | Of the bare product | Of FAISS |\n|---|---|---|---|")
    for name, seconds in [
        ("Bare float32 product", bare),
        ("FAISS `IndexFlatIP`, both directions", by_faiss),
        ("`induce_dictionary` in float32", plain),
        ("`induce_dictionary`", first),
        (f"Repeated, after a drift of {arguments.drift:g}", repeated),
    ]:
        print(f"| {name} | {seconds:.2f} | {seconds / bare:.2f} | {seconds / by_faiss:.2f} |")
    ours, theirs = set(found.pairs), set(expected.pairs)
    same = len(ours & theirs)
    print(f"\nEntries shared with float32: {same:,} of {len(ours | theirs):,} ({same / len(ours | theirs):.3%}).")
    print(f"The repeated one equals the first: {ours == {(str(i), str(j)) for i, j in again.pairs.tolist()}}.")
    if way:
        peak, terms = int8_peak(timed, threads), source.size * len(target)
        shares = f"first {terms / first / peak:.0%} of it, repeated {terms / repeated / peak:.0%}"
        print(f"Peak of int8: {peak / 1e9:.0f} billion multiply-adds a second; {shares}.\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--vectors", type=Path, nargs=2, metavar=("SRC", "TGT"), help="aligned vector or .npy files")
    parser.add_argument("--words", type=int, default=30_000)
    parser.add_argument("--dims", type=int, nargs="+", default=[128, 300], help="of synthetic vectors")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--peer-rows", type=int, help="time the bare product and FAISS on this many queries, and scale")
    parser.add_argument("--drift", type=float, default=0.2, help="how far unit vectors move between re-inductions")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine, with --threads 1")
    arguments = parser.parse_args()
    faiss = load_faiss()
    if arguments.vectors:
        compare(faiss, *(read(path, arguments.words) for path in arguments.vectors), arguments)
    else:
        for dim in arguments.dims:
            compare(faiss, *synthetic(arguments.words, dim), arguments)


if __name__ == "__main__":
    main()
