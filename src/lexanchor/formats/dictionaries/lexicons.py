"""A lexicon that is ready to be written, in any format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lexanchor.core.dictionary import Pair
from lexanchor.core.entries import Entry

ACCEPT, REJECT = "accept", "reject"


@dataclass(frozen=True)
class Remark:
    """What a reviewer made of one pair: how she wrote it, her mark if any, and her own columns."""

    written: Pair
    mark: str = ""
    notes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Lexicon:
    """A model's entries with the review so far. Every pair has its headword first.

    Attributes:
        entries: The headwords and their candidates.
        remarks: By pair, spelled as in `entries`. Some pairs are in no entry.
        reverse: Whether the headwords are of the model's target language.
        warning: What every reader of the file must be told about the model, or "".
    """

    entries: Sequence[Entry]
    remarks: Mapping[Pair, Remark]
    reverse: bool = False
    warning: str = ""

    @cached_property
    def own_columns(self) -> list[str]:
        """The names of the reviewer's columns."""
        return list(dict.fromkeys(name for remark in self.remarks.values() for name in remark.notes))
