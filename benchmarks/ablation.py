"""What each part of tuned-1's ranking adds: `p_at_1_strict` on the test set, and in brackets with --no-identical.

The trained vectors stay the same. Every row is cut to the baselines' 30,000 words.
"""

from dataclasses import replace

from pairs import BASELINE, gold_files, model, parse_arguments

import lexanchor
from lexanchor.core.checks import thread_count
from lexanchor.lexicon.reranker import build_reranker

WITHOUT = {
    "the whole reranker": (),
    "without spelling": ("spelling", "quotation"),
    "without blending": ("subwords",),
    "without learned correspondences and lemmas": ("letters", "lemma"),
}


def main():
    arguments = parse_arguments(__doc__, pairs=["es-en", "demo", "zh-en", "de-hu"])
    for pair in arguments.pairs:
        full, gold = model(arguments, pair, "tuned-1"), gold_files(arguments, pair)[False]
        source, target = (side.head(BASELINE.max_vocab) for side in full.sides())
        cut = replace(full, source=source, target=target, reranker=None)
        variants = {"CSLS in the pivot space": lexanchor.Alignment(source, target), "CSLS after re-weighting": cut}
        for name, ignored in WITHOUT.items():
            variants[name] = replace(cut, reranker=build_reranker(cut, thread_count(arguments.threads), ignored))
        for name, variant in variants.items():
            kept, removed = (
                lexanchor.evaluate(variant, gold, no_identical=flag).p_at_1_strict for flag in (False, True)
            )
            print(f"{pair}, {name}: {kept:.1f} ({removed:.1f})", flush=True)


if __name__ == "__main__":
    main()
