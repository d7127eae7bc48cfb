"""What a system answered for each gold word, and the table that stores it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.formats.tables.delimited import Row
from lexanchor.formats.tables.files import read_table, write_table

Protocol: TypeAlias = Literal["muse", "xling"]

LIST_SEPARATOR = " | "
_COLUMNS = ("word", "answer", "rank", "confidence", "status", "gold", "candidates", "forms", "language", "judged_on")
# Empty unless they apply, so a table may lack them.
_CAVEATS = ("seen", "alignment")
# Whether a word is known, and whether it is covered.
_STATUSES = {"covered": (True, True), "uncovered": (True, False), "unknown": (False, False)}


@dataclass(frozen=True)
class Prediction:
    """One source word of a gold dictionary, and how it was translated. Under the protocol "xling", one pair.

    Attributes:
        word: The source word, normalised.
        forms: The gold dictionary's words that normalise to it, in lower case.
        gold: Its distinct gold translations, normalised.
        candidates: The best ten translations at most, normalised.
        rank: The place of the first gold translation among them, from 1; None if there is none. Under "xling", the
            translation's place among all candidates.
        known: Whether the word is in the source vocabulary.
        covered: Whether it is known, and a gold translation is in the searched target vocabulary.
        confidence: The estimated chance that the first candidate is right; None without the reranker.
        seen: Whether the word was in the model's seed or verdicts.
    """

    word: str
    forms: tuple[str, ...]
    gold: tuple[str, ...]
    candidates: tuple[str, ...]
    rank: int | None
    known: bool
    covered: bool
    confidence: float | None = None
    seen: bool = False

    @property
    def correct(self) -> bool:
        """Whether the first candidate is a gold translation."""
        return self.rank == 1

    @property
    def answer(self) -> str:
        """The first candidate, or an empty string."""
        return self.candidates[0] if self.candidates else ""


class Run(NamedTuple):
    """The predictions of one evaluation, with the fields of `Evaluation` that a comparison needs."""

    predictions: Sequence[Prediction]
    language: str | None
    lemmatized: bool
    failed: bool = False
    protocol: Protocol = "muse"


def prediction_record(prediction: Prediction) -> dict[str, Any]:
    """Return a prediction's cells, by column."""
    return {
        "word": prediction.word,
        "answer": prediction.answer,
        "rank": prediction.rank,
        "confidence": prediction.confidence,
        "status": "covered" if prediction.covered else "uncovered" if prediction.known else "unknown",
        **{name: LIST_SEPARATOR.join(getattr(prediction, name)) for name in ("gold", "candidates", "forms")},
        "seen": prediction.seen,
    }


def write_run(run: Run, path: PathLike, overwrite: bool = False) -> None:
    """Write a row for each prediction."""
    columns = (*_COLUMNS, *_CAVEATS, "protocol")
    shared = {
        "language": run.language,
        "judged_on": "lemmas" if run.lemmatized else "forms",
        "alignment": "failed" if run.failed else None,
        "protocol": run.protocol,
    }
    records = (prediction_record(each) | shared | {"seen": "seen" if each.seen else None} for each in run.predictions)
    write_table(path, columns, ([record[name] for name in columns] for record in records), overwrite=overwrite)


def holds_run(path: PathLike) -> bool:
    """Say whether a file has the columns that `write_run` writes."""
    try:
        return set(_COLUMNS) <= {cell.strip(" ") for cell in next(iter(read_table(path).rows)).cells}
    except (InputError, StopIteration):
        return False


def read_run(path: PathLike) -> Run:
    """Read what `write_run` wrote, also after a spreadsheet has sorted it or added columns."""
    remedy = "Write it with: lexanchor evaluate MODEL GOLD --predictions FILE"
    rows = _rows(path)
    if len(rows) < 2 or not set(_COLUMNS) <= set(rows[0].cells):
        raise InputError(f"{path} is not a table of predictions with the columns {', '.join(_COLUMNS)}. {remedy}")
    predictions: dict[tuple[str, ...], Prediction] = {}
    protocols: set[Any] = set()
    failed = False
    for line, cells in rows[1:]:
        record = dict(zip(rows[0].cells, cells, strict=False))
        failed |= record.get("alignment") == "failed"
        try:
            prediction = _prediction(record)
            language, lemmatized = record["language"] or None, {"lemmas": True, "forms": False}[record["judged_on"]]
        except (KeyError, ValueError):
            raise InputError(f"{path}, line {line}: a cell is missing or has been changed. {remedy}") from None
        protocols.add(record.get("protocol") or "muse")
        if len(protocols) > 1 or not protocols <= set(get_args(Protocol)):
            raise InputError(f"{path}, line {line}: the protocol is unknown, or not that of the lines before. {remedy}")
        key = (prediction.word, *(prediction.gold if "xling" in protocols else ()))
        if predictions.setdefault(key, prediction) is not prediction:
            raise InputError(f"{path}, line {line}: {prediction.word!r} is listed twice. Give each run its own file.")
    return Run(tuple(predictions.values()), language, lemmatized, failed, protocols.pop())


def _rows(path: PathLike) -> list[Row]:
    rows = read_table(path).rows
    return [Row(line, [cell.strip(" ") for cell in cells]) for line, cells in rows if any(cells)]


def _prediction(record: Mapping[str, str]) -> Prediction:
    known, covered = _STATUSES[record["status"]]
    return Prediction(
        word=record["word"],
        forms=_words(record["forms"] or record["word"]),
        gold=_words(record["gold"]),
        candidates=_words(record["candidates"]),
        rank=int(record["rank"]) if record["rank"] else None,
        known=known,
        covered=covered,
        confidence=float(record["confidence"].replace(",", ".")) if record["confidence"] else None,
        seen=record.get("seen") == "seen",
    )


def _words(cell: str) -> tuple[str, ...]:
    return tuple(cell.split(LIST_SEPARATOR)) if cell else ()
