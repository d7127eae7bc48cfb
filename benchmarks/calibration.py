"""Fit the confidence on tuning lists, and check it on test lists with each language left out of the fit in turn."""

from dataclasses import dataclass

import numpy as np
from distant import GIVEN, LANGUAGES, distant_model, gold
from pairs import gold_files, model, parse_arguments
from scipy.optimize import minimize
from scipy.special import expit, log_expit

import lexanchor
from lexanchor.core.run import start_run
from lexanchor.evidence.confidence import quality_of, signals
from lexanchor.evidence.kinds import Sources
from lexanchor.evidence.reranker import with_confidence
from lexanchor.evidence.vocabulary import vocabulary_of
from lexanchor.text.finder import WordFinder
from lexanchor.text.stems import lemma_function

# The first candidate matters most.
WEIGHTS = [1, 0.05, 0.05]
RIDGE = 0.002


@dataclass
class Case:
    name: str
    language: str
    model: lexanchor.Alignment
    tune: lexanchor.Dictionary
    test: lexanchor.Dictionary
    reverse: bool = False
    lemmas: bool = False


def cases(arguments):
    for name in arguments.distant:
        language, given = name.rsplit("-", 1)
        lists = (gold(arguments, language, split) for split in ("tune", "test"))
        yield Case(name, language[:2], distant_model(arguments, language, given), *lists, lemmas=True)
    for pair in arguments.pairs:
        for reverse, test in gold_files(arguments, pair).items():
            lists = map(lexanchor.read_dictionary, (gold_files(arguments, pair, "0-5000")[reverse], test))
            language, system = ("es", "tuned-1") if pair == "demo" else (pair[:2], "same-tuned-1")
            yield Case(pair + " reversed" * reverse, language, model(arguments, pair, system), *lists, reverse)


def examples(case, run):
    """Return the signals of each known word's first candidates, whether they are right, and their weights."""
    (asked, offered), reranker = case.model.sides(case.reverse), case.model.reranker
    find, lemma, right = WordFinder(asked).find, lemma_function(offered.text) if case.lemmas else str, {}
    for word, translation in case.tune.pairs:
        right.setdefault(find(word), set()).add(translation)
    rows = np.array([row for row in right if row is not None])
    direction = "reverse" if case.reverse else "forward"
    found = signals(reranker, quality_of(case.model, reranker.arrays["pairs"], run), direction, rows)[:, : len(WEIGHTS)]
    labels = [
        not right[row].isdisjoint({offered.words[column], lemma(offered.words[column])})
        for row in rows.tolist()
        for column in reranker.arrays[f"{direction}-candidates"][row, : len(WEIGHTS)]
    ]
    return found.reshape(len(labels), -1), labels, np.tile(WEIGHTS, len(rows)) / len(rows)


def fit(parts):
    values, labels, weights = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))

    def loss(coefficients):
        odds = values @ coefficients
        value = RIDGE * coefficients @ coefficients / 2 - weights @ log_expit(np.where(labels, odds, -odds))
        return value, (weights * (expit(odds) - labels)) @ values + RIDGE * coefficients

    return minimize(loss, np.zeros(values.shape[1]), jac=True).x


def main():
    distant = [f"{language}-{given}" for language in LANGUAGES for given in GIVEN]
    distant += [f"{language}-{given}" for language in ("hu", "zh") for given in ("text", "parallel", "both")]
    arguments = parse_arguments(__doc__, distant=distant, pairs=["es-en", "demo"], check=["test"])
    run, found = start_run(arguments.threads), list(cases(arguments))
    parts = [examples(case, run) for case in found]
    print("COEFFICIENTS =", tuple(fit(parts).round(2).tolist()))
    print("| Model | P@1 | Estimate | Calibration error | Outcome |")
    for case in found:
        coefficients = fit([part for other, part in zip(found, parts, strict=True) if other.language != case.language])
        sources = Sources(*map(vocabulary_of, case.model.sides()), ())
        refitted = with_confidence(case.model, sources, run, coefficients)
        scores = lexanchor.evaluate(
            refitted, getattr(case, arguments.check[0]), reverse=case.reverse, lemmatize_output=case.lemmas
        )
        estimate = "" if case.reverse else refitted.diagnosis.estimated_p_at_1
        cells = (
            case.name,
            f"{scores.p_at_1:.1f}",
            estimate,
            f"{scores.calibration_error:.3f}",
            refitted.diagnosis.outcome,
        )
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
