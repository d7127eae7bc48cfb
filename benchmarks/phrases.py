"""What `--phrases` gives and costs: `p_at_1_strict` on phrases and on single words, and CPU time."""

import json

from distant import distant_model, gold
from pairs import gold_files, parse_arguments
from whole_run import whole_run

import lexanchor


def main():
    arguments = parse_arguments(__doc__, languages=["vi", "es"])

    def row(language, with_phrases, model, seconds, singles):
        listed = gold(arguments, language, "phrases.test")
        phrases = f"{lexanchor.evaluate(model, listed).p_at_1_strict:.1f}" if with_phrases else ""
        shown = ", ".join(f"{result.p_at_1_strict:.1f}" for result in singles)
        print(f"| {language} | {with_phrases} | {phrases} | {shown} | {seconds:.0f} |", flush=True)

    print("| Language | `--phrases` | Phrases | Single words | CPU seconds |\n|---|---|---|---|---|")
    for with_phrases in (False, True):
        if "vi" in arguments.languages:
            given = "phrases" if with_phrases else "text"
            model = distant_model(arguments, "vi", given)
            singles = [lexanchor.evaluate(model, gold(arguments, "vi", "test"), lemmatize_output=True)]
            row("vi", with_phrases, model, json.loads((arguments.scratch / f"vi-{given}.json").read_text()), singles)
        if "es" in arguments.languages:
            name, options = ("whole-phrases", ["--phrases"]) if with_phrases else ("whole-this", [])
            model, seconds = whole_run(arguments, name, options=options)
            lists = gold_files(arguments, "es-en").items()
            row(
                "es",
                with_phrases,
                model,
                seconds,
                [lexanchor.evaluate(model, file, reverse=back) for back, file in lists],
            )


if __name__ == "__main__":
    main()
