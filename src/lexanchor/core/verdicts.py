"""What a person decided about pairs of words."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Verdicts:
    """Pairs as they were written, the source word first. A seed, by contrast, is only a starting point.

    Attributes:
        accepted: Pairs that were marked as right, or stood in a plain word list that was to be kept.
        rejected: Pairs that were marked as wrong. No look-up offers one.
        kept: Whether training holds on to the accepted pairs, and look-ups put them first.
    """

    accepted: list[tuple[str, str]] = field(default_factory=list)
    rejected: list[tuple[str, str]] = field(default_factory=list)
    kept: bool = False
