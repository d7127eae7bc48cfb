"""Reading a study file, and refusing whatever is wrong in it before its data is looked at."""

import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from lexanchor.core.checks import check_integer
from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.experiments.parsing import check_known, located, parsed
from lexanchor.experiments.study import UNALIGNED, Language, Study, System, Table, filled, languages_of
from lexanchor.experiments.systems import check_options, keeps_target, shares_target, train_settings
from lexanchor.formats.streams import open_text
from lexanchor.mapping.table import METHODS
from lexanchor.recipes.table import RECIPES

_FOR_EVERY_KIND = ("kind", "title", "systems", "pairs", "seeds")
_FOR_KIND = {
    "bli": ("directions", "lemmatize", "metric", "metrics", "protocol", "no_identical", "lemmatize_test"),
    "lemma-test": ("directions", "no_identical", "lemmatize_test"),
    "curves": ("baseline",),
}
_MOST_CHARACTERS = 100_000
# tomllib's memory grows with the square of a dotted key's length.
_MOST_DOTS_IN_A_LINE = 200
_MOST_RUNS = 20_000


def read_study(path: PathLike) -> Study:
    """Return the study, with each table's pairs and seeds filled in."""
    with open_text(path) as file:
        text = file.read(_MOST_CHARACTERS + 1)
    with located(path):
        try:
            document = _toml(text)
            study: Study = parsed(Study, document)
        except RecursionError:
            raise InputError("its values are nested too deeply.") from None
        if not study.tables:
            raise InputError("there are no tables to make. Add one, such as [tables.accuracy].")
        tables = {
            name: replace(table, pairs=table.pairs or study.pairs, seeds=table.seeds or study.seeds)
            for name, table in study.tables.items()
        }
        systems = {
            name: replace(system, supervised=True)
            if {"train", "train_pairs"} & set(document["systems"][name])
            else system
            for name, system in study.systems.items()
        }
        study = replace(study, systems=systems, tables=tables)
        _check(study, document)
    return study


def _toml(text: str) -> dict[str, Any]:
    if len(text) > _MOST_CHARACTERS:
        raise InputError(f"a study file has at most {_MOST_CHARACTERS:,} characters. Is this one? If so, split it.")
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > _MOST_DOTS_IN_A_LINE:
            raise InputError(f"line {number} is nested too deeply: it has over {_MOST_DOTS_IN_A_LINE} dots.")
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise InputError(f"this is not valid TOML: {error}.") from None


def _check(study: Study, document: dict[str, Any]) -> None:
    runs = sum(len(table.systems) * len(table.pairs) * len(table.seeds) for table in study.tables.values())
    if runs > _MOST_RUNS:
        raise InputError(f"its tables ask for {runs:,} runs, and the limit is {_MOST_RUNS:,}. Split the study.")
    for name, language in study.languages.items():
        with located(f"languages: {name}"):
            _check_language(name, language)
    for name, system in study.systems.items():
        with located(f"systems: {name}"):
            _check_system(system, document["systems"][name], study)
    for name, table in study.tables.items():
        with located(f"tables: {name}"):
            _check_table_name(name, study)
            _check_keys(table, document["tables"][name])
            _check_table(table, study)
    for part in ("train", "test"):
        with located(f"dictionaries: {part}"):
            _check_dictionaries(getattr(study.dictionaries, part), set(_directions(study, part)))
    if study.xnli is not None:
        with located("xnli: test"):
            _check_placeholders(study.xnli.test, ("lang",))


def _check_language(name: str, language: Language) -> None:
    if not re.fullmatch(r"\w+", name):
        raise InputError("a language's name is its code, such as en or pt_BR, without a hyphen.")
    if (language.corpus is None) == (language.vectors is None):
        raise InputError("give either corpus or vectors.")
    if language.corpus is not None and language.lemma_vectors is not None:
        raise InputError("lemma_vectors does not apply to a corpus, which is lemmatised here. Leave it out.")
    if language.corpus is not None and language.skip_undecodable:
        raise InputError("skip_undecodable applies to vector files, not to a corpus. Leave it out.")


def _check_system(system: System, given: dict[str, Any], study: Study) -> None:
    check_options(system, study)
    if system.supervised and not given.get("supervised", True):
        raise InputError("train and train_pairs are for a supervised system. Leave out supervised = false.")
    if system.supervised and system.train is None and study.dictionaries.train is None:
        raise InputError("a supervised system needs seed pairs. Add train to [dictionaries], or to the system.")
    check_integer("train_pairs", system.train_pairs, 1)
    with located("train"):
        pairs = (pair for table in study.tables.values() if system in _systems(table, study) for pair in table.pairs)
        _check_dictionaries(system.train, set(map(languages_of, pairs)))
    if system.mapping is not None:
        check_known("system", system.mapping, study.systems)
        if study.systems[system.mapping].method in RECIPES:
            raise InputError(f"mapping must name a system that maps finished vectors, and {system.mapping!r} trains.")


def _check_table_name(name: str, study: Study) -> None:
    if not re.fullmatch(r"\w[-\w]{0,59}", name) or name.lower() == "steps":
        raise InputError("a table's name becomes a file's. Use up to 60 letters, digits and hyphens; not 'steps'.")
    if twins := [other for other in study.tables if other != name and other.casefold() == name.casefold()]:
        raise InputError(f"on macOS and Windows its files would replace those of {twins[0]!r}. Rename one.")


def _check_keys(table: Table, given: Collection[str]) -> None:
    for key in given:
        if key not in (*_FOR_EVERY_KIND, *_FOR_KIND.get(table.kind, ())):
            raise InputError(f"{key} does not apply to the kind {table.kind!r}. Leave it out.")
    if "metric" in given and "metrics" in given:
        raise InputError("give either metric or metrics.")
    if table.protocol == "xling" and (table.no_identical or "post" in table.lemmatize):
        raise InputError('the protocol xling ranks every word as it is. Leave out no_identical and lemmatize "post".')


def _check_table(table: Table, study: Study) -> None:
    if not table.pairs:
        raise InputError('there are no language pairs. Add, here or at the top, pairs = ["es-en"].')
    for seed in table.seeds:
        check_integer("a seed", seed, 0, 2**31 - 1)
    if table.kind not in ("seed-size", "xnli") and study.dictionaries.test is None:
        raise InputError("there is nothing to test on. Add test to [dictionaries].")
    names = (*table.systems, *([] if table.baseline is None else [table.baseline]))
    for each in names:
        check_known("system", each, study.systems)
    for pair in table.pairs:
        _check_pair(pair, table, [study.systems[each].method for each in names], study)
    for each in table.systems:
        _check_row(each, table, study)
    if table.kind == "xnli" and study.xnli is None:
        raise InputError("there is no data for the classifier. Add [xnli], with train, dev and test.")
    if table.kind == "xnli" and len({languages_of(pair)[1] for pair in table.pairs}) > 1:
        raise InputError("one classifier serves the table, so its pairs must all have the same target.")


def _check_pair(pair: str, table: Table, methods: Collection[str], study: Study) -> None:
    if pair.count("-") != 1 or len(set(languages_of(pair))) == 1:
        raise InputError(f'{pair!r} is not a pair. Join two languages with a hyphen, as in "es-en".')
    for name in languages_of(pair):
        check_known("language", name, study.languages)
        language = study.languages[name]
        if language.corpus is not None:
            continue
        if trained := [method for method in methods if method in RECIPES]:
            raise InputError(f"{trained[0]} trains on text, and the language {name} has only vectors. Give its corpus.")
        if (table.kind == "lemma-test" or "pre" in table.lemmatize) and language.lemma_vectors is None:
            raise InputError(f"pre-alignment lemmatisation needs a corpus or lemma_vectors for the language {name}.")


def _check_row(name: str, table: Table, study: Study) -> None:
    method = study.systems[name].method
    if table.kind == "xnli" and not keeps_target(method):
        raise InputError(
            f"{name!r} does not keep the target vectors that the classifier is trained on. "
            f"Use one of: {', '.join(filter(keeps_target, [*RECIPES, *METHODS]))}."
        )
    if table.kind == "xnli" and name == UNALIGNED:
        raise InputError(f"{name!r} is the name of the control's row. Rename the system.")
    if name == table.baseline:
        raise InputError(f"{name!r} cannot be both a curve and the baseline. Leave it out of one.")
    if table.kind in ("seed-size", "curves") and not shares_target(method):
        allowed = ", ".join(filter(shares_target, RECIPES))
        raise InputError(f"the kind {table.kind!r} is for the method {allowed}, and {name!r} uses {method}.")
    if table.kind == "curves" and not train_settings(study.systems[name], study).reinductions:
        raise InputError(f"{name!r} has no re-inductions, so it has no curve. Leave it out.")


def _systems(table: Table, study: Study) -> list[System]:
    """Return those that a table runs. An unknown name is left to the table's own check."""
    systems = [study.systems[name] for name in (*table.systems, table.baseline or "") if name in study.systems]
    return systems + [study.systems[each.mapping] for each in systems if each.mapping and each.mapping in study.systems]


def _directions(study: Study, part: str) -> Iterator[tuple[str, str]]:
    """Yield the languages of each "train" or "test" dictionary that the tables read."""
    for table in study.tables.values():
        seeded = any(system.supervised and system.train is None for system in _systems(table, study))
        if part == "test" and table.kind != "seed-size":
            yield from (languages_of(pair, way == "reverse") for pair in table.pairs for way in table.directions)
        elif part == "train" and (table.lemmatize_test or seeded):
            yield from map(languages_of, table.pairs)


def _check_dictionaries(pattern: str | None, directions: Collection[tuple[str, str]]) -> None:
    if pattern is None:
        return
    _check_placeholders(pattern, ("src", "tgt"))
    if len({filled(pattern, src=source, tgt=target) for source, target in directions}) < len(directions):
        raise InputError("one file cannot serve several languages. Put {src} and {tgt} in the path.")


def _check_placeholders(pattern: str, placeholders: Collection[str]) -> None:
    for name in re.findall(r"\{([^{}]*)\}", pattern):
        check_known("placeholder", name, placeholders)
