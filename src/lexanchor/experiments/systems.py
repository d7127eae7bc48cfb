"""From a study's system to the arguments of `train` or `map_vectors`."""

import json
from dataclasses import asdict, dataclass, replace
from typing import cast

from lexanchor.core.errors import InputError
from lexanchor.experiments.own_methods import is_own, parts_of
from lexanchor.experiments.parsing import check_known, located, parsed
from lexanchor.experiments.study import Study, System
from lexanchor.mapping.plans import Plan, make_plan
from lexanchor.mapping.table import METHODS
from lexanchor.recipes.anchoring_steps import choose_init
from lexanchor.recipes.table import RECIPES
from lexanchor.recipes.train_settings import TrainSettings
from lexanchor.training.settings import AnchoringSettings, JointAlignSettings


@dataclass(frozen=True, kw_only=True)
class RecipeSettings(TrainSettings):
    """The settings of `train`, and two of `JointAlignSettings` that only a study sets."""

    buckets: int | None = None
    gamma: float | None = None


def shares_target(method: str) -> bool:
    """Say whether a method anchors to the study's target vectors. A recipe that reranks fits its own."""
    return method in RECIPES and RECIPES[method].anchors and not RECIPES[method].reranks


def keeps_target(method: str) -> bool:
    """Say whether a method's source can be put into the space of the study's target vectors."""
    return METHODS[method].has_pivot if method in METHODS else shares_target(method)


def check_options(system: System, study: Study) -> None:
    """Refuse an unknown method, and options that the method does not have."""
    if is_own(system.method):
        parts_of(system.method)
    else:
        check_known("method", system.method, [*RECIPES, *METHODS])
    recipe = RECIPES.get(system.method)
    misplaced = {
        "self_learning": system.self_learning is not None and (recipe or is_own(system.method)),
        'init = "mapping"': system.init == "mapping" and not recipe,
        "mapping": system.mapping is not None and not shares_target(system.method),
        'retrieval = "rerank"': system.retrieval == "rerank" and recipe and not recipe.reranks,
    }
    for option, wrong in misplaced.items():
        if wrong:
            raise InputError(f"{option} does not apply to {system.method}. Leave it out.")
    if is_own(system.method):
        try:
            json.dumps(system.settings)
        except TypeError:
            raise InputError("settings cannot be dates or times. Put them in quotation marks.") from None
    elif not recipe:
        _mapping_settings(system)
    elif train_settings(system, study).init != "mapping" and system.mapping is not None:
        raise InputError('mapping applies only with init = "mapping". Add that, or leave it out.')


def train_settings(system: System, study: Study) -> TrainSettings:
    """Return a recipe's settings, with what it takes from [skipgram] and [anchoring]."""
    chosen = RecipeSettings(recipe=system.method, init=system.init)
    with located("settings"):
        if shares_target(system.method):
            anchoring = parsed(AnchoringSettings, asdict(study.anchoring) | system.settings)
            init = choose_init(chosen, system.supervised)
            return replace(chosen, init=init, **asdict(study.skipgram), **asdict(anchoring))
        if not RECIPES[system.method].anchors:
            joint = asdict(parsed(JointAlignSettings, system.settings))
            return replace(chosen, min_count=study.skipgram.min_count, max_vocab=study.skipgram.max_vocab, **joint)
        if {"recipe", "init"} & set(system.settings):
            raise InputError("recipe and init are not set here. Give method and init beside settings.")
        return cast(
            TrainSettings, parsed(TrainSettings, {"recipe": system.method, "init": system.init, **system.settings})
        )


def mapping_plan(system: System) -> Plan:
    """Return a mapping method's mode and settings. Unlike `check_options`, this needs the method's extra."""
    assert system.init != "mapping"
    return make_plan(system.method, system.init, system.supervised, system.self_learning, _mapping_settings(system))


def _mapping_settings(system: System) -> object:
    method = METHODS[system.method]
    if system.init == "none" and not system.supervised:
        method = method.unseeded or method
    with located("settings"):
        return parsed(method.settings, system.settings)
