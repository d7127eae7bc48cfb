"""How one side's words are used, as its example sentences show."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

from lexanchor.core.alignment import Alignment
from lexanchor.core.errors import InputWarning
from lexanchor.text.capitals import usual_capitals
from lexanchor.text.concordance import Concordance


class Usage:
    """One side of a model, 0 for the source, and any further `examples`. Sentences are read when first needed."""

    def __init__(self, alignment: Alignment, side: int, examples: Mapping[str, Sequence[str]] | None = None) -> None:
        self._alignment, self._side = alignment, side
        self.vectors = alignment.sides()[side]
        self._examples = self.vectors.examples if examples is None else examples

    @property
    def translated(self) -> int:
        """How many of the concordance's first sentences translate the same ones on the other side."""
        return len(self._alignment.translated)

    @cached_property
    def concordance(self) -> Concordance:
        """The translated sentences, and then the corpus's examples."""
        pairs = self._alignment.translated
        first = [each[0] for each in pairs.values()] if self._side else list(pairs)
        return Concordance([*first, *dict.fromkeys(chain.from_iterable(self._examples.values()))], self.vectors)

    @cached_property
    def capitals(self) -> Mapping[str, str]:
        """Word to its usual spelling, if that has capitals. Only a model that was trained here holds them ready."""
        return self._alignment.capitals[self._side] or usual_capitals(self.vectors, self.concordance)


def with_translated(alignment: Alignment, translated: Mapping[str, Sequence[str]]) -> Alignment:
    """Return the model with more translated sentences."""
    return replace(alignment, translated={**alignment.translated, **translated}) if translated else alignment


def with_capitals(alignment: Alignment) -> Alignment:
    """Return the model with its words' capitals, so that they go wherever it does and its sentences do not."""
    # Saved vectors may have come without their sentences, which matters only once entries are made.
    with warnings.catch_warnings(action="ignore", category=InputWarning):
        source, target = (Usage(alignment, side).capitals for side in (0, 1))
    return replace(alignment, capitals=(source, target))
