"""From a system, a language pair and a random seed to the steps that make its model."""

from dataclasses import asdict, dataclass, replace
from typing import cast

from lexanchor.core.errors import import_extra
from lexanchor.experiments.inputs import Inputs
from lexanchor.experiments.schema import located
from lexanchor.experiments.steps import InputFile, Step
from lexanchor.experiments.study import Study, System, languages_of
from lexanchor.experiments.systems import anchoring_init, method_settings
from lexanchor.mapping.names import Init, Method
from lexanchor.mapping.plans import make_plan
from lexanchor.recipes.tuned import first_guess
from lexanchor.text.sources import estimate_tokens
from lexanchor.training.settings import SkipGramSettings

# The anchoring paper's source of the "mapping" seed.
_UNSUPERVISED_VECMAP = System(method="vecmap", init="none")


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
        # By pair rather than by system, so that systems with and without restarts still share their first run.
        self._monitored = {(pair, seed) for table in curves for pair in table.pairs for seed in table.seeds}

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
        return Step("encode", label, settings | lemmatizer, files=files)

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
        return Step("read", f"read {_named(name, lemmas)}", settings | lemmatizer, files=files)

    def model(self, trial: Trial) -> Step:
        """Return the step that writes the trial's model."""
        system = self.study.systems[trial.system]
        recipes = {"anchoring": self._anchoring, "tuned-1": self._tuned, "joint-align": self._joint_align}
        return recipes.get(system.method, self._mapping)(trial, system)

    def _mapping(self, trial: Trial, system: System) -> Step:
        method, init = cast(Method, system.method), cast(Init | None, system.init)
        with located(f"systems: {trial.system}"):
            plan = make_plan(method, init, system.supervised, system.self_learning, method_settings(system, self.study))
        settings = {
            "method": method,
            "init": plan.init,
            "self_learning": plan.self_learning,
            "settings": asdict(plan.settings),
            "rerank": system.retrieval == "rerank",
            "seed": trial.seed,
        }
        source, target = (self.vectors(name, trial.seed, trial.lemmas) for name in languages_of(trial.pair))
        return Step("map", f"map {trial}", settings, {"source": source, "target": target}, self._seed(trial, system))

    def _anchoring(self, trial: Trial, system: System) -> Step:
        (source, target), init = languages_of(trial.pair), anchoring_init(system)
        anchoring = method_settings(system, self.study)
        sides = {"target": self.vectors(target, trial.seed, trial.lemmas), "source": self.corpus(source, trial.lemmas)}
        monitored = anchoring.reinductions and not trial.lemmas and (trial.pair, trial.seed) in self._monitored
        monitor = {"monitor": self.inputs.dictionary("test", source, target)} if monitored else {}
        mapped = {}
        if init == "mapping":
            mapper = replace(trial, system=system.mapping or "VecMap")
            mapping = self.model(mapper) if system.mapping else self._mapping(mapper, _UNSUPERVISED_VECMAP)
            mapped["mapped"] = Step("induce", f"induce from {mapper}", {}, {"model": mapping})
        once = {"init": init, "anchoring": asdict(replace(anchoring, runs=1)), "seed": trial.seed}
        first = Step("anchor", f"anchor {trial}", once, sides | mapped, self._seed(trial, system) | monitor)
        if anchoring.effective_runs == 1:
            return first
        again = {"anchoring": asdict(anchoring), "seed": trial.seed}
        return Step("restart", f"restart {trial}", again, sides | {"first": first}, monitor)

    def _tuned(self, trial: Trial, system: System) -> Step:
        settings = method_settings(system, self.study)
        tokens = min(
            estimate_tokens(self.inputs.corpus(name).path, self.study.languages[name].encoding)
            for name in languages_of(trial.pair)
        )
        return self._from_corpora(trial, system, first_guess(settings, tokens, None))

    def _joint_align(self, trial: Trial, system: System) -> Step:
        with located(f"systems: {trial.system}"):
            import_extra("gensim", "joint-align", "The recipe joint-align")
        return self._from_corpora(trial, system, self.study.skipgram)

    def _from_corpora(self, trial: Trial, system: System, vocabulary: SkipGramSettings) -> Step:
        source, target = (self.corpus(name, trial.lemmas, vocabulary) for name in languages_of(trial.pair))
        settings = {"settings": asdict(method_settings(system, self.study)), "seed": trial.seed}
        sides = {"source": source, "target": target}
        return Step(system.method, f"train {trial}", settings, sides, self._seed(trial, system))

    def _seed(self, trial: Trial, system: System) -> dict[str, InputFile]:
        return {"dictionary": self.inputs.dictionary("train", *languages_of(trial.pair))} if system.supervised else {}


def _named(language: str, lemmas: bool) -> str:
    return f"{language} lemmas" if lemmas else language
