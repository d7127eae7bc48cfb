"""From a system, a language pair and a random seed to the steps that make its model."""

from dataclasses import asdict, dataclass, replace
from itertools import product

from lexanchor.experiments.inputs import Inputs
from lexanchor.experiments.parsing import located
from lexanchor.experiments.steps import InputFile, Step, installed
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

    def corpus(self, name: str, lemmas: bool, vocabulary: SkipGramSettings | None = None) -> Step:
        """Return the encoding of a language's corpus."""
        vocabulary = vocabulary or self.study.skipgram
        lemmatizer, table = self.inputs.lemmatizer(name) if lemmas else ({}, {})
        settings = {
            "text": self.inputs.text(name),
            "encoding": self.study.languages[name].encoding,
            "min_count": vocabulary.min_count,
            "max_vocab": vocabulary.max_vocab,
        }
        files = {"corpus": self.inputs.corpus(name)} | table
        label = f"encode {_named(name, lemmas)}, up to {vocabulary.max_vocab:,} words"
        return Step("encode", label, settings | lemmatizer, files=files, versions=self.inputs.versions(name))

    def vectors(self, name: str, seed: int, lemmas: bool = False) -> Step:
        """Return a language's own vectors, trained here or read from the user's file."""
        language, skipgram = self.study.languages[name], self.study.skipgram
        if language.corpus is not None:
            trained = {"skipgram": asdict(skipgram), "seed": seed}
            corpus = self.corpus(name, lemmas)
            return Step("embed", f"embed {_named(name, lemmas)}, seed {seed}", trained, {"corpus": corpus})
        lemmatizer, table = self.inputs.lemmatizer(name) if lemmas else ({}, {})
        text = {"language": name, **language.text()}
        settings = {"text": text, "encoding": language.encoding, "max_vocab": skipgram.max_vocab}
        files = {"vectors": self.inputs.vectors(name, lemmas)} | table
        return Step(
            "read",
            f"read {_named(name, lemmas)}",
            settings | lemmatizer,
            files=files,
            versions=self.inputs.versions(name),
        )

    def model(self, trial: Trial) -> Step:
        """Return the step that writes the trial's model."""
        system = self.study.systems[trial.system]
        return self._training(trial, system) if system.method in RECIPES else self._mapping(trial, system)

    def _mapping(self, trial: Trial, system: System) -> Step:
        with located(f"systems: {trial.system}"):
            plan = mapping_plan(system)
        settings = {
            "method": system.method,
            "init": plan.init,
            "self_learning": plan.self_learning,
            "settings": asdict(plan.settings),
            "rerank": system.retrieval == "rerank",
            "seed": trial.seed,
        }
        source, target = (self.vectors(name, trial.seed, trial.lemmas) for name in languages_of(trial.pair))
        sides, versions = {"source": source, "target": target}, _versions(system.retrieval == "rerank")
        return Step("map", f"map {trial}", settings, sides, self._seed(trial, system), versions)

    def _training(self, trial: Trial, system: System) -> Step:
        recipe, settings = RECIPES[system.method], train_settings(system, self.study)
        source, target = languages_of(trial.pair)
        tokens = min(self.inputs.tokens(source), self.inputs.tokens(target))
        with located(f"systems: {trial.system}"):
            vocabulary = recipe.load().first_guess(settings, tokens, None)
        settings = replace(settings, min_count=vocabulary.min_count, max_vocab=vocabulary.max_vocab)
        inputs, files = {"source": self.corpus(source, trial.lemmas, vocabulary)}, self._seed(trial, system)
        if shares_target(system.method):
            inputs["vectors"] = self.vectors(target, trial.seed, trial.lemmas)
        else:
            inputs["target"] = self.corpus(target, trial.lemmas, vocabulary)
        if system.mapping is not None:
            mapper, settings = replace(trial, system=system.mapping), replace(settings, init="none")
            inputs["mapped"] = Step("induce", f"induce from {mapper}", {}, {"model": self.model(mapper)})
        if not trial.lemmas and (system, trial.pair, trial.seed) in self._monitored:
            files["monitor"] = self.inputs.dictionary("test", source, target)
        chosen = {"settings": asdict(settings), "seed": trial.seed}
        return Step("train", f"train {trial}", chosen, inputs, files, _versions(recipe.reranks))

    def _seed(self, trial: Trial, system: System) -> dict[str, InputFile]:
        return {"dictionary": self.inputs.dictionary("train", *languages_of(trial.pair))} if system.supervised else {}


def _versions(reranks: bool) -> dict[str, str]:
    # A reranker lemmatises with the built-in libraries, whatever the study's lemmatiser.
    return installed("simplemma", "lemmagen3") if reranks else installed()


def _named(language: str, lemmas: bool) -> str:
    return f"{language} lemmas" if lemmas else language
