"""From a method and its options to one mode that can run, or to the reason why none can."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from inspect import signature
from typing import Any, get_args

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice
from lexanchor.core.errors import InputError
from lexanchor.core.run import Run
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors
from lexanchor.mapping.names import Init
from lexanchor.mapping.table import METHODS, MappingMethod


@dataclass(frozen=True)
class Plan:
    """A mapping method with every default filled in."""

    name: str
    function: Callable[..., object]
    takes_seed: bool
    init: Init
    has_dictionary: bool
    self_learning: bool
    settings: Any

    def run(self, source: Vectors, target: Vectors, pairs: Ints, validation: Ints | None, run: Run) -> Alignment:
        """Run the method from (pairs, 2) seed rows; there are none in the unsupervised modes."""
        offered = {
            "settings": self.settings,
            "validation": validation,
            "self_learning": self.self_learning,
            "trusted_seed": self.has_dictionary and self.init == "none",
            "run": run,
        }
        named = {name: offered[name] for name in signature(self.function).parameters if name in offered}
        return self.function(source, target, *[pairs] * self.takes_seed, **named)  # type: ignore[return-value]


def make_plan(
    method: str, init: Init | None, has_dictionary: bool, self_learning: bool | None, settings: object
) -> Plan:
    """Fill in the defaults, and refuse options that the method cannot honour.

    `settings` is the method's settings class, a mapping of those that differ from the defaults, or None.
    """
    check_choice("method", method, list(METHODS))
    entry = METHODS[method]
    if init is None:
        init = "none" if has_dictionary or entry.seeds == "refused" else "identical"
    check_choice("init", init, get_args(Init))
    seeded = has_dictionary or init != "none"
    if self_learning is None:
        supervised = has_dictionary and init == "none"
        self_learning = entry.self_learning == "always" or (entry.self_learning != "never" and not supervised)
    _check_mode(method, entry, seeded, self_learning)
    if not seeded:
        entry = entry.unseeded or entry
    chosen = _settings_of(entry.settings, settings)
    if hasattr(chosen, "planned"):
        chosen = chosen.planned(self_learning)
    return Plan(method, entry.function, entry.seeds != "refused", init, has_dictionary, self_learning, chosen)


def _check_mode(name: str, entry: MappingMethod, seeded: bool, self_learning: bool) -> None:
    if entry.seeds == "needed" and not seeded:
        others = ", ".join(other for other, each in METHODS.items() if each.seeds != "needed")
        raise InputError(
            f"{name} needs a seed. Give --dictionary, --init identical or --init numerals, "
            f"or use a --method that can do without: {others}."
        )
    if entry.seeds == "refused" and seeded:
        raise InputError(f"{name} takes no seed. Leave out --dictionary and --init, or use another --method.")
    if entry.self_learning == "never":
        if self_learning:
            others = ", ".join(other for other, each in METHODS.items() if each.self_learning != "never")
            raise InputError(f"{name} has no self-learning. Leave out --self-learning, or use one of: {others}.")
    elif not (seeded or self_learning or entry.unseeded):
        raise InputError(f"Without a seed, {name} depends on self-learning. Leave out --no-self-learning.")


def _settings_of(kind: type[Any], given: object) -> Any:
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
