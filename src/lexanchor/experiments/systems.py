"""Which options and settings each method takes in a study."""

from dataclasses import replace
from typing import Any

from lexanchor.core.errors import InputError
from lexanchor.experiments.schema import build, located, typed_values
from lexanchor.experiments.study import RECIPES, Study, System
from lexanchor.mapping.adversarial import AdversarialSettings
from lexanchor.mapping.icp import IcpSettings
from lexanchor.mapping.muse import MuseSettings
from lexanchor.mapping.procrustes import ProcrustesSettings
from lexanchor.mapping.rcsls import RcslsSettings
from lexanchor.mapping.vecmap import VecMapSettings
from lexanchor.recipes.train_settings import TrainSettings
from lexanchor.training.settings import AnchoringSettings, JointAlignSettings

_SETTINGS: dict[str, type] = {
    "procrustes": ProcrustesSettings,
    "vecmap": VecMapSettings,
    "muse": MuseSettings,
    "rcsls": RcslsSettings,
    "icp": IcpSettings,
    "joint-align": JointAlignSettings,
}


def method_settings(system: System, study: Study) -> Any:
    """Return the settings object of a system's method, and refuse options that the method does not have."""
    _check_options(system)
    with located("settings"):
        if system.method == "anchoring":
            return replace(study.anchoring, **typed_values(AnchoringSettings, system.settings))
        if system.method == "tuned-1":
            return TrainSettings(init=system.init, **typed_values(TrainSettings, system.settings, ("recipe", "init")))
        adversarial = system.method == "muse" and system.init == "none" and not system.supervised
        return build(AdversarialSettings if adversarial else _SETTINGS[system.method], system.settings)


def anchoring_init(system: System) -> str:
    """Return the seed that `train` would choose: with neither `init` nor a dictionary, the mapping."""
    return "mapping" if system.init == "none" and not system.supervised else system.init or "identical"


def _check_options(system: System) -> None:
    misplaced = {
        "self_learning": system.self_learning is not None and system.method in RECIPES,
        "init": system.init is not None and system.method == "joint-align",
        'init = "mapping"': system.init == "mapping" and system.method not in RECIPES,
        "mapping": system.mapping is not None and system.method != "anchoring",
        'retrieval = "rerank"': system.retrieval == "rerank" and system.method in ("anchoring", "joint-align"),
    }
    for option, wrong in misplaced.items():
        if wrong:
            raise InputError(f"{option} does not apply to {system.method}. Leave it out.")
    if system.mapping is not None and anchoring_init(system) != "mapping":
        raise InputError('mapping applies only with init = "mapping". Add that, or leave it out.')
