"""The kinds of error that spelling, rank and a lemmatiser can tell apart. Synonyms and polysemy need a reader."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from lexanchor.core.types import PathLike
from lexanchor.evaluation.gold import fold
from lexanchor.evaluation.predictions import LIST_SEPARATOR, Prediction
from lexanchor.formats.tables.files import write_table
from lexanchor.text.lemma_guards import shared_prefix

COPIED = "copied_source"
INFLECTION = "other_inflection"
OUT_OF_VOCABULARY = "out_of_vocabulary"
SHARED_STEM = "shared_stem"
NEAR_MISS = "rank_2_to_10"
OTHER = "other"
CATEGORIES = (COPIED, INFLECTION, OUT_OF_VOCABULARY, SHARED_STEM, NEAR_MISS, OTHER)
CORRECT = "correct"

_STEM_LETTERS = 4
_NEAR_RANKS = 10
_COLUMNS = ("run", "word", "gold", "a", "b", "rank_a", "rank_b", "category_a", "category_b")


@dataclass(frozen=True)
class Disagreement:
    """A word that two systems answer differently in a pair of runs, counted from 1, with each answer's category."""

    run: int
    word: str
    a: Prediction
    b: Prediction
    category_a: str
    category_b: str


def categorize(prediction: Prediction, lemmatize: Callable[[str], str] | None) -> str:
    """Return `CORRECT`, or the first of `CATEGORIES` that fits. Without a lemmatiser nothing is an inflection."""
    if prediction.correct:
        return CORRECT
    answer, gold = fold(prediction.answer), [fold(word) for word in prediction.gold]
    if answer and answer in (fold(prediction.word), *prediction.forms):
        return COPIED
    if answer and lemmatize and {answer, lemmatize(answer)} & {*gold, *map(lemmatize, gold)}:
        return INFLECTION
    if not prediction.covered:
        return OUT_OF_VOCABULARY
    if any(_share_stem(answer, word) for word in gold):
        return SHARED_STEM
    return NEAR_MISS if prediction.rank and prediction.rank <= _NEAR_RANKS else OTHER


def _share_stem(first: str, second: str) -> bool:
    short, long = sorted((first, second), key=len)
    # A shared ending short of a whole word is more often a suffix than a stem: "creation", "relation".
    stem = len(short) if short in long else shared_prefix(short, long)
    return stem >= max(_STEM_LETTERS, 2 * len(short) / 3, len(long) / 2)


def disagreement_record(each: Disagreement) -> dict[str, Any]:
    """Return a disagreement's cells, by column."""
    gold = LIST_SEPARATOR.join(dict.fromkeys(each.a.gold + each.b.gold))
    answers = (each.a.answer, each.b.answer, each.a.rank, each.b.rank, each.category_a, each.category_b)
    return dict(zip(_COLUMNS, (each.run, each.word, gold, *answers), strict=True))


def write_disagreements(
    disagreements: Iterable[Disagreement], failed: Sequence[str], path: PathLike, overwrite: bool
) -> None:
    """Write a row for each word, with an empty column for the reader's own category, and any `failed` sides."""
    caveats = {"failed_to_align": LIST_SEPARATOR.join(failed)} if failed else {}
    rows = ((*disagreement_record(each).values(), None, *caveats.values()) for each in disagreements)
    write_table(path, (*_COLUMNS, "your_category", *caveats), rows, overwrite=overwrite)
