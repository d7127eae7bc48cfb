"""What lemmatising adds to encoding a corpus, with the lemmatiser already loaded."""

import argparse
import lzma
import shutil
import tempfile
import time
from pathlib import Path

import lexanchor
from lexanchor.text.lemmatizers import load_lemmatizer


def seconds_to_encode(path, text):
    start = time.perf_counter()
    lexanchor.read_corpus(path, text)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds wikipedia/LANGUAGE.txt.xz")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--repeats", type=int, default=2)
    arguments = parser.parse_args()
    packed = arguments.data / "wikipedia" / f"{arguments.lang}.txt.xz"
    forms = lexanchor.TextSettings(arguments.lang)
    lemmas = lexanchor.TextSettings(arguments.lang, lemmatizer="default")
    load_lemmatizer(lemmas)

    with tempfile.TemporaryDirectory() as folder:
        # Unpacking takes the same time on both sides and would flatter the ratio, so plain text is timed.
        plain, sample = Path(folder, "corpus.txt"), Path(folder, "sample.txt")
        with lzma.open(packed) as source, plain.open("wb") as target:
            shutil.copyfileobj(source, target)
        sample.write_text("compile the encoder first\n" * 10)
        seconds_to_encode(sample, forms)
        timings = [[seconds_to_encode(plain, text) for text in (forms, lemmas)] for _ in range(arguments.repeats)]
    without, with_lemmas = map(min, zip(*timings, strict=True))
    print(f"forms {without:.2f} s, lemmas {with_lemmas:.2f} s: lemmatising adds {with_lemmas / without - 1:.0%}")


if __name__ == "__main__":
    main()
