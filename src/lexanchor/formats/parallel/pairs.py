"""What every reader of parallel text is given, and what it yields."""

from typing import NamedTuple, TypeAlias

from lexanchor.core.types import PathLike

# The codes of the source and the target language, where the user gave them.
Languages: TypeAlias = tuple[str | None, str | None]


class Reading(NamedTuple):
    """A file, and how the user asked for it to be read."""

    path: PathLike
    encoding: str
    languages: Languages


class Pair(NamedTuple):
    """A sentence and its translation. `place` is a line of the file, or a label such as "JAS 1:3"."""

    place: int | str
    source: str
    target: str
