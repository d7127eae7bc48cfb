"""What a person decided about pairs of words."""

from dataclasses import dataclass, field

from lexanchor.core.dictionary import CLOSED, Notes, Pair


@dataclass(frozen=True)
class Verdicts:
    """Pairs as they were written, the source word first. A seed, by contrast, is only a starting point.

    Attributes:
        accepted: Pairs that were marked as right, or stood in a plain word list that was to be kept.
        rejected: Pairs that were marked as wrong. No look-up offers one.
        kept: Whether training holds on to the accepted pairs, and look-ups put them first.
        notes: The reviewer's own columns, on marked and unmarked pairs and on headwords. Lexicons and pages carry
            them on.
    """

    accepted: list[Pair] = field(default_factory=list)
    rejected: list[Pair] = field(default_factory=list)
    kept: bool = False
    notes: Notes = field(default_factory=dict)

    def closed(self, reverse: bool = False) -> list[str]:
        """Return the source words, or the target's, that have no translation but their accepted ones."""
        return [pair[reverse] for pair, cells in self.notes.items() if pair[reverse] and cells.get(CLOSED) == "yes"]
