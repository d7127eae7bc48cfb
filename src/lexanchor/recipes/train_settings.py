"""What a user may set for `train`; each recipe fills in the rest."""

from dataclasses import dataclass, fields, replace
from typing import Any, Literal, TypeAlias, TypeVar, get_args

from lexanchor.core.checks import check_choice
from lexanchor.core.errors import InputError
from lexanchor.recipes.table import DEFAULT_RECIPE, RECIPES
from lexanchor.training.settings import AnchoringSettings, NegativeSharing, SkipGramSettings

Init: TypeAlias = Literal["identical", "numerals", "mapping", "none"]
Sides: TypeAlias = Literal["source", "target", "both"]
Settings = TypeVar("Settings")


@dataclass(frozen=True, kw_only=True)
class TrainSettings:
    """A recipe, and the settings that override its own. None leaves a setting to the recipe.

    Attributes:
        recipe: "tuned-1" fits its settings to the corpora; "anchoring" and "joint-align" follow their papers.
        init: The seed dictionary, besides any given one: identical words, numerals, an unsupervised mapping, or none.

    The others are those of `AnchoringSettings` and `SkipGramSettings`; `epochs` is the target's.
    """

    recipe: str = DEFAULT_RECIPE
    init: Init | None = None
    runs: int | None = None
    reinductions: int | None = None
    src_epochs: float | None = None
    dim: int | None = None
    window: int | None = None
    negatives: int | None = None
    negative_sharing: NegativeSharing | None = None
    sample: float | None = None
    epochs: float | None = None
    learning_rate: float | None = None
    min_count: int | None = None
    max_vocab: int | None = None

    def __post_init__(self) -> None:
        check_choice("recipe", self.recipe, RECIPES)
        if self.init is not None:
            check_choice("init", self.init, get_args(Init))
        self.over(SkipGramSettings())
        self.over(AnchoringSettings())
        for name in RECIPES[self.recipe].unused:
            if getattr(self, name) is not None:
                raise InputError(f"--{name.replace('_', '-')} does not apply to {self.recipe}. Leave it out.")

    def over(self, defaults: Settings) -> Settings:
        """Return a settings object with the values that are set here in place of its own."""
        base: Any = defaults
        given = {field.name: getattr(self, field.name, None) for field in fields(base)}
        return replace(base, **{name: value for name, value in given.items() if value is not None})
