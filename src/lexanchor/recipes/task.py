"""What every recipe is given."""

from collections.abc import Sequence
from dataclasses import dataclass

from lexanchor.core.corpus import Corpus
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.events import Note
from lexanchor.core.run import Run
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.core.verdicts import Verdicts
from lexanchor.recipes.given_evidence import GivenEvidence
from lexanchor.training import resources


@dataclass(frozen=True, kw_only=True)
class Task:
    """The inputs of a recipe, read and checked, and the means to run it.

    Attributes:
        source: The source's text.
        target: The target's text, or its finished vectors.
        seed: The user's pairs to start from.
        verdicts: What the user accepted and rejected.
        evidence: What the user gave besides, still to be prepared.
        monitor: A gold dictionary for the learning curve.
        output: Where the model will be saved, which must have room for it.
        run: The means.
    """

    source: Corpus
    target: Corpus | Vectors
    seed: Dictionary
    verdicts: Verdicts
    evidence: GivenEvidence
    monitor: Dictionary | None
    output: PathLike | None
    run: Run

    def announce(self, dim: int, operations: Sequence[float], extra_rows: int = 0) -> None:
        """Say what training will take, or refuse what cannot fit."""
        wanted = resources.needs(len(self.source.words) + len(self.target.words), dim, extra_rows=extra_rows)
        resources.check_fit(wanted, self.output, self.run)
        self.run.callback(Note(resources.describe(wanted, operations, self.run)))
