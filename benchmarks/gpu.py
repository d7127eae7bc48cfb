"""Check `--device cuda` against the CPU, and time it against its targets. Needs no data; exits with 1 on a miss.

Without a GPU, `NUMBA_ENABLE_CUDASIM=1 python benchmarks/gpu.py --tiny` runs every step on toy sizes, and judges
neither speed nor P@1.
"""

import argparse
import statistics
import sys
import time
import warnings
from typing import NamedTuple

import numpy as np

import lexanchor
from lexanchor.core.run import Run
from lexanchor.core.transform import unit_rows
from lexanchor.kernels.cuda.checks import check_device
from lexanchor.retrieval.induction import mutual_pairs
from lexanchor.training.trainers import new_skipgram


class Sizes(NamedTuple):
    words: int
    dim: int
    tokens: int
    epochs: int
    checked_words: int
    piece: int
    pair_words: int
    pair_tokens: int
    pair_epochs: int
    seeds: int


FULL = Sizes(200_000, 300, 50_000_000, 10, 30_000, 200, 20_000, 1_000_000, 8, 3)
TINY = Sizes(400, 8, 300, 1, 400, 4, 12, 40, 1, 1)
LINE = 20


def as_corpus(tokens, names):
    """Cut ids into lines, numbered anew by frequency."""
    counts = np.bincount(tokens, minlength=len(names))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    new_ids = np.empty(len(names), np.int32)
    new_ids[order] = np.arange(len(order))
    vocabulary = {names[word]: int(counts[word]) for word in order}
    return lexanchor.Corpus(vocabulary, new_ids[tokens], np.arange(0, len(tokens) + 1, LINE))


def zipf(rng, words, shape):
    return (np.exp(rng.random(shape) * np.log(words + 1)) - 1).astype(np.int32)


def synthetic_pair(sizes):
    """Return two texts of random walks on one graph of words, and a gold dictionary. Every tenth word is in both."""
    rng, words = np.random.default_rng(0), sizes.pair_words
    followers = np.hstack([zipf(rng, words, (words, 2)), rng.integers(0, words, (words, 3))])
    names = [[f"{'both' if i % 10 == 0 else side}{i}" for i in range(words)] for side in ("src", "tgt")]
    corpora = []
    for side in names:
        walks = [rng.integers(0, words, sizes.pair_tokens // LINE)]
        while len(walks) < LINE:
            walks.append(followers[walks[-1], rng.integers(0, 5, len(walks[0]))])
        corpora.append(as_corpus(np.transpose(walks).ravel(), side))
    return *corpora, lexanchor.Dictionary([pair for pair in zip(*names, strict=True) if pair[0] != pair[1]])


def p_at_1(sizes, device):
    source, target, gold = synthetic_pair(sizes)
    settings = lexanchor.TrainSettings(
        recipe="anchoring",
        dim=min(sizes.dim, 64),
        sample=1e-4 if sizes is FULL else 0.01,
        epochs=sizes.pair_epochs,
        learning_rate=0.05,
        runs=1,
        reinductions=5,
    )
    with warnings.catch_warnings(action="ignore", category=lexanchor.InputWarning):
        models = (lexanchor.train(source, target, settings, seed=seed, device=device) for seed in range(sizes.seeds))
        return statistics.mean(lexanchor.evaluate(model, gold).p_at_1 for model in models)


def planted(words, dim):
    """Return noisy copies of clustered vectors that share a direction, as trained ones do."""
    rng = np.random.default_rng(0)
    centres = rng.standard_normal((words // 50, dim), np.float32) + 0.5
    meanings = centres[rng.integers(0, len(centres), words)] + 0.5 * rng.standard_normal((words, dim), np.float32)
    return [unit_rows(meanings + rng.standard_normal((words, dim), np.float32)) for _ in range(2)]


def check_kernels(sizes):
    from gpu_reference import compare

    lengths = [sizes.piece, 0, 1, sizes.piece]
    cases = [(sizes.dim, 5, 10, True), (sizes.dim, 5, 10, False), (sizes.dim + 5, 8, 25, True)]
    for dim, window, negatives, shared in cases + [(1280, 5, 11, True)] * (sizes is FULL):
        error, intact = compare(dim, window, negatives, shared, lengths, words=100, rate=0.025)
        name = f"one block, dim {dim}, window {window}, {negatives} {'shared' if shared else 'fresh'} negatives"
        yield name, f"error {error:.1e}", "under 0.005", error < 5e-3 and intact
    # At a low rate the order of the steps hardly matters, but a lost update does.
    lengths = [4] * (5 * sizes.piece if sizes is FULL else 3)
    error, intact = compare(sizes.dim, 5, 10, True, lengths, words=100, rate=1e-5, blocks=512)
    yield "many blocks on few rows", f"error {error:.1e}", "under 0.1", error < 0.1 and intact


def check_induction(sizes):
    from lexanchor.retrieval.gpu_induction import GpuInduction

    source, target = planted(sizes.checked_words, sizes.dim)
    expected = set(map(tuple, mutual_pairs(source, target).pairs))
    results = {"sweep": mutual_pairs(source, target, Run(device="cuda")), "re-induction": GpuInduction(target)(source)}
    for name, induced in results.items():
        found = set(map(tuple, induced.pairs))
        share = len(found & expected) / len(found | expected)
        yield f"{name}, entries shared with the CPU", f"{share:.3%}", "99.9%", share >= 0.999


def check_accuracy(sizes):
    cpu, gpu = p_at_1(sizes, "cpu"), p_at_1(sizes, "cuda")
    yield "P@1 on a synthetic pair", f"{gpu:.2f}", f"the CPU's {cpu:.2f} - 1", judged(sizes, gpu >= cpu - 1)


def time_training(sizes):
    """Time all that a run does after start-up: shuffling, gathering, copying, sub-sampling and the steps."""
    corpus = as_corpus(zipf(np.random.default_rng(0), sizes.words, sizes.tokens), list(map(str, range(sizes.words))))
    run = Run(device="cuda")
    model = new_skipgram(corpus, lexanchor.SkipGramSettings(dim=sizes.dim, epochs=sizes.epochs), run)
    options = {"run": run, "on_progress": lambda done: None, "save": lambda: None}
    length = model.schedule.length
    model.advance(warm_up := 1 + length // 50, **options)
    start = time.perf_counter()
    model.advance(length, **options)
    speed = sizes.tokens * sizes.epochs * (1 - warm_up / length) / (time.perf_counter() - start) / 1e6
    name = f"skip-gram, {len(corpus.counts):,} words, {model.blocks} blocks"
    yield name, f"{speed:.4g}M tokens/s", "100M", judged(sizes, speed >= 100)


def time_induction(sizes):
    """Time it as training runs it: from vectors on the GPU to pairs on the host."""
    from lexanchor.kernels.cuda.runtime import upload
    from lexanchor.retrieval.gpu_induction import GpuInduction

    source, target = planted(sizes.words, sizes.dim)
    induce, source, durations = GpuInduction(target), upload(source), []
    for _ in range(6):
        start = time.perf_counter()
        induce(source)
        durations.append(time.perf_counter() - start)
    seconds = statistics.median(durations[1:])
    name = f"re-induction, {sizes.words:,} × {sizes.words:,} × {sizes.dim}"
    yield name, f"{seconds:.3f} s", "0.5 s", judged(sizes, seconds <= 0.5)


def judged(sizes, met):
    return met if sizes is FULL else None


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tiny", action="store_true", help="toy sizes, for Numba's simulator")
    sizes = TINY if parser.parse_args(arguments).tiny else FULL
    try:
        check_device("cuda", sizes.dim)
    except lexanchor.InputError as error:
        sys.exit(str(error))
    import torch

    from lexanchor.kernels.cuda.runtime import SIMULATED

    if SIMULATED:
        if sizes is FULL:
            sys.exit("The simulator is too slow for the full sizes. Add --tiny.")
        sys.setswitchinterval(1e-5)  # its barriers spin
    print("Numba's simulator" if SIMULATED else torch.cuda.get_device_name(), "with PyTorch", torch.__version__)
    missed = False
    for step in (check_kernels, check_induction, time_training, time_induction, check_accuracy):
        for name, result, target, met in step(sizes):
            verdict = "not judged" if met is None else "ok" if met else "MISSED"
            print(f"{name:<55}{result:>20}   target: {target:<22}{verdict}", flush=True)
            missed |= verdict == "MISSED"
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
