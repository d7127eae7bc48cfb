"""Joint_Align on the Spanish and English Wikipedia samples, with a reduced setting.

Trains once, then maps with and without a dictionary, and scores both directions with CSLS.
"""

import argparse
import time
from pathlib import Path

import lexanchor
from lexanchor.core.run import start_run
from lexanchor.core.verdicts import Verdicts
from lexanchor.recipes import joint_align as recipe


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--epochs", type=int, default=1)
    arguments = parser.parse_args()
    settings = recipe.JointAlignSettings(dim=100, sample=2e-5, epochs=arguments.epochs, buckets=200_000)
    corpora = [
        lexanchor.read_corpus(arguments.data / f"wikipedia/{language}.txt.xz", max_vocab=30_000)
        for language in ("es", "en")
    ]
    start = time.process_time()
    vectors = recipe.train_jointly(*corpora, settings, start_run(arguments.threads))
    print(f"Training: {time.process_time() - start:.0f} CPU s", flush=True)
    split = recipe.reallocate(*corpora, settings.gamma)
    print(f"Own words: {[len(rows) for rows in split.own]}; with the shared ones: {[len(rows) for rows in split.kept]}")
    dictionaries = arguments.data / "dictionaries"
    seed = lexanchor.read_dictionary(dictionaries / "es-en.0-5000.txt")
    for name, pairs in (("no dictionary", None), ("RCSLS", recipe.own_pairs(seed, Verdicts(), *corpora, split))):
        start = time.process_time()
        alignment = recipe.map_own_words(*vectors, split, pairs, start_run(arguments.threads))
        print(f"{name}: {time.process_time() - start:.0f} CPU s, {alignment.settings}")
        for direction in ("es-en", "en-es"):
            gold = lexanchor.read_dictionary(dictionaries / f"{direction}.5000-6500.txt")
            result = lexanchor.evaluate(alignment, gold, reverse=direction == "en-es", retrieval="csls")
            print(f"  {direction}: P@1 {result.p_at_1:.2f}, coverage {result.coverage:.2f}")


if __name__ == "__main__":
    main()
