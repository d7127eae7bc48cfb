"""Accuracy of the default lemmatisers on Universal Dependencies test sections, beside the bare libraries.

The score is the per cent of distinct lower-cased alphabetic nouns, verbs, adjectives and adverbs whose output is one
of the word's gold lemmas, ignoring case and the marks # _ = +. Treebanks leave the prefix ne- off a negated
word's lemma; for all but verbs, the lemma with it is right too.
"""

import argparse
import lzma
import re
from pathlib import Path

import simplemma

from lexanchor import TextSettings
from lexanchor.text.lemma_libraries import LEMMAGEN, languages_of
from lexanchor.text.lemmatizers import lemmatizer_name, load_lemmatizer


def bare(lemma):
    return re.sub("[#_=+]", "", lemma.lower())


def read_gold(path):
    gold = {}
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for cells in (line.split("\t") for line in lines):
            if len(cells) == 10 and cells[3] in ("NOUN", "VERB", "ADJ", "ADV") and cells[1].isalpha():
                gold.setdefault(cells[1].lower(), set()).add(bare(cells[2]))
                if "Polarity=Neg" in cells[5] and cells[3] != "VERB" and cells[1].lower().startswith("ne"):
                    gold[cells[1].lower()].add("ne" + bare(cells[2]))
    return gold


def accuracy(lemmatize, gold):
    return 100 * sum(bare(lemmatize(word)) in lemmas for word, lemmas in gold.items()) / len(gold)


def peers(language):
    """Return the libraries as they come, less LemmaGen's non-commercial models."""
    found = {"simplemma": lambda word: simplemma.lemmatize(word, language)}
    if language in languages_of(LEMMAGEN):
        from lemmagen3 import Lemmatizer

        found["lemmagen3"] = Lemmatizer(language).lemmatize
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds lemmas/LANGUAGE_*.conllu.xz")
    print("| Language | Default | Accuracy | simplemma | lemmagen3 | Lemmatised twice |\n|---|---|---|---|---|---|")
    for path in sorted((parser.parse_args().data / "lemmas").glob("*.conllu.xz")):
        language = path.name.partition("_")[0]
        gold, text = read_gold(path), TextSettings(language, lemmatizer="default")
        ours = load_lemmatizer(text)
        scores = {name: f"{accuracy(peer, gold):.1f}" for name, peer in peers(language).items()}
        twice = accuracy(lambda word, ours=ours: ours(ours(word)), gold)
        print(
            f"| {language} | {lemmatizer_name(text)} | {accuracy(ours, gold):.1f} | {scores['simplemma']} "
            f"| {scores.get('lemmagen3', '')} | {twice:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
