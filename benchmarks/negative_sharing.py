"""P@1 with negatives shared by a window, beside fresh negatives for every pair.

Both languages are trained each way and mapped by supervised VecMap, which adds no randomness of its own.
"""

import argparse
import time
import warnings
from pathlib import Path

import lexanchor


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--epochs", type=float, default=4, help="for English; Spanish gets twice as many")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", lexanchor.InputWarning)
    dictionaries = arguments.data / "dictionaries"
    corpora = [
        lexanchor.read_corpus(arguments.data / "wikipedia" / f"{language}.txt.xz", max_vocab=30_000)
        for language in ("es", "en")
    ]
    for sharing in ("window", "none"):
        start = time.process_time()
        source, target = (
            lexanchor.embed(
                corpus,
                lexanchor.SkipGramSettings(dim=128, sample=1e-4, epochs=epochs, negative_sharing=sharing),
                threads=arguments.threads,
            )
            for corpus, epochs in zip(corpora, (2 * arguments.epochs, arguments.epochs), strict=True)
        )
        seconds = time.process_time() - start
        model = lexanchor.map_vectors(source, target, "vecmap", dictionary=dictionaries / "es-en.0-5000.txt")
        forward = lexanchor.evaluate(model, dictionaries / "es-en.5000-6500.txt").p_at_1
        reverse = lexanchor.evaluate(model, dictionaries / "en-es.5000-6500.txt", reverse=True).p_at_1
        print(f"{sharing}: P@1 {forward:.1f} es→en, {reverse:.1f} en→es; {seconds:.0f} s of CPU", flush=True)


if __name__ == "__main__":
    main()
