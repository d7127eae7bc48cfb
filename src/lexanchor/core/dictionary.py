"""A bilingual word list."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

Pair: TypeAlias = tuple[str, str]
# For each pair, the name of a user's column to the text in it.
Notes: TypeAlias = Mapping[Pair, Mapping[str, str]]
# A headword's own notes stand under a pair whose other word is "". It is closed if the first of these says "yes".
CLOSED, HEADWORD_NOTE = "headword_closed", "headword_note"
HEADWORD_COLUMNS = (CLOSED, HEADWORD_NOTE)


@dataclass(frozen=True)
class Dictionary:
    """Pairs of source and target words. A word may have several translations.

    Attributes:
        pairs: Translations. From a reviewed lexicon, the accepted ones.
        rejected: Pairs that a reviewer marked as wrong.
        marked: Each pair that bears a reviewer's mark, to the way she wrote it.
        guessed: Those of `pairs` that a machine proposed and nobody marked. They can be a seed, but are never kept.
        notes: The user's own columns, by pair as written. Unmarked rows that she added stand here too,
            and so does what she said of a headword as a whole, with "" for the other word.
    """

    pairs: list[Pair] = field(default_factory=list)
    rejected: list[Pair] = field(default_factory=list)
    marked: Mapping[Pair, Pair] = field(default_factory=dict, compare=False)
    guessed: frozenset[Pair] = field(default=frozenset(), compare=False)
    notes: Notes = field(default_factory=dict, compare=False)

    def __len__(self) -> int:
        return len(self.pairs)

    def __repr__(self) -> str:
        return f"Dictionary({len(self.pairs)} pairs, {len(self.rejected)} rejected)"

    def reversed(self) -> "Dictionary":
        """Return the same pairs with their sides swapped."""
        return Dictionary(
            [(t, s) for s, t in self.pairs],
            [(t, s) for s, t in self.rejected],
            {(t, s): written[::-1] for (s, t), written in self.marked.items()},
            frozenset((t, s) for s, t in self.guessed),
            {(t, s): cells for (s, t), cells in self.notes.items()},
        )


def merge_dictionaries(dictionaries: Iterable[Dictionary]) -> Dictionary:
    """Join dictionaries in order, without repeats. A pair rejected in any of them is left out."""
    parts = list(dictionaries)
    rejected = dict.fromkeys(pair for part in parts for pair in part.rejected)
    pairs = list(dict.fromkeys(pair for part in parts for pair in part.pairs if pair not in rejected))
    guessed = frozenset(pair for part in parts for pair in part.guessed)
    if guessed:
        guessed = guessed.difference(pair for part in parts for pair in part.pairs if pair not in part.guessed)
    marked: dict[Pair, Pair] = {}
    for part in parts:
        # One that a program made with rejections is a review, whose other pairs are the accepted ones.
        marked |= part.marked or {pair: pair for pair in (*part.pairs, *part.rejected) if part.rejected}
    notes = merge_notes(note for part in parts for note in part.notes.items())
    return Dictionary(pairs, list(rejected), marked, guessed, notes)


def merge_notes(notes: Iterable[tuple[Pair, Mapping[str, str]]]) -> Notes:
    """Gather notes by pair. Different texts in one column are joined, and a headword that any opens is open."""
    merged: dict[Pair, Mapping[str, str]] = {}
    for pair, cells in notes:
        if (earlier := merged.setdefault(pair, cells)) is not cells:
            joined = merged[pair] = dict(earlier)
            for name, text in cells.items():
                if f"; {text}; " not in f"; {joined.setdefault(name, text)}; ":
                    joined[name] = "no" if name == CLOSED else f"{joined[name]}; {text}"
    return merged
