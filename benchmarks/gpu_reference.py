"""The GPU's skip-gram kernels beside the CPU's, on the same draws. Used by gpu.py and by the tests."""

import numpy as np

from lexanchor.kernels import sampling
from lexanchor.kernels.cuda import runtime
from lexanchor.kernels.cuda.chunks import Chunk
from lexanchor.kernels.cuda.layout import choose_layout
from lexanchor.kernels.cuda.skipgram import Model, train_chunk
from lexanchor.kernels.pair_descent import descend
from lexanchor.kernels.simd import aligned_zeros


def piece_seed(seed, piece):
    """SplitMix64, in Python's integers."""
    bits = (int(seed) + piece * 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return np.uint64(bits ^ bits >> 31)


def train_on_cpu(inputs, outputs, row_of, keep, noise, chunk, layout):
    """Take the steps that one block takes, in its order, one pair at a time."""
    for piece, rate in enumerate(chunk.rates):
        window_seed, noise_seed = (piece_seed(seed, piece) for seed in chunk.seeds)
        words, windows = sampling.draw_windows(
            chunk.tokens, chunk.offsets, np.array([piece]), keep, layout.window, window_seed
        )
        if not layout.share_negatives:
            windows = sampling.single_pairs(windows)
        shape = layout.groups, layout.slots
        rows = sampling.draw_outputs(words, windows, noise, row_of, layout.negatives, shape, noise_seed)
        for (first, centre, end), groups in zip(windows, rows, strict=True):
            pairs = np.array([(place, centre, place + 1) for place in range(first, end) if place != centre], np.int32)
            for start in range(0, len(pairs), layout.span):
                span = pairs[start : start + layout.span]
                for group in groups:
                    descend(inputs, outputs, len(row_of), words, span, np.tile(group, (len(span), 1, 1)), rate)


def compare(dim, window, negatives, shared, lengths, *, words=12, rate=0.1, blocks=1, warp=runtime.WARP):
    """Train on pieces of these lengths, with a third of the words anchored, and some tokens dropped.

    Returns the largest of the two matrices' errors, relative to their change, and whether frozen rows and padding
    are as they were.
    """
    rng = np.random.default_rng(0)
    layout = choose_layout(dim, window, negatives, shared, warp)
    counts = 100_000 // np.arange(1, words + 1)
    tokens = rng.choice(words, sum(lengths), p=counts / counts.sum()).astype(np.int32)
    rates = np.linspace(rate, rate / 2, len(lengths), dtype=np.float32)
    chunk = Chunk(tokens, np.cumsum([0, *lengths]), rates, (np.uint64(2**63 + 5), np.uint64(7)))
    keep, noise = sampling.keep_thresholds(counts, 0.05), sampling.noise_table(counts)
    row_of = np.arange(words, dtype=np.int32)
    row_of[1::3] = words + rng.integers(0, 3, len(row_of[1::3]))
    starts = [(rng.standard_normal((rows, dim)) / dim**0.25).astype(np.float32) for rows in (words, words + 3)]

    expected = [aligned_zeros(*start.shape) for start in starts]
    for matrix, start in zip(expected, starts, strict=True):
        matrix[:, :dim] = start
    train_on_cpu(*expected, row_of, keep, noise, chunk, layout)

    padded = [np.pad(start, ((0, 0), (0, layout.width - dim))) for start in starts]
    model = Model(*map(runtime.upload, (*padded, row_of, keep.astype(np.int64), noise.slots.astype(np.int64))))
    train_chunk(model, chunk, layout, blocks)
    found = [matrix.cpu().numpy() for matrix in model[:2]]
    errors = [
        np.linalg.norm(gpu[:, :dim] - cpu[:, :dim]) / np.linalg.norm(cpu[:, :dim] - start)
        for gpu, cpu, start in zip(found, expected, starts, strict=True)
    ]
    intact = np.array_equal(found[1][words:], padded[1][words:]) and not any(gpu[:, dim:].any() for gpu in found)
    return float(np.max(errors)), intact
