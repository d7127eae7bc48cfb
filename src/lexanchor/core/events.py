"""What long work reports to its `callback`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Progress:
    """`done` of `total` units of a stage are finished; the total is None when it is unknown."""

    stage: str
    done: float
    total: float | None


@dataclass(frozen=True)
class Note:
    """A line of news for the user."""

    message: str


@dataclass(frozen=True)
class Reinduction:
    """The dictionary was induced afresh: `step` of `steps` in `run`, all counted from 1."""

    run: int
    step: int
    steps: int
    size: int
    similarity: float
    p_at_1: float | None = None


Event: TypeAlias = Progress | Note | Reinduction
Callback: TypeAlias = Callable[[Event], None]


def ignore(event: Event) -> None:
    """The default callback."""
