"""What a kind of evidence must provide."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol

from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints

if TYPE_CHECKING:
    from lexanchor.evidence.vocabulary import Vocabulary


class Scorer(Protocol):
    """A kind of evidence that is ready for two vocabularies. A word is given by its row in its vocabulary."""

    @property
    def proposals(self) -> Ints:
        """(n, 2) rows of the pairs that it puts forward, best first; may be empty."""

    def columns(self, pairs: Ints, dictionary: Ints) -> Mapping[str, Floats]:
        """Return named (n,) scores of the (n, 2) `pairs`, given the (m, 2) dictionary so far.

        NaN means that it knows nothing of a pair. Scale and sign are free, since the weights are fitted. A pair's
        score must not depend on which others are asked for with it.
        """


class Evidence(Protocol):
    """A kind of evidence that two words translate each other."""

    @property
    def name(self) -> str:
        """What `info` and `translate --explain` call it. It replaces a model's evidence of the same name."""

    def prepare(self, source: "Vocabulary", target: "Vocabulary", run: Run) -> Scorer:
        """Do the costly work, once."""
