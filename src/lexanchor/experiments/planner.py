"""From a system, a language pair and a random seed to the steps that make its model."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from lexanchor.experiments import training_actions as actions
from lexanchor.experiments.inputs import Inputs
from lexanchor.experiments.own_methods import is_own, own_function, parts_of
from lexanchor.experiments.parsing import located
from lexanchor.experiments.steps import Step, installed
from lexanchor.experiments.study import Study, System, languages_of
from lexanchor.experiments.systems import mapping_plan, shares_target, train_settings
from lexanchor.mapping.plans import make_plan
from lexanchor.recipes.table import RECIPES
from lexanchor.training.settings import SkipGramSettings


@dataclass(frozen=True)
class Trial:
    """One model: a system's name, a pair, a random seed, and whether both corpora are lemmatised."""

    system: str
    pair: str
    seed: int
    lemmas: bool = False

    def __str__(self) -> str:
        return f"{self.system}, {self.pair}{' lemmas' if self.lemmas else ''}, seed {self.seed}"


class Planner:
    """Builds steps. Equal steps get equal keys, which is all the sharing that tables and studies need."""

    def __init__(self, study: Study, inputs: Inputs) -> None:
        self.study, self.inputs = study, inputs
        self._own: dict[str, dict[str, Any]] = {}  # so that a user's file is not run again for every cell
        curves = [table for table in study.tables.values() if table.kind == "curves"]
        # By settings rather than by name, so that one system under two names is still one model.
        self._monitored = [
            (study.systems[name], pair, seed)
            for table in curves
            for name, pair, seed in product(table.systems, table.pairs, table.seeds)
        ]

    def corpus(self, name: str, lemmas: bool, vocabulary: SkipGramSettings) -> Step:
        """Return the encoding of a language's corpus."""
        arguments = {"text": self.inputs.text(name), "min_count": vocabulary.min_count, **self._reading(name, lemmas)}
        arguments |= {"corpus": self.inputs.corpus(name), "max_vocab": vocabulary.max_vocab}
        label = f"encode {_named(name, lemmas)}, up to {vocabulary.max_vocab:,} words"
        return Step(actions.encode, label, arguments, self.inputs.versions(name))

    def vectors(self, name: str, seed: int, lemmas: bool = False) -> Step:
        """Return a language's own vectors, trained here or read from the user's file."""
        language, skipgram = self.study.languages[name], self.study.skipgram
        if language.corpus is not None:
            trained = {"corpus": self.corpus(name, lemmas, skipgram), "settings": skipgram, "seed": seed}
            return Step(actions.embed_corpus, f"embed {_named(name, lemmas)}, seed {seed}", trained)
        arguments = {"text": {"language": name, **language.text()}, **self._reading(name, lemmas)}
        arguments |= {"path": self.inputs.vectors(name, lemmas), "max_vocab": skipgram.max_vocab}
        arguments["skip_undecodable"] = language.skip_undecodable
        return Step(actions.read, f"read {_named(name, lemmas)}", arguments, self.inputs.versions(name))

    def model(self, trial: Trial) -> Step:
        """Return the step that writes the trial's model."""
        system = self.study.systems[trial.system]
        arguments: dict[str, Any] = {"dictionary": None, "seed": trial.seed}
        if system.supervised:
            arguments["dictionary"] = self.inputs.seed(trial.system, *languages_of(trial.pair))
        if system.train_pairs is not None:
            arguments["train_pairs"] = system.train_pairs
        return (self._training if system.method in RECIPES else self._mapping)(trial, system, arguments)

    def _reading(self, name: str, lemmas: bool) -> dict[str, Any]:
        lemmatizer = self.inputs.lemmatizer(name) if lemmas else None
        return {"encoding": self.study.languages[name].encoding, "lemmatizer": lemmatizer}

    def _mapping(self, trial: Trial, system: System, arguments: dict[str, Any]) -> Step:
        with located(f"systems: {trial.system}"):
            arguments |= self._own_method(system) if is_own(system.method) else self._method(system)
        source, target = (self.vectors(name, trial.seed, trial.lemmas) for name in languages_of(trial.pair))
        arguments |= {"source": source, "target": target, "rerank": system.retrieval == "rerank"}
        return Step(actions.map_pair, f"map {trial}", arguments, _versions(arguments["rerank"]))

    def _method(self, system: System) -> dict[str, Any]:
        plan = mapping_plan(system)
        # Left open, it also depends on the size of the seed.
        self_learning = None if plan.may_self_learn and not plan.self_learning else plan.self_learning
        return {"method": system.method, "init": plan.init, "settings": plan.settings, "self_learning": self_learning}

    def _own_method(self, system: System) -> dict[str, Any]:
        assert system.init != "mapping"
        if repr(system) not in self._own:
            file, name = parts_of(system.method)
            code = self.inputs.code(file)
            plan = make_plan(
                own_function(code.path, name, system.settings, 0), system.init, system.supervised, None, None
            )
            self._own[repr(system)] = {"code": code, "method": name, "init": plan.init, "settings": system.settings}
        return self._own[repr(system)]

    def _training(self, trial: Trial, system: System, arguments: dict[str, Any]) -> Step:
        recipe, settings = RECIPES[system.method], train_settings(system, self.study)
        source, target = languages_of(trial.pair)
        tokens = min(self.inputs.tokens(source), self.inputs.tokens(target))
        with located(f"systems: {trial.system}"):
            vocabulary = recipe.load().first_guess(settings, tokens, None)
        settings = replace(settings, min_count=vocabulary.min_count, max_vocab=vocabulary.max_vocab)
        arguments["source"] = self.corpus(source, trial.lemmas, vocabulary)
        if shares_target(system.method):
            arguments["target"] = self.vectors(target, trial.seed, trial.lemmas)
        else:
            arguments["target"] = self.corpus(target, trial.lemmas, vocabulary)
        if system.mapping is not None:
            mapper, settings = replace(trial, system=system.mapping), replace(settings, init="none")
            arguments["mapped"] = Step(actions.induce, f"induce from {mapper}", {"model": self.model(mapper)})
        if not trial.lemmas and (system, trial.pair, trial.seed) in self._monitored:
            arguments["monitor"] = self.inputs.dictionary("test", source, target)
        return Step(
            actions.train_pair, f"train {trial}", {**arguments, "settings": settings}, _versions(recipe.reranks)
        )


def _versions(reranks: bool) -> dict[str, str]:
    # A reranker lemmatises with the built-in libraries, whatever the study's lemmatiser.
    return installed("simplemma", "lemmagen3") if reranks else installed()


def _named(language: str, lemmas: bool) -> str:
    return f"{language} lemmas" if lemmas else language
