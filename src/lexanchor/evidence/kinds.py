"""The kinds of evidence, as a table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.alignment import Reranker
from lexanchor.core.errors import InputError
from lexanchor.core.run import Run
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.correspondences import Correspondences
from lexanchor.evidence.encoder import EncodedWords
from lexanchor.evidence.frequency import Frequency
from lexanchor.evidence.frozen import FrozenScores, checked_proposals
from lexanchor.evidence.morphology import Morphology
from lexanchor.evidence.parallel import LinkedWords
from lexanchor.evidence.parts import Parts
from lexanchor.evidence.protocols import Evidence, Scorer
from lexanchor.evidence.spelling import Spelling
from lexanchor.evidence.vocabulary import Vocabulary
from lexanchor.retrieval.graph import firsts_of_both


class Entry(NamedTuple):
    """A line of the table.

    Attributes:
        make: The scorer's class.
        emphasis: The factor on its fitted weights. Examples are confident pairs, which are more regular in frequency
            and form than other words; and many are near misses, which hide how sharp a judge is.
        most: If finite, the sum of its weights is then kept between 0 and this.

    A judge's `emphasis` and `most` are multiples of the vectors' weight.
    """

    make: Callable[..., Scorer]
    emphasis: float
    most: float = np.inf


# Made from two vocabularies and a run, for every model.
CHEAP = {
    "spelling": Entry(Spelling, 1.6),
    "frequency": Entry(Frequency, 0.5),
    "morphology": Entry(Morphology, 0.35),
    "correspondences": Entry(Correspondences, 0.4),
    "parts": Entry(Parts, 1),
}
# Made from named arrays, which they keep as `arrays`, and which a model stores.
STORED = {
    "links": Entry(LinkedWords, 5, 5),
    "vectors": Entry(EncodedWords, 11, 1.6),
    "scores": Entry(FrozenScores, 2),
}
ENGINES_OWN = ("vectors", "rivalry", "direction")
UNKNOWN = ", unknown"
_MOST_PICKS = 3000


@dataclass(frozen=True, eq=False)
class Kind:
    """Evidence that is ready to score.

    Attributes:
        name: Its name.
        scorer: Its scorer.
        emphasis: As in `Entry`.
        most: As in `Entry`.
        judges: Whether it knows more than the words' letters, so that its best proposals can seed training and
            serve as examples for the other kinds.
    """

    name: str
    scorer: Scorer
    emphasis: float
    most: float
    judges: bool = True

    @cached_property
    def picks(self) -> Ints:
        """(n, 2): the better half of the proposals that are the first of both their words."""
        firsts = firsts_of_both(self.scorer.proposals[: None if self.judges else 0])
        return firsts[: min(_MOST_PICKS, len(firsts) // 2 + 1)]

    @cached_property
    def is_proven(self) -> bool:
        """Whether it can be seen to be right without another kind's word for it."""
        return isinstance(self.scorer, LinkedWords) and self.scorer.beyond_chance(self.picks)

    def columns(self, pairs: Ints, dictionary: Ints) -> Iterator[tuple[str, Floats]]:
        """Yield the scorer's columns, with what it does not know as columns of their own."""
        for name, values in self.scorer.columns(pairs, dictionary).items():
            unknown = np.isnan(values)
            if unknown.any():
                yield name + UNKNOWN, unknown.astype(np.float32)
            yield name, np.where(unknown, np.float32(0), values) if unknown.any() else values


@dataclass(frozen=True, eq=False)
class Sources:
    """Two vocabularies, and all the evidence about them."""

    source: Vocabulary
    target: Vocabulary
    kinds: Sequence[Kind]


def gather(source: Vocabulary, target: Vocabulary, given: Sequence[Kind], run: Run) -> Sources:
    """Add the cheap kinds to the given ones, of which the last with each name counts."""
    cheap = [
        Kind(name, make(source, target, run), emphasis, most, False) for name, (make, emphasis, most) in CHEAP.items()
    ]
    return Sources(source, target, list({kind.name: kind for kind in (*cheap, *given)}.values()))


def check_evidence(evidence: Sequence[Evidence]) -> None:
    """Refuse what is not a list of kinds of evidence, each with a name of its own."""
    if not isinstance(evidence, list | tuple):
        raise InputError(f"evidence must be a list, not a {type(evidence).__name__}.")
    names = list(ENGINES_OWN)
    for each in evidence:
        name = getattr(each, "name", None)
        if isinstance(each, type) or not (name and isinstance(name, str) and hasattr(each, "prepare")):
            raise InputError(f"{each!r} is not evidence. Give an object that has a name and a method prepare.")
        if name in names:
            raise InputError(f"The name '{name}' is taken. Give each kind of evidence its own.")
        names.append(name)


def prepare(evidence: Evidence, source: Vocabulary, target: Vocabulary, run: Run) -> Kind:
    """Do the costly work of a user's own kind."""
    scorer = evidence.prepare(source, target, run)
    return Kind(
        evidence.name, checked_proposals(evidence.name, scorer, (len(source), len(target))), *STORED["scores"][1:]
    )


def stored_kind(name: str, type_name: str, arrays: Mapping[str, NDArray[Any]]) -> Kind:
    """Return the kind that a line of `STORED` makes of its arrays."""
    make, emphasis, most = STORED[type_name]
    return Kind(name, make(arrays), emphasis, most)


def stored_as(scorer: Scorer) -> str:
    """Return the scorer's name in `STORED`, or an empty string."""
    return next((name for name, entry in STORED.items() if type(scorer) is entry.make), "")


def plain_kinds(kinds: Sequence[Kind]) -> tuple[list[dict[str, Any]], dict[str, NDArray[Any]]]:
    """Return the JSON values and the arrays in which a reranker keeps its costly evidence."""
    stored: list[Any] = [kind for kind in kinds if stored_as(kind.scorer)]
    arrays = {
        f"evidence-{at}-{name}": array for at, kind in enumerate(stored) for name, array in kind.scorer.arrays.items()
    }
    return [{"name": kind.name, "type": stored_as(kind.scorer)} for kind in stored], arrays


def restored_kinds(reranker: Reranker | None) -> list[Kind]:
    """Return the evidence that `plain_kinds` took apart."""
    kinds = []
    for at, entry in enumerate(reranker.parameters.get("evidence", ()) if reranker else ()):
        prefix = f"evidence-{at}-"
        stored: Mapping[str, Any] = reranker.arrays  # type: ignore[union-attr]
        arrays = {name.removeprefix(prefix): stored[name] for name in stored if name.startswith(prefix)}
        kinds.append(stored_kind(entry["name"], entry["type"], arrays))
    return kinds
