"""The mapping methods. Each is imported when it is used, so that the command line can list them without Numba."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, Literal, cast


@dataclass(frozen=True)
class MappingMethod:
    """Where a method is, and the modes that it has.

    Attributes:
        module: The module that holds the next two.
        function_name: Takes the source, the target and, unless it refuses seeds, (pairs, 2) seed rows. By keyword
            it gets whichever it names of `settings`, `rejected`, `validation`, `self_learning`, `trusted_seed`
            and `run`. It returns what a user's function may.
        settings_name: A frozen dataclass with a default for every field. If it has `planned(self_learning)`, that
            is called before any work, and returns the settings to use.
        seeds: Whether it needs seed pairs, can do without, or takes none.
        self_learning: When it induces new dictionaries by default. "never" also refuses to be asked.
        unseeded: The method that stands in for this one when there is no seed.
        has_pivot: Whether its models have a `pivot_transform`, into the space of the untouched target.
        uses_vectors: False if it takes only the words, and returns an `Alignment` with vectors of its own.
    """

    module: str
    function_name: str
    settings_name: str
    seeds: Literal["needed", "optional", "refused"] = "needed"
    self_learning: Literal["never", "unless supervised", "always"] = "never"
    unseeded: "MappingMethod | None" = None
    has_pivot: bool = True
    uses_vectors: bool = True

    @property
    def function(self) -> Callable[..., object]:
        """The function, imported."""
        return cast(Callable[..., object], resolve_name(f"{self.module}:{self.function_name}"))

    @property
    def settings(self) -> type[Any]:
        """The settings class, imported."""
        return cast(type[Any], resolve_name(f"{self.module}:{self.settings_name}"))


_ADVERSARIAL = MappingMethod("lexanchor.mapping.adversarial", "adversarial", "AdversarialSettings", "refused")

METHODS = {
    "procrustes": MappingMethod("lexanchor.mapping.procrustes", "procrustes", "ProcrustesSettings"),
    "vecmap": MappingMethod(
        "lexanchor.mapping.vecmap", "vecmap", "VecMapSettings", "optional", "unless supervised", has_pivot=False
    ),
    "muse": MappingMethod("lexanchor.mapping.muse", "muse", "MuseSettings", "optional", "always", _ADVERSARIAL),
    "rcsls": MappingMethod("lexanchor.mapping.rcsls", "rcsls", "RcslsSettings"),
    "icp": MappingMethod("lexanchor.mapping.icp", "icp", "IcpSettings", "refused", "always"),
    "contrastive": MappingMethod(
        "lexanchor.mapping.contrastive", "contrastive", "ContrastiveSettings", "needed", "always", has_pivot=False
    ),
    "encoder": MappingMethod(
        "lexanchor.recipes.encoder_alone",
        "encoder_alone",
        "EncoderSettings",
        "refused",
        has_pivot=False,
        uses_vectors=False,
    ),
}
