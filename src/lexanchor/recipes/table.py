"""The recipes of `train`. The command line reads this table without loading any of them."""

import importlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """A way from two corpora to an alignment.

    Attributes:
        module: Holds the recipe's constants and two functions. `first_guess(settings, tokens, target_vectors)` returns
            its skip-gram settings as far as they can be told before the text is read, or refuses the settings.
            `align(task, settings)` returns the alignment.
        anchors: Whether it trains the source against a frozen target. Only then may the target be saved vectors, is
            there a learning curve to monitor, and does training run on a GPU.
        reranks: Whether it weighs evidence, and ends with a reranker.
        unused: The fields of `TrainSettings` that mean nothing to it.
        demo: The settings that fit it to the demo's half a million tokens.
    """

    module: str
    anchors: bool = True
    reranks: bool = False
    unused: tuple[str, ...] = ()
    demo: Mapping[str, Any] = field(default_factory=dict)

    def load(self) -> ModuleType:
        """Import the recipe's module."""
        return importlib.import_module(self.module)


DEFAULT_RECIPE = "tuned-1"
RECIPES = {
    "tuned-1": Recipe(module="lexanchor.recipes.tuned", reranks=True),
    "anchoring": Recipe(
        module="lexanchor.recipes.anchoring", demo={"dim": 96, "sample": 1e-4, "epochs": 30, "reinductions": 10}
    ),
    "joint-align": Recipe(
        module="lexanchor.recipes.joint_align",
        anchors=False,
        unused=("init", "runs", "reinductions", "src_epochs", "negative_sharing", "learning_rate"),
        demo={"dim": 96},
    ),
}
