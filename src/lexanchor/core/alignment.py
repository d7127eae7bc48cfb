"""What every method returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias, get_args

from numpy.typing import NDArray

from lexanchor.core.checks import check_choice
from lexanchor.core.diagnosis import Diagnosis
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError
from lexanchor.core.folding import folded
from lexanchor.core.transform import Transform
from lexanchor.core.types import Floats
from lexanchor.core.vectors import Vectors
from lexanchor.core.verdicts import Verdicts

# The vocabulary of MUSE and the anchoring paper. It keeps a model of two million downloaded words affordable.
DEFAULT_SEARCH_VOCAB = 200_000
# A reranker stores its reasons as whole multiples of these log odds.
REASON_UNIT = 0.2
# What the names of its arrays start with, by `reverse`.
DIRECTIONS = ("forward", "reverse")

Space: TypeAlias = Literal["retrieval", "pivot", "reranked"]
# What a search space is computed from. Vectors and transforms compare by identity.
Basis: TypeAlias = tuple[Vectors, Vectors, Transform, Transform, int]


@dataclass(frozen=True, eq=False)
class SearchSpace:
    """The searchable words of both sides, ready for CSLS.

    Attributes:
        queries: (n, dim) unit vectors of the language translated from.
        candidates: (m, dim) unit vectors of the language translated into.
        query_hubness: (n,) mean cosine to the ten nearest candidates.
        candidate_hubness: (m,) mean cosine to the ten nearest queries.
    """

    queries: Floats
    candidates: Floats
    query_hubness: Floats
    candidate_hubness: Floats

    def swapped(self) -> "SearchSpace":
        """Return the same space, seen from the other language."""
        return SearchSpace(self.candidates, self.queries, self.candidate_hubness, self.query_hubness)


@dataclass(frozen=True, eq=False)
class Reranker:
    """Plain-data parameters of a fitted reranker: JSON values, and named arrays."""

    parameters: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """Two languages' vectors, and the transforms that take them into one retrieval space.

    `source` and `target` are not in one space. `aligned()` returns vectors that are.

    Attributes:
        source: The source vectors, untransformed.
        target: The target vectors, untransformed.
        source_transform: Takes source vectors into the retrieval space.
        target_transform: Takes target vectors into the retrieval space.
        reverse_transforms: The source's and the target's transform for reverse look-ups, where they differ.
        pivot_transform: Takes source vectors into the space of the untouched target; None if the method has none.
        dictionary: The method's final dictionary.
        seed: The pairs that the user gave to start from.
        verdicts: The pairs that the user accepted and rejected.
        diagnosis: How good the alignment is likely to be; None if that is not known.
        reranker: Reorders candidates and gives them a confidence.
        search_vocab: Candidates and CSLS neighbourhoods come from this many of each side's most frequent words.
        method: The name of the recipe or mapping method.
        settings: JSON values: the settings of the run.
        inputs: JSON values: fingerprints of the input files.
        history: JSON values: one record for each step of self-learning.
        capitals: For each side, word to its usual spelling if that has capitals; empty if they were not noted.
        translated: Sentences of the parallel text, each to its translation, for examples.
        spaces: Search spaces that are computed already, by what they were computed from.
    """

    source: Vectors
    target: Vectors
    source_transform: Transform = field(default_factory=Transform)
    target_transform: Transform = field(default_factory=Transform)
    reverse_transforms: tuple[Transform, Transform] | None = None
    pivot_transform: Transform | None = None
    dictionary: Dictionary = field(default_factory=Dictionary)
    seed: Dictionary = field(default_factory=Dictionary)
    verdicts: Verdicts = field(default_factory=Verdicts)
    diagnosis: Diagnosis | None = None
    reranker: Reranker | None = None
    search_vocab: int = DEFAULT_SEARCH_VOCAB
    method: str = "given"
    settings: Mapping[str, Any] = field(default_factory=dict)
    inputs: Mapping[str, Any] = field(default_factory=dict)
    history: Sequence[Mapping[str, Any]] = ()
    spaces: Mapping[Basis, SearchSpace] = field(default_factory=dict)
    capitals: tuple[Mapping[str, str], Mapping[str, str]] = ({}, {})
    translated: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if wrong := [type(side).__name__ for side in self.sides() if not isinstance(side, Vectors)]:
            raise InputError(f"An Alignment holds two Vectors, not {wrong[0]}. from_aligned takes other types too.")

    def __repr__(self) -> str:
        sides = f"{len(self.source)} source and {len(self.target)} target words"
        return f"<Alignment by {self.method} of {sides}; aligned() gives their vectors in one space>"

    def aligned(self, space: Space = "retrieval") -> tuple[Vectors, Vectors]:
        """Return the source's and the target's vectors in one space, where cosines across languages mean something.

        Args:
            space: "retrieval" is where cosine and CSLS look-ups happen. "pivot" leaves the target untouched, so that
                several languages with one target share a space. "reranked" draws each word towards the translations
                that the reranker gives it, so that plain neighbours have most of the reranker's accuracy.

        Raises:
            InputError: The model has no such space.
        """
        check_choice("space", space, get_args(Space))
        transforms = self.transforms()
        if space == "pivot":
            if self.pivot_transform is None:
                raise InputError(
                    f"This {self.method} model has no pivot space, because it has no map onto the untouched target. "
                    "Use --space retrieval."
                )
            transforms = self.pivot_transform, Transform()
        if space == "reranked" and self.reranker is None:
            raise InputError("This model has no reranker to fold into its vectors. Fit one with lexanchor rerank.")
        x, z = (transform.apply(side.matrix) for side, transform in zip(self.sides(), transforms, strict=True))
        if space == "reranked" and self.reranker:
            x, z = folded(x, z, self.reranker.arrays)
        # Output vectors belong to the old space.
        return replace(self.source, matrix=x, outputs=None), replace(self.target, matrix=z, outputs=None)

    def sides(self, reverse: bool = False) -> tuple[Vectors, Vectors]:
        """Return the vectors translated from, and those translated into."""
        return (self.target, self.source) if reverse else (self.source, self.target)

    def languages(self, reverse: bool = False) -> tuple[str | None, str | None]:
        """Return the language codes of `sides`, in the same order."""
        first, second = self.sides(reverse)
        return first.text.language, second.text.language

    def transforms(self, reverse: bool = False) -> tuple[Transform, Transform]:
        """Return the transforms of `sides`, in the same order."""
        forward = (self.source_transform, self.target_transform)
        return (self.reverse_transforms or forward)[::-1] if reverse else forward

    def basis(self, reverse: bool = False) -> Basis:
        """Return what one direction's search space depends on."""
        return (*self.sides(reverse), *self.transforms(reverse), self.search_vocab)

    def stored_space(self, reverse: bool = False) -> SearchSpace | None:
        """Return one direction's search space, unless it is missing or `dataclasses.replace` has outdated it."""
        return self.spaces.get(self.basis(reverse))
