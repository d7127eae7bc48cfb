"""A bilingual word list."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Dictionary:
    """Pairs of source and target words. A word may have several translations.

    Attributes:
        pairs: Translations. From a reviewed lexicon, the accepted ones.
        rejected: Pairs that a reviewer marked as wrong.
    """

    pairs: list[tuple[str, str]] = field(default_factory=list)
    rejected: list[tuple[str, str]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.pairs)

    def __repr__(self) -> str:
        return f"Dictionary({len(self.pairs)} pairs, {len(self.rejected)} rejected)"

    def reversed(self) -> "Dictionary":
        """Return the same pairs with their sides swapped."""
        return Dictionary([(t, s) for s, t in self.pairs], [(t, s) for s, t in self.rejected])


def merge_dictionaries(dictionaries: Iterable[Dictionary]) -> Dictionary:
    """Join dictionaries in order, without repeats. A pair rejected in any of them is left out."""
    dictionaries = list(dictionaries)
    rejected = dict.fromkeys(pair for dictionary in dictionaries for pair in dictionary.rejected)
    pairs = dict.fromkeys(pair for dictionary in dictionaries for pair in dictionary.pairs if pair not in rejected)
    return Dictionary(list(pairs), list(rejected))
