"""What each part of tuned-1's ranking adds: `p_at_1_strict` on the test set, and in brackets with --no-identical.

The trained vectors stay the same, cut to 30,000 words.
"""

from dataclasses import replace
from unittest import mock

from pairs import BASELINE, gold_files, model, parse_arguments

import lexanchor
from lexanchor.evidence import kinds


def without(model, names, threads):
    """Fit the reranker with no emphasis on some kinds."""
    with mock.patch.dict(kinds.CHEAP, {name: kinds.CHEAP[name]._replace(emphasis=0) for name in names}):
        return lexanchor.fit_reranker(model, threads=threads)


def main():
    arguments = parse_arguments(__doc__, pairs=["es-en"])
    for pair in arguments.pairs:
        full, gold = model(arguments, pair, "same-tuned-1"), gold_files(arguments, pair)[False]
        source, target = (side.head(BASELINE.max_vocab) for side in full.sides())
        cut = replace(full, source=source, target=target, reranker=None)
        variants = {"CSLS in the pivot space": lexanchor.Alignment(source, target), "CSLS after re-weighting": cut}
        for names in ((), ("spelling",), ("morphology", "correspondences")):
            variants[f"the reranker without {names}"] = without(cut, names, arguments.threads)
        for name, variant in variants.items():
            kept, removed = (
                lexanchor.evaluate(variant, gold, no_identical=flag).p_at_1_strict for flag in (False, True)
            )
            print(f"{pair}, {name}: {kept:.1f} ({removed:.1f})", flush=True)


if __name__ == "__main__":
    main()
