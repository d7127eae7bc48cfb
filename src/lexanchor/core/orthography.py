"""How a language is written, as plain data that a model keeps."""

from dataclasses import dataclass, fields
from typing import TypeAlias

Replacements: TypeAlias = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Orthography:
    """The rules beyond Unicode's letters and case. Without arguments, there are none.

    Attributes:
        letters: Characters that count as letters wherever they stand.
        inside: Characters that belong to a word between two of its letters.
        final: The same, and they may also end a word.
        spaces: Characters that separate words.
        lower: Capitals, and the small letters that they fold to.
        look_alikes: Latin letters, and those that they stand for in a Cyrillic word.
        same: Spellings, and the right one that replaces each.
        variants: Spellings that readers accept alike. Words that differ only in them are one, in its commonest form.
        rules: The names of rules that need code. What a name does never changes, since stored models refer to it.
    """

    letters: str = ""
    inside: str = ""
    final: str = ""
    spaces: str = ""
    lower: Replacements = ()
    look_alikes: Replacements = ()
    same: Replacements = ()
    variants: Replacements = ()
    rules: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for field in fields(self):
            if isinstance(value := getattr(self, field.name), list):  # from JSON
                items = (each if isinstance(each, str) else tuple(each) for each in value)
                object.__setattr__(self, field.name, tuple(items))

    def __add__(self, other: "Orthography") -> "Orthography":
        """Return the rules of both. Where they replace the same thing, `other` has the last word."""
        return Orthography(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))
