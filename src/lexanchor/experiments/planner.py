"""From a system, a language pair and a random seed to the steps that make its model."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from lexanchor.experiments import training_actions as actions
from lexanchor.experiments.inputs import Inputs
from lexanchor.experiments.parsing import located
from lexanchor.experiments.steps import Step, installed
from lexanchor.experiments.study import Study, System, languages_of
from lexanchor.experiments.systems import mapping_plan, shares_target, train_settings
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
        seed = self.inputs.dictionary("train", *languages_of(trial.pair)) if system.supervised else None
        step = self._training if system.method in RECIPES else self._mapping
        return step(trial, system, {"dictionary": seed, "seed": trial.seed})

    def _reading(self, name: str, lemmas: bool) -> dict[str, Any]:
        lemmatizer = self.inputs.lemmatizer(name) if lemmas else None
        return {"encoding": self.study.languages[name].encoding, "lemmatizer": lemmatizer}

    def _mapping(self, trial: Trial, system: System, arguments: dict[str, Any]) -> Step:
        with located(f"systems: {trial.system}"):
            plan = mapping_plan(system)
        source, target = (self.vectors(name, trial.seed, trial.lemmas) for name in languages_of(trial.pair))
        arguments |= {"source": source, "target": target, "rerank": system.retrieval == "rerank"}
        arguments |= {"method": system.method, "init": plan.init, "settings": plan.settings}
        # Left open, it also depends on the size of the seed.
        arguments["self_learning"] = None if plan.may_self_learn and not plan.self_learning else plan.self_learning
        return Step(actions.map_pair, f"map {trial}", arguments, _versions(arguments["rerank"]))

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
