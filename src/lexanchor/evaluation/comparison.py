"""Whether two systems differ, and on which words."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeAlias, get_args

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice, check_integer
from lexanchor.core.errors import InputError, warn
from lexanchor.core.text_settings import Lemmatizer, TextSettings
from lexanchor.core.types import PathLike
from lexanchor.core.version import __version__
from lexanchor.evaluation.bli import Evaluation, evaluate
from lexanchor.evaluation.error_analysis import CATEGORIES, INFLECTION, Disagreement, categorize, write_disagreements
from lexanchor.evaluation.gold import fold
from lexanchor.evaluation.predictions import Prediction, Protocol, Run, holds_run, read_run
from lexanchor.evaluation.ranked_lists import holds_lists
from lexanchor.evaluation.significance import RESAMPLES, bootstrap_interval, interval_over_runs, over_runs, over_words
from lexanchor.formats.dictionaries.files import DictionaryLike, as_dictionary
from lexanchor.formats.outputs import MANIFEST
from lexanchor.mapping.given import exported_sides
from lexanchor.text.lemmatizers import has_lemmatizer, lemmatizer_name, load_lemmatizer

OneRun: TypeAlias = Evaluation | PathLike | Alignment | Mapping[str, Sequence[str]]
System: TypeAlias = OneRun | Sequence[OneRun]
# A gold word and, where each pair is scored, its translation.
Key: TypeAlias = tuple[str, str]

_TABLE_NAME = re.compile(r"[^.~].*\.(tsv|csv|txt|xlsx|jsonl?)(\.(gz|bz2|xz|zst))?", re.IGNORECASE)


@dataclass(frozen=True)
class Comparison:
    """System A against system B. Scores are in per cent.

    Attributes:
        protocol: That of all the runs.
        metric: "p_at_1_strict", or "p_at_1" over the words that every run covers.
        a: A's score on the compared words, averaged over its runs.
        b: The same for B.
        difference: A minus B.
        interval: The 95% interval of the difference: the bootstrap's, or Student's for two to four runs.
        p_value: Two-sided.
        test: The name of the paired test.
        over: What was paired and resampled: "words", "runs", or under the protocol "xling" "pairs".
        words: The number of words compared, or under "xling" of pairs.
        runs: The number of runs a side.
        seen: The number of compared words that were in some run's seed or verdicts.
        failed: The sides, "a" or "b", with a run whose model failed to align.
        errors: For "a" and "b", the wrong answers among the disagreements by category, summed over runs.
            "other_inflection" is None when there is no lemmatiser to decide it.
        signature: The settings behind the figures.
        disagreements: The words that only one gets right, or that both get wrong in different ways.
    """

    protocol: str
    metric: str
    a: float
    b: float
    difference: float
    interval: tuple[float, float]
    p_value: float
    test: str
    over: str
    words: int
    runs: int
    seen: int
    failed: tuple[str, ...]
    errors: Mapping[str, Mapping[str, int | None]]
    signature: str
    disagreements: tuple[Disagreement, ...] = field(repr=False)

    def as_dict(self) -> dict[str, Any]:
        """Return everything as JSON values, with the number of disagreements in place of their list."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        lists = {"interval": list(self.interval), "failed": list(self.failed)}
        return values | lists | {"disagreements": len(self.disagreements)}

    def write_disagreements(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the disagreements, with room for the reader's own category: TSV, or CSV or xlsx by the suffix."""
        write_disagreements(self.disagreements, self.failed, path, overwrite)


def compare(
    a: System,
    b: System,
    *,
    gold: DictionaryLike = None,
    protocol: Protocol | None = None,
    covered_only: bool = False,
    language: str | None = None,
    lemmatizer: Lemmatizer | None = None,
    seed: int = 0,
) -> Comparison:
    """Test the difference in P@1 between two systems: over words for one run a side, over runs for several.

    Args:
        a: An evaluation, a predictions file, a sequence of them, or a folder of files in order of their names. With
            `gold`, also whatever `evaluate` takes, such as ranked lists.
        b: The same for the other system, with as many runs. Runs are paired in order.
        gold: The dictionary on which runs that are not evaluated yet are scored.
        protocol: For those; by default that of the evaluated runs, or else "muse". All runs must have the same.
        covered_only: Compare only the words that every run covers; otherwise an uncovered word is wrong.
        language: The language translated into, where the predictions do not record it.
        lemmatizer: Decides which errors are inflections; by default the best for the language, if there is one.
        seed: For the bootstrap.

    Raises:
        InputError: The numbers of runs or their protocols differ, or the runs have no word in common.
    """
    check_integer("seed", seed, 0, 2**63 - 1)
    runs_a, runs_b = _evaluated([_runs(a), _runs(b)], gold, protocol, language)
    count = len(runs_a)
    if count != len(runs_b):
        raise InputError(f"A has {count} run(s) and B has {len(runs_b)}. Runs are paired, so give as many a side.")
    runs = runs_a + runs_b
    text = _target_text(runs, language, lemmatizer)
    words = _paired_words(runs, covered_only)
    seen = sum(any(each.seen for each in row) for row in words.values())
    failed = tuple(side for side, its_runs in (("a", runs_a), ("b", runs_b)) if any(run.failed for run in its_runs))
    _warn_of_limits(runs, seen, failed)
    settings = {
        "protocol": runs[0].protocol,
        "resamples": RESAMPLES,
        "seed": seed,
        "lemmatizer": lemmatizer_name(text),
        "seen": seen,
        **({"failed": ",".join(failed)} if failed else {}),
        "version": __version__,
    }

    hits = 100.0 * np.array([[each.correct for each in row] for row in words.values()])  # (words, 2 * runs)
    hits_a, hits_b = hits[:, :count], hits[:, count:]
    differences = (hits_a - hits_b).mean(axis=1 if count == 1 else 0)
    verdict = over_words(differences) if count == 1 else over_runs(differences)
    disagreements = tuple(_disagreements(words, count, text))
    return Comparison(
        protocol=runs[0].protocol,
        metric="p_at_1" if covered_only else "p_at_1_strict",
        a=float(hits_a.mean()),
        b=float(hits_b.mean()),
        difference=float(differences.mean()),
        interval=(bootstrap_interval if count == 1 else interval_over_runs)(differences, seed),
        p_value=verdict.p_value,
        test=verdict.test,
        over="runs" if count > 1 else "pairs" if runs[0].protocol == "xling" else "words",
        words=len(words),
        runs=count,
        seen=seen,
        failed=failed,
        errors={
            "a": _counts(Counter(each.category_a for each in disagreements), text),
            "b": _counts(Counter(each.category_b for each in disagreements), text),
        },
        signature="|".join(f"{name}:{value}" for name, value in settings.items()),
        disagreements=disagreements,
    )


def _runs(system: Any) -> list[Any]:
    """Return each run as a `Run` if it is evaluated, and else as it was given."""
    if isinstance(system, Evaluation):
        return [system.as_run()]
    if isinstance(system, str | os.PathLike):
        if not Path(system).is_dir():
            # A pipe can be read only once, so it is taken for predictions.
            return [system if Path(system).is_file() and not holds_run(system) else read_run(system)]
        if Path(system, MANIFEST).is_file() or exported_sides(system):
            return [system]
        return [run for path in _tables_in(Path(system)) for run in _runs(path)]
    if isinstance(system, Alignment) or holds_lists(system):
        return [system]
    if not isinstance(system, Sequence) or not system:
        raise InputError(
            "Each side of a comparison is an evaluation, a predictions file, ranked lists, a model, or a list of at "
            f"least one; not {type(system).__name__}."
        )
    return [run for part in system for run in _runs(part)]


def _evaluated(
    sides: list[list[Any]], gold: DictionaryLike, protocol: Protocol | None, language: str | None
) -> list[list[Run]]:
    check_choice("protocol", protocol or "muse", get_args(Protocol))
    runs = [run for side in sides for run in side]
    protocols = {run.protocol for run in runs if isinstance(run, Run)} | ({protocol} if protocol else set())
    if len(protocols) > 1:
        raise InputError(
            "Scores under the protocols muse and xling cannot be compared. Evaluate all runs with one --protocol."
        )
    waiting = [run for run in runs if not isinstance(run, Run)]
    if waiting and gold is None:
        name = waiting[0] if isinstance(waiting[0], str | os.PathLike) else f"A {type(waiting[0]).__name__}"
        raise InputError(
            f"{name} is not a table of predictions. To compare ranked lists or models, give --gold. "
            "Or write predictions with: lexanchor evaluate MODEL GOLD --predictions FILE"
        )
    if gold is not None and not waiting:
        raise InputError("All these runs are evaluated already, so --gold would have no effect. Leave it out.")
    pairs = as_dictionary(gold)
    chosen: Protocol = protocols.pop() if protocols else "muse"

    def scored(run: Any) -> Run:
        return evaluate(run, pairs, protocol=chosen, language=language if holds_lists(run) else None).as_run()

    return [[run if isinstance(run, Run) else scored(run) for run in side] for side in sides]


def _tables_in(folder: Path) -> list[Path]:
    paths = [path for path in folder.iterdir() if _TABLE_NAME.fullmatch(path.name)]
    if not paths:
        raise InputError(
            f"{folder} is not a folder of predictions (*.tsv). "
            "Write one for each run with: lexanchor evaluate MODEL GOLD --predictions FILE"
        )
    # Padding puts run2 before run10.
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda number: number[0].zfill(20), path.name))


def _target_text(runs: Sequence[Run], language: str | None, lemmatizer: Lemmatizer | None) -> TextSettings:
    recorded = next((run.language for run in runs if run.language), None)
    if lemmatizer is None and (language or (recorded and has_lemmatizer(recorded))):
        lemmatizer = "default"
    return TextSettings(language=language or recorded, lemmatizer=lemmatizer)


def _by_form(run: Run) -> dict[Key, Prediction]:
    """Return the predictions by gold word, in lower case unless the run tells "Rosa" from "rosa"."""
    keyed = [((form, _translation(each, run)), each) for each in run.predictions for form in each.forms]
    uses = Counter(key for key, _ in keyed)
    return {key if uses[key] == 1 else (each.word, each.gold[0] if key[1] else ""): each for key, each in keyed}


def _translation(prediction: Prediction, run: Run) -> str:
    return fold(prediction.gold[0]) if run.protocol == "xling" else ""


def _paired_words(runs: Sequence[Run], covered_only: bool) -> dict[Key, list[Prediction]]:
    """Return each word that all runs share, with its prediction in every run."""
    tables = list(map(_by_form, runs))
    shared = sorted(set.intersection(*map(set, tables)))
    if not shared:
        raise InputError("The predictions have no source word in common. Evaluate all runs on one gold dictionary.")
    if left_out := len(set().union(*tables)) - len(shared):
        warn(
            f"The runs were evaluated on different words: {left_out:,} are missing from some and are left out, and "
            f"{len(shared):,} are compared. Evaluate all runs on one gold dictionary, with the same options."
        )
    # Forms that every run merges are one word. Where runs merge differently, the gold file's own words pair them.
    groups: dict[tuple[Key, ...], Key] = {}
    for form in shared:
        groups.setdefault(tuple((table[form].word, form[1]) for table in tables), form)
    if any(len(set(column)) < len(groups) for column in zip(*groups, strict=True)):
        warn(
            "Some runs merge gold words that others keep apart, as a lemmatised corpus does. They are paired by the "
            "gold dictionary's own words, so the scores differ from evaluate's. A dictionary of lemmas avoids this."
        )
    words = {form: [table[form] for table in tables] for form in groups.values()}
    if covered_only:
        words = {form: row for form, row in words.items() if all(each.covered for each in row)}
        if not words:
            raise InputError("No word is covered by every run. Compare without --covered-only.")
    return words


def _warn_of_limits(runs: Sequence[Run], seen: int, failed: Sequence[str]) -> None:
    for side in failed:
        warn(f"A model of {side.upper()} failed to align the two languages, so its translations are close to random.")
    if seen:
        warn(f"{seen:,} of the compared words were in a model's seed, which favours it. Test on other words.")
    if len({run.lemmatized for run in runs}) > 1:
        warn(
            "Some runs were judged on lemmas and others on forms. Unless the gold translations are lemmas already, "
            "that favours the former; --lemmatize-output on both sides judges them alike."
        )


def _disagreements(words: Mapping[Key, Sequence[Prediction]], count: int, text: TextSettings) -> Iterator[Disagreement]:
    lemmatize = None if text.lemmatizer is None else load_lemmatizer(text)
    for run in range(count):
        for (word, _), row in words.items():
            a, b = row[run], row[count + run]
            if a.correct != b.correct or (not a.correct and a.answer != b.answer):
                yield Disagreement(run + 1, word, a, b, categorize(a, lemmatize), categorize(b, lemmatize))


def _counts(categories: Counter[str], text: TextSettings) -> dict[str, int | None]:
    return {name: None if name == INFLECTION and text.lemmatizer is None else categories[name] for name in CATEGORIES}
