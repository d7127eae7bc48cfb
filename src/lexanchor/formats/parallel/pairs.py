"""What every reader of parallel text yields."""

from typing import NamedTuple


class Pair(NamedTuple):
    """A sentence and its translation. `place` is a line of the file, or a label such as "JAS 1:3"."""

    place: int | str
    source: str
    target: str
