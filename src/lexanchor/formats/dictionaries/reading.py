"""What every reader of dictionaries is told, and the limits that they share."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike

Languages: TypeAlias = tuple[str | None, str | None]
MAX_WORD_SIZE = 10_000
# Lists on both sides multiply.
MAX_ENTRY_PAIRS = 100_000
MAX_PAIRS = 10_000_000


class Reading(NamedTuple):
    """A file, its encoding, the two columns that the user picked if any, and the codes of the two sides if known."""

    path: PathLike
    encoding: str = "utf-8"
    columns: tuple[str, str] | None = None
    languages: Languages = (None, None)

    def unclear(self, problem: str, held: Sequence[str], example: Sequence[object]) -> InputError:
        """Return the refusal that lists what the file holds, and shows how to pick from it."""
        return InputError(
            f"{self.path}: {problem}. It holds {'; '.join(held[:20])}. Pick the source and the target with --columns, "
            f"as in --columns {','.join(map(str, example[:2]))}."
        )


def picked_columns(columns: str | Sequence[str | int] | None) -> tuple[str, str] | None:
    """Return the two names in "a,b" or a sequence."""
    if columns is None:
        return None
    names = [str(name).strip() for name in (columns.split(",") if isinstance(columns, str) else columns)]
    if len(names) != 2 or not all(names) or names[0] == names[1]:
        raise InputError(f"--columns takes two different names or numbers, as in 1,3, and not {columns!r}.")
    return names[0], names[1]


def check_pair_count(here: int, in_all: int, path: PathLike, line: int) -> None:
    """Refuse an entry, or a file, that makes too many pairs."""
    for count, limit, what in ((here, MAX_ENTRY_PAIRS, "an entry"), (in_all, MAX_PAIRS, "a dictionary")):
        if count > limit:
            raise InputError(f"{path}, line {line}: past the limit of {limit:,} pairs for {what}. Split it.")
