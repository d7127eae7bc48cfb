"""Fit the confidence's coefficients on training dictionaries, and check the ones in use on test dictionaries.

Italian–English plays no part in the fit, and is the pair that is plotted.
"""

import numpy as np
from pairs import gold_files, model, parse_arguments
from scipy.optimize import minimize
from scipy.special import expit, log_expit

import lexanchor
from lexanchor.core.checks import thread_count
from lexanchor.lexicon.confidence import signals
from lexanchor.lexicon.scoring import score_alignment
from lexanchor.reports.plots import reliability_plot
from lexanchor.retrieval.seeds import known_pairs, pair_keys

HELD_OUT = "it-en"


def examples(alignment, scored, gold, reverse):
    """Return the signals of each covered word's best three candidates, whether they are right, and a weight."""
    right = known_pairs(lexanchor.read_dictionary(gold).pairs, *alignment.sides(reverse))
    own = scored.graph.targets if reverse else scored.graph.sources
    edges = own.top(scored.shares[reverse], 3)[np.unique(right[:, 0])]
    labels = np.isin(pair_keys(scored.graph.pairs(edges.ravel())[:, :: -1 if reverse else 1]), pair_keys(right))
    return signals(scored, reverse)[edges.ravel()], labels, np.tile([1, 0.25, 0.25], len(edges)) / len(edges)


def fit(parts):
    values, labels, weights = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))

    def loss(coefficients):
        odds = values @ coefficients
        return -weights @ log_expit(np.where(labels, odds, -odds)), (weights * (expit(odds) - labels)) @ values

    return minimize(loss, np.zeros(values.shape[1]), jac=True).x


def main():
    arguments = parse_arguments(__doc__, fit=[], check=[HELD_OUT], plot=[])
    parts = []
    for pair in arguments.fit:
        alignment = model(arguments, pair, "tuned-1")
        scored = score_alignment(alignment, thread_count(arguments.threads))
        golds = gold_files(arguments, pair, "0-5000").items()
        parts += [examples(alignment, scored, gold, reverse) for reverse, gold in golds]
    if parts:
        print("COEFFICIENTS =", tuple(fit(parts).round(2).tolist()))
    for pair in arguments.check:
        for reverse, gold in gold_files(arguments, pair).items():
            result = lexanchor.evaluate(model(arguments, pair, "tuned-1"), gold, reverse=reverse)
            print(f"{gold.name}: P@1 {result.p_at_1:.1f}, calibration error {result.calibration_error:.3f}")
            if arguments.plot and pair == HELD_OUT and not reverse:
                reliability_plot(result.predictions, arguments.plot[0])


if __name__ == "__main__":
    main()
