"""From a method's name and options to one mode that can run, or to the reason why none can."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, TypeAlias, get_args

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice
from lexanchor.core.errors import InputError
from lexanchor.core.run import Run
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors
from lexanchor.mapping.adversarial import AdversarialSettings, adversarial, import_torch
from lexanchor.mapping.icp import IcpSettings, icp
from lexanchor.mapping.muse import MuseSettings, muse
from lexanchor.mapping.names import Init, Method
from lexanchor.mapping.procrustes import ProcrustesSettings, procrustes
from lexanchor.mapping.rcsls import RcslsSettings, rcsls
from lexanchor.mapping.vecmap import VecMapSettings, vecmap

Settings: TypeAlias = ProcrustesSettings | VecMapSettings | MuseSettings | RcslsSettings | IcpSettings

_SETTINGS: dict[Method, type[Settings]] = {
    "procrustes": ProcrustesSettings,
    "vecmap": VecMapSettings,
    "muse": MuseSettings,
    "rcsls": RcslsSettings,
    "icp": IcpSettings,
}
_SEED_ONLY = ("procrustes", "rcsls")


@dataclass(frozen=True)
class Plan:
    """A mapping method with every default filled in. The type of `settings` says which method it is."""

    init: Init
    has_dictionary: bool
    self_learning: bool
    settings: Settings

    def run(
        self,
        source: Vectors,
        target: Vectors,
        pairs: Ints,
        validation: Ints | None,
        run: Run,
    ) -> Alignment:
        """Run the method from (pairs, 2) seed rows; there are none in the unsupervised modes."""
        match settings := self.settings:
            case ProcrustesSettings():
                return procrustes(source, target, pairs, settings)
            case VecMapSettings():
                return vecmap(source, target, pairs, settings, self_learning=self.self_learning, run=run)
            case AdversarialSettings():
                return adversarial(source, target, settings, validation=validation, run=run)
            case MuseSettings():
                trusted = self.has_dictionary and self.init == "none"
                return muse(source, target, pairs, settings, validation=validation, trusted_seed=trusted, run=run)
            case RcslsSettings():
                return rcsls(source, target, pairs, settings, validation=validation, run=run)
            case IcpSettings():
                return icp(source, target, settings, run=run)


def make_plan(
    method: Method,
    init: Init | None,
    has_dictionary: bool,
    self_learning: bool | None,
    settings: Settings | Mapping[str, Any] | None,
) -> Plan:
    """Fill in the defaults, and refuse options that the method cannot honour."""
    check_choice("method", method, get_args(Method))
    if init is None:
        init = "none" if has_dictionary or method == "icp" else "identical"
    check_choice("init", init, get_args(Init))
    seeded = has_dictionary or init != "none"
    if self_learning is None:
        supervised = has_dictionary and init == "none"
        self_learning = method not in _SEED_ONLY and not (method == "vecmap" and supervised)
    _check_mode(method, seeded, self_learning)
    chosen = _settings_of(AdversarialSettings if method == "muse" and not seeded else _SETTINGS[method], settings)
    if isinstance(chosen, AdversarialSettings):
        import_torch()
    if isinstance(chosen, MuseSettings) and not self_learning:
        if chosen.refinements not in (0, MuseSettings.refinements):
            raise InputError("--no-self-learning means no refinements. Leave out one of the two.")
        chosen = replace(chosen, refinements=0)
    return Plan(init, has_dictionary, self_learning, chosen)


def _check_mode(method: Method, seeded: bool, self_learning: bool) -> None:
    if method in _SEED_ONLY and not seeded:
        raise InputError(
            f"{method} needs a seed. Give --dictionary, --init identical or --init numerals, "
            "or use --method vecmap, muse or icp, which can do without."
        )
    if method in _SEED_ONLY and self_learning:
        raise InputError(f"{method} has no self-learning. Leave out --self-learning, or use --method vecmap or muse.")
    if method == "icp" and seeded:
        raise InputError("icp takes no seed. Leave out --dictionary and --init, or use another --method.")
    if method in ("vecmap", "icp") and not seeded and not self_learning:
        raise InputError(f"Without a seed, {method} depends on self-learning. Leave out --no-self-learning.")


def _settings_of(kind: type[Settings], given: Settings | Mapping[str, Any] | None) -> Settings:
    if given is None:
        return kind()
    if not isinstance(given, Mapping):
        if type(given) is not kind:
            raise InputError(f"This method and seed take {kind.__name__}, not {type(given).__name__}.")
        return given
    defaults = {field.name: field.default for field in fields(kind)}
    for name, value in given.items():
        if name not in defaults:
            raise InputError(f"{kind.__name__} has no setting {name!r}. Choose from: {', '.join(defaults)}.")
        if value is None and defaults[name] is not None:
            raise InputError(f"{name} needs a value, such as its default, {defaults[name]}.")
    return kind(**given)
