"""A review round by `lexanchor rerank`: its seconds, what it changes, and `p_at_1_strict` on the test list.

The reviewer sees the first candidates of random words of the tuning list, and accepts those that it lists.
"""

import random
import subprocess
import sys
import time

import numpy as np
from distant import LANGUAGES, distant_model, gold
from pairs import parse_arguments

import lexanchor
from lexanchor.lexicon.reranker import reranked_lists

VERDICTS = 300


def main():
    arguments = parse_arguments(__doc__, languages=LANGUAGES, given=["text"])
    stored, reranked, review = (arguments.scratch / name for name in ("round-before", "round-after", "round.tsv"))
    print("| Language | Given | P@1 | after 300 verdicts | Seconds | Others changed by one verdict |")
    for given in arguments.given:
        for language in arguments.languages:
            model, listed = distant_model(arguments, language, given), set(gold(arguments, language, "tune").pairs)
            lexanchor.save(model, stored, overwrite=True)  # whole, as train saves it
            words = random.Random(0).sample(sorted({word for word, _ in listed if word in model.source}), VERDICTS)
            shown = [(entry.word, entry.candidates[0].word) for entry in lexanchor.translate(model, words)]
            rows = ["\t".join([*pair, "accept" if pair in listed else "reject"]) for pair in shown]
            review.write_text("\n".join(["source\ttarget\treview", *rows]), "utf-8")
            command = [sys.executable, "-m", "lexanchor", "rerank", stored, "-o", reranked, "--dictionary", review]
            start = time.perf_counter()
            subprocess.run([*command, "--overwrite"], check=True, capture_output=True)
            seconds = time.perf_counter() - start
            test = gold(arguments, language, "test")
            scores = [
                lexanchor.evaluate(each, test, lemmatize_output=True).p_at_1_strict for each in (stored, reranked)
            ]
            changed = []
            for mark in ("accept", "reject"):
                review.write_text("source\ttarget\treview\n" + next(row for row in rows if row.endswith(mark)), "utf-8")
                once = lexanchor.fit_reranker(model, dictionary=review)
                changed.append(np.mean(reranked_lists(once, False)[0][:, 0] != reranked_lists(model, False)[0][:, 0]))
            figures = f"{scores[0]:.1f} | {scores[1]:.1f} | {seconds:.0f} | {max(changed):.2%}"
            print(f"| {language} | {given} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
