"""Skip-gram at the anchoring paper's settings beside gensim and fastText, and its distance to the machine's limits.

All train the same 200,000 words. The peers get their fastest input, a file that was tokenised beforehand and off their
clock; `lexanchor embed`, as a whole process, starts from the raw text.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np

import lexanchor

DIM, WINDOW, NEGATIVES, SAMPLE, WORDS = 300, 5, 10, 1e-5, 200_000
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}


def read(text):
    return lexanchor.read_corpus(text, min_count=1, max_vocab=WORDS)


def settings(epochs):
    return lexanchor.SkipGramSettings(dim=DIM, window=WINDOW, negatives=NEGATIVES, sample=SAMPLE, epochs=epochs)


def time_lexanchor(text, epochs, threads):
    from lexanchor.core.run import Run
    from lexanchor.training.skipgram import SkipGram

    corpus = read(text)
    lexanchor.embed(corpus, settings(0.01))  # compiles, once for an installation
    model = SkipGram(corpus, settings(epochs), (0, 0))  # as with the peers, starting the matrices is off the clock
    start = time.perf_counter()
    model.advance(model.schedule.length, Run(threads=threads), on_progress=int, save=int)
    return time.perf_counter() - start


def time_gensim(text, epochs, threads):
    from gensim.models import Word2Vec

    model = Word2Vec(
        vector_size=DIM, window=WINDOW, sg=1, negative=NEGATIVES, sample=SAMPLE, min_count=1, workers=threads
    )
    model.build_vocab(corpus_file=text)
    start = time.perf_counter()
    model.train(corpus_file=text, total_words=model.corpus_total_words, epochs=epochs)
    seconds = time.perf_counter() - start
    model.wv.save_word2vec_format(f"{text}.bin", binary=True)
    return seconds


def time_fasttext(text, epochs, threads):
    import fasttext

    def timed(passes):
        start = time.perf_counter()
        options = {"dim": DIM, "ws": WINDOW, "neg": NEGATIVES, "t": SAMPLE, "minCount": 1, "maxn": 0, "bucket": 0}
        fasttext.train_unsupervised(text, "skipgram", epoch=passes, thread=threads, verbose=0, **options)
        return time.perf_counter() - start

    return timed(epochs) - timed(0)  # without counting the words and starting the matrices


TRAINERS = {"lexanchor": time_lexanchor, "gensim": time_gensim, "fastText": time_fasttext}


def run(*command, environment=None):
    """Return a Python process's seconds and output."""
    start = time.perf_counter()
    environment = os.environ | (environment or {})
    done = subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True, env=environment)
    return time.perf_counter() - start, done.stdout


def write_lines(path, words, tokens, offsets):
    words = np.array(words, object)
    with path.open("w", encoding="utf-8") as file:
        file.writelines(" ".join(words[tokens[start:end]]) + "\n" for start, end in pairwise(offsets))


def write_zipf(path, length=20_000_000):
    chances = 1 / np.arange(1, WORDS + 1)
    tokens = np.random.default_rng(0).choice(WORDS, length, p=chances / chances.sum())
    write_lines(path, [f"w{word}" for word in range(WORDS)], tokens, range(0, length + 1, 100))


def print_limits(corpus, tokens_a_second, threads):
    from machine import bytes_a_second, multiply_adds_a_second

    from lexanchor.kernels import sampling
    from lexanchor.training.skipgram import shared_per_pair

    pieces = np.arange(0, len(corpus.offsets) - 1, 50)
    keep, seed = sampling.keep_thresholds(corpus.count_array, SAMPLE), np.uint64(0)
    words, windows = sampling.draw_windows(np.asarray(corpus.tokens), corpus.offsets, pieces, keep, WINDOW, seed)
    noise, rows = sampling.noise_table(corpus.count_array), np.arange(len(corpus.counts), dtype=np.int32)
    rates = (shared_per_pair(settings(1), elapsed) for elapsed in np.linspace(0, 1, 51))
    shared = np.mean([sampling.draw_shared(windows, noise, rows, rate, seed).shape[1] for rate in rates])
    scale = tokens_a_second / np.diff(corpus.offsets)[pieces].sum()
    pairs = len(sampling.single_pairs(windows)) + len(words) * shared
    # A pair takes a product and two updates. A word brings two rows, and a shared negative one.
    arithmetic, traffic = scale * pairs * 3 * DIM, scale * len(words) * (2 + shared / sampling.SPAN) * 4 * DIM
    peak, alone, bandwidth = multiply_adds_a_second(threads), multiply_adds_a_second(1), bytes_a_second(threads)
    print(f"{arithmetic / 1e9:.0f} billion useful multiply-adds a second, {arithmetic / peak:.0%} of {peak / 1e9:.0f}")
    print(f"{traffic / 1e9:.1f} GB of rows a second, {traffic / bandwidth:.0%} of {bandwidth / 1e9:.1f}")
    print(f"The peak itself is {peak / alone:.2f} times one thread's.")


def compare(raw, scratch, arguments):
    epochs, peer_epochs, threads = arguments.epochs, arguments.peer_epochs, arguments.threads
    corpus, text = read(raw), scratch / "tokens.txt"
    write_lines(text, corpus.words, corpus.tokens, corpus.offsets)
    print(f"{len(corpus.tokens):,} tokens, {len(corpus.words):,} words\n")
    peers = {"gensim": ("gensim", text, peer_epochs, threads, None)}
    if arguments.fasttext:
        peers["fastText, no subwords"] = ("fastText", text, peer_epochs, threads, None)
    own = {
        "lexanchor": ("lexanchor", raw, epochs, threads, None),
        "lexanchor, one thread": ("lexanchor", raw, epochs, 1, None),
        "lexanchor, compiled for AVX2": ("lexanchor", raw, epochs, threads, AVX2),
    }
    seconds, whole = defaultdict(list), {}
    # The short runs take turns, so that a slow minute of the machine does not fall on one of them alone.
    for name, (trainer, file, passes, workers, target) in [*peers.items(), *[*own.items()] * arguments.repeats]:
        options = ("--epochs", passes, "--threads", workers)
        whole[name], printed = run(__file__, "--only", trainer, file, *options, environment=target)
        seconds[name].append(float(printed))
    print("| | Threads | Epochs | Seconds | Million tokens a second | Times gensim |\n|---|---|---|---|---|---|")
    speeds = {}
    for name, (_, _, passes, workers, _) in (peers | own).items():
        median = np.median(seconds[name])
        speeds[name] = passes * len(corpus.tokens) / median
        figures = f"{median:.1f} | {speeds[name] / 1e6:.2f} | {speeds[name] / speeds['gensim']:.1f}"
        print(f"| {name} | {workers} | {passes} | {figures} |")
    gains = np.divide(seconds["lexanchor, one thread"], seconds["lexanchor"]).round(2).tolist()
    gain = speeds["lexanchor"] / speeds["lexanchor, one thread"]
    print(f"\n{threads} threads are {gain:.2f} times one. Turn by turn: {gains}", flush=True)
    options = ("--epochs", peer_epochs, "--threads", threads, "--min-count", 1)
    ours, _ = run("-m", "lexanchor", "embed", raw, "-o", scratch / "ours", *options)
    print(f"Whole process: {ours:.1f} s against gensim's {whole['gensim']:.1f} s, {whole['gensim'] / ours:.1f} times.")
    print_limits(corpus, speeds["lexanchor"], threads)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="for English Wikipedia; without it the text is drawn by Zipf's law")
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--peer-epochs", type=int, default=1, help="also those of the whole processes")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--repeats", type=int, default=5, help="runs of lexanchor, of which the median counts")
    parser.add_argument("--fasttext", action="store_true", help="time fastText too, which is slower than gensim")
    parser.add_argument("--only", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.only:
        print(TRAINERS[arguments.only[0]](arguments.only[1], arguments.epochs, arguments.threads))
        return
    with tempfile.TemporaryDirectory() as scratch:
        raw = arguments.data / "wikipedia" / "en.txt.xz" if arguments.data else Path(scratch, "zipf.txt")
        if not arguments.data:
            write_zipf(raw)
        compare(raw, Path(scratch), arguments)


if __name__ == "__main__":
    main()
