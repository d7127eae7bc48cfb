"""How often right and wrong dictionaries and parallel texts are refused, and how far they lie from the limits."""

import argparse
import lzma
import warnings
from collections import defaultdict
from dataclasses import replace
from functools import partial
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import lexanchor
from lexanchor.core.run import ALL_CORES
from lexanchor.evidence import parallel_checks as checks
from lexanchor.retrieval.seed_checks import check_languages
from lexanchor.text.parallel import read_parallel

CORPORA = {
    **{code: f"wikipedia/{code}" for code in ("en", "es", "zh")},
    **{code: f"novels/{code}" for code in ("de", "hu", "it")},
    **{code: f"distant/{code}/text" for code in ("hi", "ko", "sw", "tr", "vi")},
}
DISTANT = ("hi", "hu", "ko", "sw", "tr", "vi", "zh")


def read(data, code):
    chinese = {"tokenizer": "jieba", "chinese": "simplified"} if code == "zh" else {}
    text = lexanchor.TextSettings(code, **chinese)
    return lexanchor.read_corpus(data / f"{CORPORA[code]}.txt.xz", text, min_count=3, max_vocab=100_000)


def refused(check, *arguments):
    try:
        check(*arguments)
    except lexanchor.InputError:
        return True
    return False


def dictionaries(data, corpora, rng):
    names = {(code, "en"): f"distant/{code}/gold.tune.tsv" for code in DISTANT}
    names |= {pair: f"dictionaries/{'-'.join(pair)}.0-5000.txt" for pair in [("es", "en"), ("it", "en"), ("de", "hu")]}
    lists = {pair: lexanchor.read_dictionary(data / name).pairs for pair, name in names.items()}
    for words in (100_000, 3000):
        sides = {code: replace(each, counts=dict(islice(each.counts.items(), words))) for code, each in corpora.items()}
        for size in (10, 100, None):
            found = defaultdict(list)
            for (source, target), whole in lists.items():
                rare = [pair for pair in whole if corpora[target].index.get(pair[1], words) > 5000]
                pairs, rare = ([each[at] for at in rng.permutation(len(each))[:size]] for each in (whole, rare))
                found["right"] += [
                    refused(check_languages, each, sides[source], sides[target]) for each in (pairs, rare)
                ]
                found["swapped"].append(refused(check_languages, pairs, sides[target], sides[source]))
                for other in sorted({"es", "it", "sw", "hi"} - {source}):
                    found["another language"].append(refused(check_languages, pairs, sides[other], sides[target]))
            report(f"{size or 'all'} pairs, {words:,} words", found)


def parallel_texts(data, corpora, rng, folder):
    references = {code: checks._profile_of_vocabulary(corpus) for code, corpus in corpora.items()}

    def encoded(rows, source, target):
        (folder / "text.tsv").write_text("".join(f"{left}\t{right}\n" for left, right in rows), "utf-8")
        return read_parallel([folder / "text.tsv"], [], corpora[source].text, corpora[target].text, "utf-8", ALL_CORES)

    def is_refused(rows, source, target):
        check = partial(checks.check_parallel, encoded(rows, source, target))
        return refused(check, corpora[source], corpora[target], ALL_CORES)

    for size in (50, 500, None):
        found, overlaps = defaultdict(list), defaultdict(list)
        for code, name in product(DISTANT, ("bible", "news")):
            if not (path := data / f"distant/{code}/{name}.tsv.xz").exists():
                continue
            rows = [line.split("\t") for line in lzma.decompress(path.read_bytes()).decode().rstrip("\n").split("\n")]
            rows = rows[rng.integers(len(rows) - size) :][:size] if size else rows
            left, right = zip(*rows, strict=True)
            lost = len(rows) // 2
            found["right"].append(is_refused(rows, code, "en"))
            found["swapped"].append(is_refused(zip(right, left, strict=True), code, "en"))
            found["a line lost"].append(
                is_refused(zip(left, right[:lost] + right[lost + 1 :], strict=False), code, "en")
            )
            found["another language"] += [is_refused(rows, other, "en") for other in ("es", "de")]
            text = encoded(rows, code, "en")
            for (own, side), (other, reference) in product(
                [(code, text.source), ("en", text.target)], references.items()
            ):
                sample, kind = checks._profile_of_part(side, range(len(text))), "own" if own == other else "other"
                overlaps[f"words, {kind}"].append(checks._overlap(sample.words, reference.words))
                overlaps[f"letters, {kind}"].append(checks._overlap(sample.letters, reference.letters))
        report(f"{size or 'all'} sentences", found)
        print("  overlaps:", "; ".join(f"{name} {min(each):.2f} to {max(each):.2f}" for name, each in overlaps.items()))


def report(title, found):
    print(f"{title}:", ", ".join(f"{kind} {sum(each)}/{len(each)}" for kind, each in found.items()), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    warnings.simplefilter("ignore", lexanchor.InputWarning)
    corpora = {code: read(data, code) for code in CORPORA}
    dictionaries(data, corpora, np.random.default_rng(0))
    with TemporaryDirectory() as scratch:
        parallel_texts(data, corpora, np.random.default_rng(0), Path(scratch))
