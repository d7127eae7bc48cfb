"""MUSE (Conneau et al., 2018): Procrustes, refined on the mutual translations of frequent words."""

from dataclasses import asdict, dataclass, replace
from typing import Self, get_args

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice, check_integer
from lexanchor.core.errors import InputError
from lexanchor.core.events import Progress
from lexanchor.core.run import ALL_CORES, Run
from lexanchor.core.transform import Multiply
from lexanchor.core.types import Floats, Ints
from lexanchor.core.vectors import Vectors
from lexanchor.mapping.normalization import Normalization, normalized_rows, normalizer, pivot_of
from lexanchor.mapping.procrustes import orthogonal_map
from lexanchor.mapping.selection import JUDGED_WORDS, MappedSpace, hold_out
from lexanchor.retrieval.seeds import to_dictionary, without


@dataclass(frozen=True, kw_only=True)
class MuseSettings:
    """Settings of MUSE's refinement.

    Attributes:
        normalize: "none", "unit" length, or "center": unit length, zero mean and unit length again.
        refinements: Rounds of inducing a dictionary and solving again.
        max_rank: Induced pairs come from this many frequent words of each side.
        vocabulary: Words that are searched for them. The authors search 200,000.
    """

    normalize: Normalization = "none"
    refinements: int = 5
    max_rank: int = 10_000
    vocabulary: int = JUDGED_WORDS

    def __post_init__(self) -> None:
        check_choice("normalize", self.normalize, get_args(Normalization))
        check_integer("refinements", self.refinements, 0)
        check_integer("max_rank", self.max_rank, 1)
        check_integer("vocabulary", self.vocabulary, 1)

    def planned(self, self_learning: bool) -> Self:
        """Return the settings of a run with or without self-learning, which here is the refinement."""
        if not self_learning and self.refinements not in (0, MuseSettings.refinements):
            raise InputError("--no-self-learning means no refinements. Leave out one of the two.")
        return self if self_learning else replace(self, refinements=0)


def muse(
    source: Vectors,
    target: Vectors,
    seed_pairs: Ints,
    settings: MuseSettings,
    *,
    validation: Ints | None = None,
    rejected: Ints | None = None,
    trusted_seed: bool = False,
    mutual: bool = True,
    run: Run = ALL_CORES,
) -> Alignment:
    """Return the best of the seed's rotation and its refinements.

    Args:
        source: Vectors to rotate.
        target: Vectors to rotate them onto.
        seed_pairs: (pairs, 2) rows that translate each other.
        settings: See `MuseSettings`.
        validation: Pairs on which the best round is chosen. Without them, the unsupervised criterion decides.
        rejected: Pairs that no induced dictionary may hold.
        trusted_seed: Whether the seed is a real dictionary, so that part of it can stand in for `validation`.
        mutual: Refine on pairs found from both sides, or else on all forward pairs.
        run: The means.
    """
    to_x, to_z = normalizer(source.matrix, settings.normalize), normalizer(target.matrix, settings.normalize)

    def solve(pairs: Ints) -> Floats:
        return orthogonal_map(
            normalized_rows(source.matrix, pairs[:, 0], to_x), normalized_rows(target.matrix, pairs[:, 1], to_z)
        )

    x, z = to_x.apply(source.matrix[: settings.vocabulary]), to_z.apply(target.matrix[: settings.vocabulary])
    pairs = seed_pairs
    if validation is None and trusted_seed:
        pairs, validation = hold_out(seed_pairs)
    history: list[dict[str, float]] = []
    best_pairs, best = seed_pairs, -float("inf")
    for step in range(settings.refinements + 1 if settings.refinements else 0):
        space = MappedSpace(x @ solve(pairs), z, run)
        quality = space.quality(validation)
        history.append({"step": step, "size": len(pairs), **quality})
        if max(quality.values()) > best:
            best_pairs, best = pairs if step else seed_pairs, max(quality.values())
        run.callback(Progress("Refining", step + 1, settings.refinements + 1))
        if step < settings.refinements:
            induced = (space.mutual_pairs if mutual else space.forward_pairs)(settings.max_rank)
            induced = induced if rejected is None else without(induced, rejected)
            pairs = induced if len(induced) else pairs
    moved = to_x.then(Multiply(solve(best_pairs)))
    return Alignment(
        source,
        target,
        moved,
        to_z,
        pivot_transform=pivot_of(moved, to_z),
        dictionary=to_dictionary(best_pairs, source, target),
        method="muse",
        settings=asdict(settings),
        history=history,
    )
