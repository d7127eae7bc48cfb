"""lexanchor compare."""

import json
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, echo

import lexanchor
from lexanchor.cli import options
from lexanchor.formats.outputs import check_not_input


def compare(
    a: Annotated[
        Path,
        Argument(
            metavar="PREDICTIONS_A",
            help="A file from evaluate --predictions, or a folder with one for each run. With --gold, also ranked "
            "lists or a model.",
        ),
    ],
    b: Annotated[Path, Argument(metavar="PREDICTIONS_B", help="The same for the other system.")],
    gold: Annotated[Path | None, Option("--gold", help="The dictionary on which to score lists and models.")] = None,
    protocol: Annotated[
        Literal["muse", "xling"] | None,
        Option(help="As in evaluate. All runs must have the same.", show_default="that of the predictions, else muse"),
    ] = None,
    disagreements: Annotated[
        Path | None, Option("--disagreements", help="Write the words that the two answer differently to this TSV.")
    ] = None,
    covered_only: Annotated[bool, Option("--covered-only", help="Compare only words that every run covers.")] = False,
    language: Annotated[
        str | None, Option("--lang", help="The language translated into, if the model does not record it.")
    ] = None,
    lemmatizer: options.LemmatizerName = None,
    seed: options.Seed = 0,
    overwrite: options.Overwrite = False,
    as_json: options.Json = False,
) -> None:
    """Test whether two systems differ in P@1, and sort their errors."""
    from lexanchor.formats.tables.files import check_table_output

    if disagreements is not None:
        check_not_input(disagreements, filter(None, (a, b, lemmatizer)))
        check_table_output(disagreements, overwrite)
        if disagreements.resolve().parent in (a.resolve(), b.resolve()):
            raise lexanchor.InputError(f"{disagreements} is among the predictions. Write the disagreements elsewhere.")
    comparison = lexanchor.compare(
        a,
        b,
        gold=gold,
        protocol=protocol,
        covered_only=covered_only,
        language=language,
        lemmatizer=lemmatizer,
        seed=seed,
    )
    if disagreements is not None:
        comparison.write_disagreements(disagreements, overwrite=overwrite)
    echo(json.dumps(comparison.as_dict(), indent=2) if as_json else _summary(comparison, a, b))


def _summary(comparison: "lexanchor.Comparison", a: Path, b: Path) -> str:
    low, high = comparison.interval
    runs = f", mean of {comparison.runs} runs" if comparison.runs > 1 else ""
    seen = f"; {comparison.seen:,} were in a model's seed" if comparison.seen else ""
    failed = {side: "  (failed to align)" * (side in comparison.failed) for side in "ab"}
    unit = "pairs" if comparison.protocol == "xling" else "words"
    lines = [
        f"{comparison.metric} on {comparison.words:,} {unit}{runs}{seen}",
        f"A      {comparison.a:7.2f}  {a}{failed['a']}",
        f"B      {comparison.b:7.2f}  {b}{failed['b']}",
        f"A - B  {comparison.difference:+7.2f}  95% interval [{low:+.2f}, {high:+.2f}], "
        f"p = {comparison.p_value:.3g} ({comparison.test} over {comparison.over})",
        "",
        f"{f'Errors in {len(comparison.disagreements):,} disagreements':<34}{'A':>7}{'B':>7}",
    ]
    for name, count in comparison.errors["a"].items():
        counts = "needs --lang or --lemmatizer" if count is None else f"{count:7}{comparison.errors['b'][name]:7}"
        lines.append(f"{name:<34}{counts}")
    return "\n".join([*lines, "", f"signature  {comparison.signature}"])
