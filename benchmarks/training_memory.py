"""Peak memory of `train` with two vocabularies of 200,000 words at 300 dimensions, on Wikipedia's text.

Memory does not depend on the length of training, so the runs are short. The peak includes mapped files.
"""

import argparse
import json
import tempfile
from pathlib import Path

from mapping_memory import peak_bytes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--recipes", nargs="+", default=["anchoring", "tuned-1"])
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    corpora = [arguments.data / "wikipedia" / f"{language}.txt.xz" for language in ("es", "en")]
    size = ("--dim", 300, "--max-vocab", 200_000, "--min-count", 1, "--src-lang", "es", "--tgt-lang", "en")
    length = ("--epochs", 1, "--runs", 2, "--reinductions", 1, "--threads", arguments.threads)
    for recipe in arguments.recipes:
        with tempfile.TemporaryDirectory() as scratch:
            model = Path(scratch, "model")
            peak = peak_bytes("train", *corpora, "-o", model, "--recipe", recipe, *size, *length)
            sizes = [len(json.loads((model / side / "words.json").read_bytes())) for side in ("source", "target")]
        print(f"{recipe}: {sizes[0]:,} and {sizes[1]:,} words, peak {peak / 1e9:.2f} GB", flush=True)


if __name__ == "__main__":
    main()
