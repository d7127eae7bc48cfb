"""Any result as flat records."""

from collections.abc import Iterable, Iterator
from typing import Any

from lexanchor.core.dictionary import Dictionary
from lexanchor.core.entries import Entry
from lexanchor.core.errors import InputError
from lexanchor.core.records import entry_records
from lexanchor.evaluation.bli import Evaluation
from lexanchor.evaluation.comparison import Comparison
from lexanchor.evaluation.error_analysis import Disagreement, disagreement_record
from lexanchor.evaluation.predictions import Prediction, prediction_record


def as_records(results: Any) -> list[dict[str, Any]]:
    """Return results as dicts of strings, numbers, booleans and None, ready for `pandas.DataFrame` or JSON.

    Args:
        results: One of these, or a list of them. An `Entry` gives a record for each candidate, a `Dictionary` for
            each pair, and an `Evaluation` or `Comparison` one of its scores. Their `predictions` and `disagreements`
            give one for each word.

    Raises:
        InputError: A result is of another type.
    """
    several = isinstance(results, Iterable) and not isinstance(results, str)
    return [record for result in (results if several else [results]) for record in _records(result)]


def _records(result: object) -> Iterator[dict[str, Any]]:
    match result:
        case Entry():
            yield from entry_records(result)
        case Dictionary():
            for rejected, pairs in ((False, result.pairs), (True, result.rejected)):
                marks = {"rejected": rejected} if result.rejected else {}
                yield from ({"source": source, "target": target, **marks} for source, target in pairs)
        case Evaluation():
            yield result.as_dict()
        case Prediction():
            yield prediction_record(result)
        case Comparison():
            yield _comparison_record(result)
        case Disagreement():
            yield disagreement_record(result)
        case _:
            raise InputError(
                "as_records takes entries, dictionaries, evaluations, comparisons, their predictions and their "
                f"disagreements; not {type(result).__name__}."
            )


def _comparison_record(comparison: Comparison) -> dict[str, Any]:
    record = comparison.as_dict()
    record["low"], record["high"] = record.pop("interval")
    errors = {f"{name}_{side}": n for side, counts in record.pop("errors").items() for name, n in counts.items()}
    return record | {"failed": ",".join(comparison.failed)} | errors
