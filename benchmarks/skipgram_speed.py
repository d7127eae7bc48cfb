"""Skip-gram beside gensim on English Wikipedia: training alone, and each as a whole process.

gensim gets its fastest mode, `corpus_file`, on text that was tokenised beforehand and off its clock.
`lexanchor embed` starts from the raw compressed text. Both write their vectors.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import lexanchor

DIM, NEGATIVES, SAMPLE, MAX_VOCAB = 300, 10, 1e-5, 200_000


def run_gensim(text, output, epochs, threads):
    from gensim.models import Word2Vec

    model = Word2Vec(
        vector_size=DIM, sg=1, negative=NEGATIVES, sample=SAMPLE, max_final_vocab=MAX_VOCAB, workers=threads
    )
    model.build_vocab(corpus_file=text)
    start = time.perf_counter()
    model.train(corpus_file=text, total_words=model.corpus_total_words, epochs=epochs)
    seconds = time.perf_counter() - start
    model.wv.save_word2vec_format(output, binary=True)
    print(json.dumps({"training": seconds, "words": len(model.wv)}))


def timed(*command):
    start = time.perf_counter()
    printed = subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True).stdout
    return time.perf_counter() - start, printed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--gensim", nargs=2, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    epochs, threads = arguments.epochs, arguments.threads
    if arguments.gensim:
        run_gensim(*arguments.gensim, epochs, threads)
        return
    raw = arguments.data / "wikipedia" / "en.txt.xz"
    common = ("--epochs", epochs, "--threads", threads)
    with tempfile.TemporaryDirectory() as scratch:
        text = Path(scratch, "tokens.txt")
        timed("-m", "lexanchor", "prepare", raw, "-o", text, "--lang", "en", "--no-split-sentences")
        corpus = lexanchor.read_corpus(raw, max_vocab=MAX_VOCAB)
        lexanchor.embed(corpus, lexanchor.SkipGramSettings(epochs=0.01))  # compiles, once for an installation
        settings = lexanchor.SkipGramSettings(dim=DIM, negatives=NEGATIVES, sample=SAMPLE, epochs=epochs)
        start = time.perf_counter()
        lexanchor.embed(corpus, settings, threads=threads)
        training = time.perf_counter() - start
        whole, _ = timed("-m", "lexanchor", "embed", raw, "-o", Path(scratch, "ours"), *common)
        print(f"lexanchor: {len(corpus.counts):,} words, training {training:.1f} s, whole {whole:.1f} s", flush=True)
        peer_whole, printed = timed(__file__, "--gensim", text, Path(scratch, "peer.bin"), *common)
    peer = json.loads(printed)
    print(f"gensim:    {peer['words']:,} words, training {peer['training']:.1f} s, whole {peer_whole:.1f} s")
    print(f"{epochs * len(corpus.tokens) / training / 1e6:.2f} million tokens a second")
    print(f"training {peer['training'] / training:.1f} times as fast, whole process {peer_whole / whole:.1f} times")


if __name__ == "__main__":
    main()
