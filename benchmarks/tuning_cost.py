"""What the kernels' shortcuts cost in accuracy: the recipe `anchoring` on Spanish and English, with them and without.

With them, negatives are shared, threads train their own copies of the busiest rows, and int8 screens the sweeps.
Without, every pair has its own negatives, as in word2vec, on one thread and in float32. Scores are on the lists on
which settings are chosen, which are the larger.
"""

import time
from contextlib import nullcontext
from unittest.mock import patch

import numpy as np
from pairs import gold_files, parse_arguments

import lexanchor
from lexanchor.kernels import byte_products

WORDS = 20_000
SMALL = {"recipe": "anchoring", "dim": 96, "sample": 1e-4, "epochs": 2, "runs": 1, "reinductions": 10}


def main():
    arguments = parse_arguments(__doc__, seeds=["0", "1"])
    corpora = [
        lexanchor.read_corpus(arguments.data / "wikipedia" / f"{language}.txt.xz", max_vocab=WORDS)
        for language in ("es", "en")
    ]
    lists, means = gold_files(arguments, "es-en", "0-5000"), {}
    print("| Shortcuts | Seed | P@1 es→en | P@1 en→es | CPU seconds |\n|---|---|---|---|---|")
    for name, sharing, threads in (("with", "window", arguments.threads), ("without", "none", 1)):
        settings, scores = lexanchor.TrainSettings(negative_sharing=sharing, **SMALL), []
        for seed in arguments.seeds:
            start = time.process_time()
            with patch.object(byte_products, "fastest", return_value=None) if name == "without" else nullcontext():
                model = lexanchor.train(*corpora, settings, threads=threads, seed=int(seed))
            seconds = time.process_time() - start
            scores += [lexanchor.evaluate(model, file, reverse=reverse).p_at_1 for reverse, file in lists.items()]
            print(f"| {name} | {seed} | {scores[-2]:.1f} | {scores[-1]:.1f} | {seconds:.0f} |", flush=True)
        means[name] = np.mean(scores)
    print(f"\nThe shortcuts change P@1 by {means['with'] - means['without']:+.2f}.")


if __name__ == "__main__":
    main()
