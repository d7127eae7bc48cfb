"""What `rerank` gains from translated sentences or reviewed words, in points of P@1 on the tuning lists.

The sentences are news. A reviewer accepts a listed translation among a word's first three candidates and rejects the
others, and the gain is that on the words that she has not seen. Only the commonest words are searched, for speed.
"""

import lzma
import random
from dataclasses import replace

from distant import LANGUAGES, distant_model, gold
from pairs import parse_arguments

import lexanchor

WORDS = 20_000
REVIEWED = 300


def review(model, right):
    """Return the verdicts on some words, and the gold pairs of all the others."""
    words = sorted({word for word, _ in right.pairs})
    chosen = set(random.Random(0).sample(words, REVIEWED))
    shown = [
        (entry.word, each.word) for entry in lexanchor.translate(model, sorted(chosen), 3) for each in entry.candidates
    ]
    listed = set(right.pairs)
    verdicts = lexanchor.Dictionary(
        [pair for pair in shown if pair in listed], [pair for pair in shown if pair not in listed]
    )
    return verdicts, lexanchor.Dictionary([pair for pair in right.pairs if pair[0] not in chosen])


def main():
    arguments = parse_arguments(__doc__, languages=LANGUAGES, given=["text", "parallel"])

    def refit(model, **options):
        return lexanchor.fit_reranker(model, threads=arguments.threads, **options)

    def gain(before, after, pairs):
        scores = [lexanchor.evaluate(model, pairs, lemmatize_output=True).p_at_1_strict for model in (before, after)]
        return f"{scores[1] - scores[0]:.1f}"

    print("| Language | Given | 300 words | 500 sentences | 2,000 sentences |")
    for given in arguments.given:
        for language in arguments.languages:
            folder = arguments.data / "distant" / language
            if given == "parallel" and not (folder / "bible.tsv.xz").exists():
                continue  # its parallel text is the news already
            model, right = distant_model(arguments, language, given), gold(arguments, language, "tune")
            model = refit(replace(model, search_vocab=WORDS))
            verdicts, others = review(model, right)
            gains = [gain(model, refit(model, dictionary=verdicts), others)]
            with lzma.open(folder / "news.tsv.xz") as file:
                lines = file.readlines()
            for count in (500, 2000):
                (sentences := arguments.scratch / f"news-{language}.tsv").write_bytes(b"".join(lines[:count]))
                gains.append(gain(model, refit(model, parallel=sentences), right))
            print("|", " | ".join([language, given, *gains]), "|", flush=True)


if __name__ == "__main__":
    main()
