"""Word links beside eflomal's: P@1 of the dictionary that they give, and CPU time.

    python benchmarks/word_links.py DATA/distant [--languages hi ko] [--lists tune test] [--systems lexanchor]
    python benchmarks/word_links.py DATA/distant --scale 1000000

Each language's folder holds bible.tsv.xz or news.tsv.xz, and gold.tune.tsv and gold.test.tsv. eflomal is GPL, and is
installed by hand.
"""

import argparse
import lzma
import os
import resource
import tempfile
from pathlib import Path

import numpy as np
from scipy import sparse

from lexanchor.core.run import Run
from lexanchor.core.text_settings import TextSettings
from lexanchor.evidence.word_links import link_words
from lexanchor.text.normalize import word_normalizer
from lexanchor.text.parallel import read_parallel

ENGLISH = TextSettings("en", lemmatizer="default")
CHINESE = TextSettings("zh", tokenizer="jieba", chinese="simplified")
STEM_LETTERS = {"ko": 2}
RUN = Run(threads=1)


def cpu_seconds():
    return sum(os.times()[:4])


def eflomal_links(parallel, source_classes, target_classes, run):
    import eflomal

    sides = [
        np.split(classes[corpus.tokens], corpus.offsets[1:-1])
        for classes, corpus in ((source_classes, parallel.source), (target_classes, parallel.target))
    ]
    with tempfile.TemporaryDirectory() as folder:
        forward, reverse = Path(folder, "forward"), Path(folder, "reverse")
        lines = ([" ".join(map(str, sentence)) for sentence in side] for side in sides)
        eflomal.Aligner().align(*lines, links_filename_fwd=str(forward), links_filename_rev=str(reverse))
        found = zip(*sides, forward.read_text().splitlines(), reverse.read_text().splitlines(), strict=True)
    pairs = [
        (source[int(link.split("-")[0])], target[int(link.split("-")[1])])
        for source, target, one, other in found
        for link in set(one.split()) & set(other.split())
    ]
    shape = source_classes.max() + 1, target_classes.max() + 1
    return sparse.csr_array((np.ones(len(pairs)), tuple(np.array(pairs).T)), shape)


SYSTEMS = {"lexanchor": link_words, "eflomal": eflomal_links}


def load(folder):
    text = CHINESE if folder.name == "zh" else TextSettings(folder.name)
    file = next(path for name in ("bible", "news") if (path := folder / f"{name}.tsv.xz").exists())
    return read_parallel([file], [], text, ENGLISH, "utf-8", RUN)


def translator(link, parallel, letters):
    """Link forms, and then stems. A word's answer has the largest share of its links of both kinds."""
    words = np.arange(len(parallel.target.words))
    stems, stem_classes = np.unique([word[:letters] for word in parallel.source.words], return_inverse=True)
    by_form = link(parallel, np.arange(len(stem_classes)), words, RUN)
    by_stem = link(parallel, stem_classes, words, RUN)
    stem_index = {stem: row for row, stem in enumerate(stems.tolist())}

    def translate(word):
        shares = np.zeros(len(words))
        for links, row in ((by_form, parallel.source.index.get(word)), (by_stem, stem_index.get(word[:letters]))):
            if row is not None:
                counts = links[[row]].toarray()[0]
                shares += counts / (counts.sum() + 1)
        return parallel.target.words[shares.argmax()] if shares.any() else None

    return translate


def p_at_1(translate, path, text):
    gold, normalize = {}, word_normalizer(text)
    for line in path.read_text("utf-8").splitlines():
        source, target = line.split("\t")
        gold.setdefault(normalize(source), set()).add(target)
    return 100 * sum(translate(word) in answers for word, answers in gold.items()) / len(gold)


def scale(folder, pairs):
    """Link real sentences, repeated. Each copy respells half of the rarer words, so the vocabularies keep growing."""
    text = b"".join(lzma.decompress((folder / f"{name}.tsv.xz").read_bytes()) for name in ("bible", "news"))
    rows = [line.decode().split("\t") for line in text.splitlines()]
    rows = [(source.split(), target.split()) for source, target in rows]
    with tempfile.TemporaryDirectory() as scratch:
        with Path(scratch, "pairs.tsv").open("w", encoding="utf-8") as file:
            for at in range(pairs):
                copy, row = divmod(at, len(rows))
                sides = (" ".join(f"x{copy}{w}" if len(w) > 6 + copy % 3 else w for w in side) for side in rows[row])
                print(*sides, sep="\t", file=file)
        started = cpu_seconds()
        parallel = read_parallel([file.name], [], TextSettings(), TextSettings(), "utf-8", RUN)
    read = cpu_seconds()
    links = link_words(parallel, np.arange(len(parallel.source.words)), np.arange(len(parallel.target.words)), RUN)
    print(f"{len(parallel):,} pairs, {len(parallel.source.tokens):,} and {len(parallel.target.tokens):,} tokens")
    print(f"{links.shape[0]:,} and {links.shape[1]:,} words, {links.nnz:,} linked pairs")
    print(f"reading {read - started:.0f} s, linking {cpu_seconds() - read:.0f} s of CPU time")
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--languages", nargs="+", default=["hi", "ko", "sw", "tr", "vi", "hu", "zh"])
    parser.add_argument("--lists", nargs="+", choices=["tune", "test"], default=["tune"])
    parser.add_argument("--systems", nargs="+", choices=list(SYSTEMS), default=list(SYSTEMS))
    parser.add_argument("--scale", type=int, help="measure memory on this many sentence pairs instead")
    options = parser.parse_args()
    if options.scale:
        scale(options.data / "sw", options.scale)
        return
    for language in options.languages:
        parallel = load(folder := options.data / language)
        for system in options.systems:
            started = cpu_seconds()
            translate = translator(SYSTEMS[system], parallel, STEM_LETTERS.get(language, 5))
            row = f"{language}  {system:10} {cpu_seconds() - started:5.1f} CPU s"
            for name in options.lists:
                row += f"  {name} P@1 {p_at_1(translate, folder / f'gold.{name}.tsv', parallel.source.text):4.1f}"
            print(row, flush=True)


if __name__ == "__main__":
    main()
