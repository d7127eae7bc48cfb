"""A lexicon that is ready to be written, in any format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lexanchor.core.dictionary import HEADWORD_COLUMNS, Pair
from lexanchor.core.entries import Candidate, Entry

ACCEPT, REJECT = "accept", "reject"


@dataclass(frozen=True)
class Remark:
    """What a reviewer made of one pair: how she wrote it, her mark if any, and her own columns.

    A further spelling of a pair has a remark of its own, which is a `variant_of` the first one's pair.
    """

    written: Pair
    mark: str = ""
    notes: Mapping[str, str] = field(default_factory=dict)
    variant_of: Pair | None = None


@dataclass(frozen=True)
class Lexicon:
    """A model's entries with the review so far. Every pair has its headword first.

    Attributes:
        entries: The headwords and their candidates.
        remarks: By pair, spelled as in `entries`. Some pairs are in no entry. A headword's own has "" beside it.
        reverse: Whether the headwords are of the model's target language.
        warning: What every reader of the file must be told about the model, or "".
        languages: The codes of the headwords' language and of the translations', where known.
    """

    entries: Sequence[Entry]
    remarks: Mapping[Pair, Remark]
    reverse: bool = False
    warning: str = ""
    languages: tuple[str | None, str | None] = (None, None)

    @cached_property
    def own_columns(self) -> list[str]:
        """The names of the reviewer's columns, those on headwords last."""
        names = dict.fromkeys(name for remark in self.remarks.values() for name in remark.notes)
        offered = HEADWORD_COLUMNS if self.has_lemmas else filter(names.__contains__, HEADWORD_COLUMNS)
        return [*(name for name in names if name not in HEADWORD_COLUMNS), *offered]

    @cached_property
    def has_lemmas(self) -> bool:
        """Whether the entries group forms."""
        return any(entry.forms for entry in self.entries)

    def remark_on(self, entry: Entry, candidate: Candidate | None) -> Remark:
        """Return the remark on a pair, or on the headword alone. Without one, the words have their usual capitals."""
        word, written = (candidate.word, candidate.written or candidate.word) if candidate else ("", "")
        return self.remarks.get((entry.word, word)) or Remark((entry.written or entry.word, written))


def kind_of(entry: Entry) -> str:
    """Say what a reader should know of a headword: "name", "stem", both or nothing."""
    return ", ".join(["name"] * entry.is_name + ["stem"] * entry.is_stem)


def forms_of(entry: Entry) -> str:
    """List an entry's forms with their counts."""
    return ", ".join(form if count is None else f"{form} ({count})" for form, count in entry.forms.items())
