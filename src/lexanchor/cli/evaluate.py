"""lexanchor evaluate."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

import lexanchor
from lexanchor.cli import options
from lexanchor.formats.folders.models import load_model
from lexanchor.formats.outputs import check_not_input

_MEANINGS = {
    "p_at_1": "of covered words are right",
    "p_at_1_unseen": "of the covered words that the model was not given",
    "p_at_5": "have a right answer among the first 5",
    "p_at_10": "have a right answer among the first 10",
    "mrr": "mean reciprocal rank, to rank 10",
    "p_at_1_copy": "of all words; an unknown word is its own translation",
    "p_at_1_strict": "of all words; an unknown word is wrong",
    "r_at_1": "of all {pairs:,} gold pairs",
    "coverage": "of all {words:,} words are covered",
}


def evaluate(
    model: options.Model,
    gold: Annotated[Path, Argument(metavar="GOLD", help="A dictionary, with the language translated from first.")],
    reverse: options.Reverse = False,
    retrieval: options.RetrievalName = None,
    lemmatize_output: options.LemmatizeOutput = False,
    lemmatizer: options.LemmatizerName = None,
    no_identical: Annotated[
        bool, Option("--no-identical", help="Leave out words that translate as themselves, and never copy a word.")
    ] = False,
    predictions: Annotated[
        Path | None, Option("--predictions", help="Write each word's answers to this TSV, for compare.")
    ] = None,
    encoding: options.Encoding = "utf-8",
    overwrite: options.Overwrite = False,
    as_json: options.Json = False,
) -> None:
    """Score a model's translations against a gold dictionary."""
    from lexanchor.formats.tables.files import check_table_output

    if predictions is not None:
        check_not_input(predictions, filter(None, (model, gold, lemmatizer)))
        check_table_output(predictions, overwrite)
    evaluation = lexanchor.evaluate(
        load_model(model),
        lexanchor.read_dictionary(gold, encoding=encoding, case="keep"),
        reverse=reverse,
        retrieval=retrieval,
        no_identical=no_identical,
        lemmatize_output=lemmatize_output,
        lemmatizer=lemmatizer,
    )
    if predictions is not None:
        evaluation.write_predictions(predictions, overwrite=overwrite)
    scores = evaluation.as_dict()
    if as_json:
        echo(json.dumps(scores, indent=2))
        return
    for name, meaning in _MEANINGS.items():
        if name in scores:
            echo(f"{name:<18}{scores[name]:6.2f}  {meaning.format_map(scores)}")
    if evaluation.calibration_error is not None:
        echo(f"{'calibration_error':<18}{evaluation.calibration_error:6.3f}  gap between confidence and accuracy")
    if evaluation.seen:
        echo(f"{'seen':<18}{evaluation.seen:6}  words were in the model's seed or verdicts, which inflates the scores")
    if evaluation.failed:
        echo(f"{'failed':<18}the model did not align the two languages")
    echo(f"{'signature':<18}{evaluation.signature}")
