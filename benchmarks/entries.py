"""Entries of lemmas: what pooling and the choice of examples gain, and a sample of entries to judge."""

import lzma
import random
from dataclasses import replace

from distant import LANGUAGES, distant_model, gold
from pairs import parse_arguments

import lexanchor
from lexanchor.lexicon.lemmas import Lemmas
from lexanchor.lexicon.usage import Usage


def pooling(model, pairs, english):
    """Return P@1 over the gold headwords: of the headword's own form, and of all its forms pooled."""
    right = {}
    for word, translation in pairs:
        right.setdefault(word, set()).add(english.headword_of(translation))
    alone = lexanchor.translate(model, list(right), fallback=False)
    entries = lexanchor.build_lexicon(model, entries="lemmas", words=list(right), examples=False)
    by_form = {form: entry for entry in entries for form in entry.forms} | {entry.word: entry for entry in entries}
    pooled = [by_form.get(word, own) for word, own in zip(right, alone, strict=True)]

    def score(found):
        firsts = (entry.candidates and english.headword_of(entry.candidates[0].word) for entry in found)
        return 100 * sum(first in wanted for first, wanted in zip(firsts, right.values(), strict=True)) / len(right)

    return score(alone), score(pooled)


def senses(model, news, english):
    """Return how often an example's unseen translation has the candidate: for any sentence, and for the chosen one."""
    with lzma.open(news, "rt", encoding="utf-8") as lines:
        pairs = dict(line.rstrip("\n").split("\t") for line in lines)
    model = replace(model, source=replace(model.source, examples={"": list(pairs)}), translated={})
    sources = Usage(model, 0).concordance
    targets = Usage(model, 1, {"": [f"{number} {text}" for number, text in enumerate(pairs.values())]}).concordance
    numbers = {" ".join(text.split()): number for number, text in enumerate(pairs)}

    def sentences(concordance, forms):
        return {number for form in forms for number in concordance.sentences_at(concordance.find(form)).tolist()}

    chance, chosen = [], []
    for entry in lexanchor.build_lexicon(model, entries="lemmas", k=3, headwords=2000):
        held = sentences(sources, entry.forms)
        shown = [
            (each, held & sentences(targets, (model.target.words[row] for row in english.rows(each.word))))
            for each in entry.candidates
        ]
        shown = [(each, right) for each, right in shown if right and each.example]
        for each, right in shown if len(shown) > 1 else ():
            chance.append(len(right) / len(held))
            chosen.append(numbers.get(" ".join(each.example.text.split())) in right)
    return len(chosen), 100 * sum(chance) / len(chance), 100 * sum(chosen) / len(chosen)


def main():
    arguments = parse_arguments(__doc__, languages=LANGUAGES, given=["parallel"], show=["gains"])
    print("| Language | P@1, one form | P@1, pooled | Senses | Any sentence | Chosen sentence |")
    for language in arguments.languages:
        model = distant_model(arguments, language, arguments.given[0])
        if arguments.show == ["sample"]:
            for entry in random.Random(0).sample(lexanchor.build_lexicon(model, entries="lemmas", headwords=3000), 100):
                first, kind = entry.candidates[0], "name" * entry.is_name
                print(entry.written, kind, first.written, f"{first.confidence:.2f}", *list(entry.forms)[:5], sep="\t")
            continue
        usages = [Usage(model, side) for side in (0, 1)]
        model = replace(model, capitals=(usages[0].capitals, usages[1].capitals))
        english = Lemmas(model.target, model.capitals[1])
        alone, pooled = pooling(model, gold(arguments, language, "tune").pairs, english)
        count, chance, chosen = senses(model, arguments.data / f"distant/{language}/news.tsv.xz", english)
        print(f"| {language} | {alone:.1f} | {pooled:.1f} | {count} | {chance:.0f} | {chosen:.0f} |", flush=True)


if __name__ == "__main__":
    main()
