"""The means of one piece of work, passed as one value."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from lexanchor.core.checks import check_choice, check_integer, thread_count
from lexanchor.core.corpus import Corpus
from lexanchor.core.events import Callback, ignore

Device: TypeAlias = Literal["cpu", "cuda"]
# Names to arrays and JSON values.
State: TypeAlias = dict[str, Any]


class Checkpoints:
    """Where a run keeps its progress. This one keeps nothing; `FolderCheckpoints` keeps it on disk."""

    folder: Path | None = None

    def due(self) -> bool:
        """Say whether it is time to save again."""
        return False

    def save(self, name: str, state: State) -> None:
        """Keep a state."""

    def load(self, name: str) -> State | None:
        """Return a kept state, or None."""
        return None

    def corpus(self, name: str, encode: Callable[[], Corpus]) -> Corpus:
        """Return a kept corpus, encoding and keeping it first if there is none."""
        return encode()

    def remembered(self, name: str, compute: Callable[[], State]) -> State:
        """Return a kept state, computing and keeping it first if there is none."""
        state = self.load(name)
        if state is None:
            self.save(name, state := compute())
        return state


@dataclass(frozen=True, kw_only=True)
class Run:
    """How work is done, as opposed to what is done.

    Attributes:
        threads: How many cores to use.
        device: Where skip-gram and the neighbour searches run.
        seed: The random seed.
        callback: Receives progress.
        checkpoints: Keeps progress, so that an interrupted run can go on.
    """

    threads: int = field(default_factory=lambda: thread_count(None))
    device: Device = "cpu"
    seed: int = 0
    callback: Callback = ignore
    checkpoints: Checkpoints = field(default_factory=Checkpoints)


def start_run(threads: int | None = None, device: Device = "cpu", seed: int = 0, callback: Callback = ignore) -> Run:
    """Check a public function's arguments, and return them as one value. None is all cores."""
    check_choice("device", device, get_args(Device))
    check_integer("seed", seed, 0, 2**63 - 1)
    return Run(threads=thread_count(threads), device=device, seed=seed, callback=callback)


# Look-ups take no settings of this kind.
ALL_CORES = Run()
