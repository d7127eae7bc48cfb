"""From a method and its options to one mode that can run, or to the reason why none can."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, fields, replace
from inspect import signature
from typing import Any, get_args

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError
from lexanchor.core.run import Run
from lexanchor.core.types import Ints
from lexanchor.core.vectors import Vectors
from lexanchor.mapping.custom import MappingFunction, as_alignment, name_of, on_read_only_vectors, takes_pairs
from lexanchor.mapping.names import Init
from lexanchor.mapping.table import METHODS, MappingMethod
from lexanchor.retrieval.seeds import to_dictionary


@dataclass(frozen=True)
class Plan:
    """A mapping method with every default filled in.

    Attributes:
        may_self_learn: Whether self-learning was left to the default, which a small seed turns on.
    """

    name: str
    function: Callable[..., object]
    takes_seed: bool
    init: Init
    has_dictionary: bool
    self_learning: bool = False
    may_self_learn: bool = False
    settings: Any = None
    uses_vectors: bool = True

    def run(
        self, source: Vectors, target: Vectors, pairs: Ints, rejected: Ints, validation: Ints | None, run: Run
    ) -> Alignment:
        """Run the method from (pairs, 2) seed rows; there are none in the unsupervised modes."""
        offered = {
            "settings": self.settings,
            "rejected": rejected,
            "validation": validation,
            "self_learning": self.self_learning,
            "trusted_seed": self.has_dictionary and self.init == "none",
            "run": run,
        }
        named = {name: offered[name] for name in signature(self.function).parameters if name in offered}
        returned = self.function(source, target, *([pairs] if self.takes_seed else []), **named)
        if not self.uses_vectors and isinstance(returned, Alignment):
            source, target = returned.sides()
        try:
            found = as_alignment(returned, source, target)
        except InputError as error:
            raise InputError(f"The result of {self.name} cannot be used. {error}") from error
        unwanted = set(to_dictionary(rejected, source, target).pairs)
        final = found.dictionary.pairs or to_dictionary(pairs, source, target).pairs
        chosen = {} if self.settings is None else asdict(self.settings)
        return replace(
            found,
            method=self.name,
            dictionary=Dictionary([(word, other) for word, other in final if (word, other) not in unwanted]),
            settings={**chosen, **found.settings, "init": self.init, "self_learning": self.self_learning},
        )


def make_plan(
    method: str | MappingFunction, init: Init | None, has_dictionary: bool, self_learning: bool | None, settings: object
) -> Plan:
    """Fill in the defaults, and refuse options that the method cannot honour.

    `settings` is the method's settings class, a mapping of those that differ from the defaults, or None.
    """
    if callable(method):
        name, takes_seed = name_of(method), takes_pairs(method)
        if settings or self_learning:
            raise InputError(
                f"settings and self_learning are not passed to {name}. Fix its arguments with functools.partial."
            )
        init = _init_of(name, takes_seed, init, has_dictionary)
        return Plan(name, on_read_only_vectors(method), takes_seed, init, has_dictionary)
    check_choice("method", method if isinstance(method, str) else type(method).__name__, METHODS)
    entry = METHODS[method]
    init = _init_of(method, entry.seeds != "refused", init, has_dictionary)
    seeded = has_dictionary or init != "none"
    may_self_learn = self_learning is None and entry.self_learning != "never"
    if self_learning is None:
        supervised = has_dictionary and init == "none"
        self_learning = may_self_learn and not (supervised and entry.self_learning == "unless supervised")
    _check_mode(method, entry, seeded, self_learning)
    if not seeded:
        entry = entry.unseeded or entry
    chosen = _settings_of(entry.settings, settings)
    if hasattr(chosen, "planned"):
        chosen = chosen.planned(self_learning)
    takes_seed = entry.seeds != "refused"
    mode = (takes_seed, init, has_dictionary, self_learning, may_self_learn)
    return Plan(method, entry.function, *mode, chosen, entry.uses_vectors)


def _init_of(name: str, takes_seed: bool, init: Init | None, has_dictionary: bool) -> Init:
    if init is None:
        init = "identical" if takes_seed and not has_dictionary else "none"
    check_choice("init", init, get_args(Init))
    if not takes_seed and (has_dictionary or init != "none"):
        raise InputError(f"{name} takes no seed. Leave out --dictionary and --init, or use another --method.")
    return init


def _check_mode(name: str, entry: MappingMethod, seeded: bool, self_learning: bool) -> None:
    if entry.seeds == "needed" and not seeded:
        others = ", ".join(other for other, each in METHODS.items() if each.seeds != "needed")
        raise InputError(
            f"{name} needs a seed. Give --dictionary, --init identical or --init numerals, "
            f"or use a --method that can do without: {others}."
        )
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
