"""Test accuracy of the recipes beside VecMap, from raw text and with no dictionary."""

from pairs import gold_files, model, parse_arguments

import lexanchor


def main():
    arguments = parse_arguments(__doc__, pairs=["es-en"], systems=["same-vecmap", "same-tuned-1"])
    print("| Pair | System | Retrieval | `p_at_1` | `p_at_1_strict` | with `--no-identical` | Coverage |")
    for pair in arguments.pairs:
        for system in arguments.systems:
            alignment = model(arguments, pair, system)
            for reverse, gold in gold_files(arguments, pair).items():
                for retrieval in ("csls", "rerank") if alignment.reranker else ("csls",):
                    scores, filtered = (
                        lexanchor.evaluate(alignment, gold, reverse=reverse, retrieval=retrieval, no_identical=removed)
                        for removed in (False, True)
                    )
                    figures = (scores.p_at_1, scores.p_at_1_strict, filtered.p_at_1_strict, scores.coverage)
                    cells = (gold.name.split(".")[0], system, retrieval, *(f"{figure:.1f}" for figure in figures))
                    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
