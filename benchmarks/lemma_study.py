"""No lemmatisation, pre-alignment and post-retrieval side by side: supervised VecMap, CSLS, one gold of lemmas."""

import argparse
import warnings
from pathlib import Path

import numpy as np
from scipy import stats

import lexanchor
from lexanchor.evaluation.significance import RESAMPLES, bootstrap_interval
from lexanchor.text.normalize import word_normalizer

CORPORA = {"sk": "sk.parliament"}
PAIRS = ("it-en", "de-hu", "cs-sk")


def lemma_gold(test, seed, languages):
    """Return the test pairs as lemmas, less the source lemmas that the seed holds in some form."""
    source, target = (word_normalizer(lexanchor.TextSettings(code, lemmatizer="default")) for code in languages)
    seeded = {source(word) for word, _ in seed.pairs}
    pairs = dict.fromkeys((source(left), target(right)) for left, right in test.pairs)
    # A lemma that a second pass would change could merge with another, and the three word lists would differ.
    return lexanchor.Dictionary([(s, t) for s, t in pairs if s not in seeded and (source(s), target(t)) == (s, t)])


def vectors(language, lemmatizer, arguments):
    folder = arguments.keep and arguments.keep / f"{language}-{'lemmas' if lemmatizer else 'forms'}"
    if folder and folder.exists():
        return lexanchor.load(folder)
    trained = lexanchor.embed(
        arguments.data / "novels" / f"{CORPORA.get(language, language)}.txt.xz",
        text=lexanchor.TextSettings(language, lemmatizer=lemmatizer),
        settings=lexanchor.SkipGramSettings(dim=100, sample=1e-4, epochs=arguments.epochs, max_vocab=30_000),
        threads=arguments.threads,
    )
    if folder:
        lexanchor.save(trained, folder)
    return trained


def recall_interval(evaluation):
    """Resample words, each with all its gold pairs."""
    hits = np.array([each.correct for each in evaluation.predictions])
    pairs = np.array([len(each.gold) for each in evaluation.predictions])
    return stats.bootstrap(
        (hits, pairs),
        lambda hits, pairs, axis: 100 * hits.sum(axis) / pairs.sum(axis),
        paired=True,
        n_resamples=RESAMPLES,
        method="percentile",
        rng=0,
    ).confidence_interval


def with_interval(value, interval, sign=""):
    return f"{value:{sign}.1f} [{interval[0]:{sign}.1f}, {interval[1]:{sign}.1f}]"


def study(pair, arguments):
    languages = pair.split("-")
    seed, test = (
        lexanchor.read_dictionary(arguments.data / "dictionaries" / f"{pair}.{part}.txt")
        for part in ("0-5000", "5000-6500")
    )
    gold = lemma_gold(test, seed, languages)
    forms, lemmas = (
        lexanchor.map_vectors(
            *(vectors(language, lemmatizer, arguments) for language in languages),
            "vecmap",
            dictionary=seed,
            threads=arguments.threads,
        )
        for lemmatizer in (None, "default")
    )
    results = {
        "none": lexanchor.evaluate(forms, gold, retrieval="csls"),
        "pre": lexanchor.evaluate(lemmas, gold, retrieval="csls"),
        "post": lexanchor.evaluate(forms, gold, retrieval="csls", lemmatize_output=True),
    }
    print(f"\n{pair}: {results['none'].words} words, {results['none'].pairs} pairs")
    for name, result in results.items():
        assert (result.words, result.pairs) == (results["none"].words, results["none"].pairs)
        interval = bootstrap_interval(np.array([100.0 * each.correct for each in result.predictions]))
        print(
            f"| {pair} | {name} | {with_interval(result.p_at_1_strict, interval)} "
            f"| {with_interval(result.r_at_1, recall_interval(result))} | {result.coverage:.1f} |"
        )
    for a, b, covered_only in [
        ("pre", "none", False),
        ("post", "none", False),
        ("pre", "post", False),
        ("pre", "post", True),
    ]:
        gap = lexanchor.compare(results[a], results[b], covered_only=covered_only)
        print(
            f"{a} - {b}, {gap.words} words: {with_interval(gap.difference, gap.interval, '+')}, p = {gap.p_value:.2g}"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds novels/ and dictionaries/")
    parser.add_argument("--pairs", nargs="+", choices=PAIRS, default=PAIRS)
    parser.add_argument("--epochs", type=int, default=15)
    parser.add_argument("--threads", type=int, default=1, help="with one, the figures repeat")
    parser.add_argument("--keep", type=Path, help="a folder in which trained vectors are kept and reused")
    arguments = parser.parse_args()
    # The gold translations are lemmas, so judging on forms is fair here.
    warnings.filterwarnings("ignore", "Some runs were judged on lemmas")
    for pair in arguments.pairs:
        study(pair, arguments)


if __name__ == "__main__":
    main()
