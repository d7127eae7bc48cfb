"""lexanchor evaluate."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, BadParameter, Option, echo

import lexanchor
from lexanchor.cli import models, options
from lexanchor.cli.columns import Columns, picked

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
_MEANINGS_BY_PAIR = {
    "p_at_1": "of covered pairs have their translation first",
    "p_at_1_unseen": "of the covered pairs whose word the model was not given",
    "p_at_5": "have it among the first 5",
    "p_at_10": "have it among the first 10",
    "mrr": "mean reciprocal rank of the translation, to any depth",
    "p_at_1_copy": "of all pairs; an unknown word is its own translation",
    "p_at_1_strict": "of all pairs; an unknown word is wrong",
    "coverage": "of all {pairs:,} pairs are covered",
}


def evaluate(
    model: Annotated[
        Path,
        Argument(
            metavar="MODEL", help="A model folder, a file of ranked lists, or the first of two aligned vector files."
        ),
    ],
    files: Annotated[
        list[Path],
        Argument(
            metavar="[TGT_VECTORS] GOLD",
            help="The second vector file, if any; and a dictionary, with the language translated from first.",
        ),
    ],
    protocol: Annotated[
        Literal["muse", "xling"],
        Option(help="Score each word by its best translation; or each pair by its own, ranked by cosine by default."),
    ] = "muse",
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
    src_lang: models.SourceLanguage = None,
    tgt_lang: models.TargetLanguage = None,
    max_vocab: models.MaxVocab = None,
    encoding: options.Encoding = "utf-8",
    columns: Columns = None,
    dictionary_encoding: options.DictionaryEncoding = None,
    overwrite: options.Overwrite = False,
    as_json: options.Json = False,
) -> None:
    """Score a model, two aligned vector files or ranked lists against a gold dictionary."""
    from lexanchor.evaluation.ranked_lists import as_ranked_lists, holds_lists
    from lexanchor.formats.dictionaries.files import as_dictionary
    from lexanchor.formats.tables.files import check_table_output

    *targets, gold = files
    if len(targets) > 1:
        raise BadParameter("Give a model, ranked lists or two vector files, and then one gold dictionary.")
    if not gold.exists():  # It is read after the vectors, whose languages it may need.
        raise lexanchor.InputError(f"{gold} does not exist. Check the name and the folder.")
    if predictions is not None:
        check_table_output(predictions, overwrite)
    listed = not targets and holds_lists(model)
    if listed and max_vocab:
        raise BadParameter("--max-vocab is for vector files, not for ranked lists.")
    system: Any
    if listed:
        system, languages = as_ranked_lists(model, encoding), (src_lang, tgt_lang)
    else:
        system = models.open_model(model, next(iter(targets), None), src_lang, tgt_lang, max_vocab, encoding)
        languages = system.languages(reverse)
    encoding = dictionary_encoding or encoding
    pairs = as_dictionary(picked(columns, encoding, gold)[0], encoding, languages)
    evaluation = lexanchor.evaluate(
        system,
        pairs,
        protocol=protocol,
        language=tgt_lang if listed else None,
        reverse=reverse,
        retrieval=retrieval,
        no_identical=no_identical,
        lemmatize_output=lemmatize_output,
        lemmatizer=lemmatizer,
    )
    if predictions is not None:
        evaluation.write_predictions(predictions, overwrite=overwrite)
    if as_json:
        echo(json.dumps(evaluation.as_dict(), indent=2))
    else:
        _print_scores(evaluation)


def _print_scores(evaluation: "lexanchor.Evaluation") -> None:
    scores = evaluation.as_dict()
    for name, meaning in (_MEANINGS_BY_PAIR if evaluation.protocol == "xling" else _MEANINGS).items():
        if name in scores:
            echo(f"{name:<18}{scores[name]:6.2f}  {meaning.format_map(scores)}")
    if evaluation.calibration_error is not None:
        echo(f"{'calibration_error':<18}{evaluation.calibration_error:6.3f}  gap between confidence and accuracy")
    if evaluation.seen:
        echo(f"{'seen':<18}{evaluation.seen:6}  words were in the model's seed or verdicts, which inflates the scores")
    if evaluation.failed:
        echo(f"{'failed':<18}the model did not align the two languages")
    echo(f"{'signature':<18}{evaluation.signature}")
