"""A unit of work, named by everything that decides its result."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field, is_dataclass
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from lexanchor.core.errors import InputError
from lexanchor.core.version import __version__
from lexanchor.formats.fingerprints import fingerprint
from lexanchor.text.sources import corpus_files


@dataclass(frozen=True)
class InputFile:
    """A file or folder of the user's: where it is, what it holds, and the sizes and times that it had then."""

    path: Path
    sha256: str
    stamp: tuple[int, int]

    @classmethod
    def at(cls, path: Path) -> "InputFile":
        """Hash what is at `path`."""
        stamp = _stamp(path)
        return cls(path, _sha256([fingerprint(file)["sha256"] for file in corpus_files(path)]), stamp)

    def unchanged(self) -> str:
        """Return the path. Refuse a file edited after it was hashed, whose result would be kept under the old key."""
        if _stamp(self.path) != self.stamp:
            raise InputError(f"{self.path} changed after the study began. Give the command again.")
        return str(self.path)


def installed(*libraries: str) -> dict[str, str]:
    """Return the versions of lexanchor and of these distributions."""
    return {name: __version__ if name == "lexanchor" else _version(name) for name in ("lexanchor", *libraries)}


@dataclass(frozen=True)
class Job:
    """A folder to work in, which may hold what an earlier attempt left; and the `threads`, `device` and `callback`."""

    work: Path
    running: Mapping[str, Any]
    checkpoint_seconds: float

    def resumable(self, output: str) -> dict[str, Any]:
        """Return the arguments of a training that writes `output`, and goes on from its checkpoint."""
        saving = {"output": self.work / output, "resume": True, "checkpoint_seconds": self.checkpoint_seconds}
        return {**self.running, **saving}


@dataclass(frozen=True, eq=False)
class Step:
    """A call whose result is kept.

    Attributes:
        action: Takes a `Job` and the arguments, and returns JSON values.
        label: For people; no part of the key.
        arguments: JSON values and dataclasses, with the defaults filled in; steps, which must be finished first, and
            are passed as their folders; and the user's files, which count by content alone, and are passed as paths.
        versions: From `installed`, those of lexanchor and of the libraries whose rules or data decide its words.
    """

    action: Callable[..., dict[str, Any]]
    label: str
    arguments: Mapping[str, Any]
    versions: Mapping[str, str] = field(default_factory=installed)

    @property
    def inputs(self) -> list["Step"]:
        """The steps among its arguments."""
        return [each for each in self.arguments.values() if isinstance(each, Step)]

    def identity(self) -> dict[str, Any]:
        """Return everything that the key stands for, as JSON values."""
        arguments = {name: _plain(each) for name, each in self.arguments.items()}
        return {"versions": dict(self.versions), "action": self.action.__name__, "arguments": arguments}

    def bound(self, cache: Path) -> dict[str, Any]:
        """Return the arguments as the action takes them."""
        return {name: _bound(each, cache) for name, each in self.arguments.items()}

    def check_versions(self) -> None:
        """Refuse to work with other software than the key stands for, as a cluster's worker might."""
        for name, wanted in (pair for step in in_order([self]) for pair in step.versions.items()):
            if (found := installed(name)[name]) != wanted:
                raise InputError(
                    f"The study began with {name} {wanted}, and this worker has {found}. Install the same."
                )

    @cached_property
    def key(self) -> str:
        """The name of its folder in the cache."""
        return f"{self.action.__name__}-{_sha256(self.identity())[:20]}"


def in_order(goals: Iterable[Step], stop_at: Mapping[str, Any] | None = None) -> list[Step]:
    """Return the goals and what they need, each once and after its inputs, without the keys in `stop_at`."""
    ordered: dict[str, Step] = {}

    def visit(step: Step) -> None:
        if step.key not in ordered and step.key not in (stop_at or ()):
            for needed in step.inputs:
                visit(needed)
            ordered[step.key] = step

    for goal in goals:
        visit(goal)
    return list(ordered.values())


@cache
def _version(library: str) -> str:
    try:
        return metadata.version(library)
    except metadata.PackageNotFoundError:
        return "none"


def _bound(argument: Any, cache: Path) -> Any:
    if isinstance(argument, Step):
        return cache / argument.key
    return argument.unchanged() if isinstance(argument, InputFile) else argument


def _plain(argument: Any) -> Any:
    if isinstance(argument, Step):
        return argument.key
    if isinstance(argument, InputFile):
        return argument.sha256
    return asdict(argument) if is_dataclass(type(argument)) else argument


def _sha256(value: object) -> str:
    # Whole numbers are read back as floats, so that 10 and 10.0 are one setting.
    plain = json.loads(json.dumps(value), parse_int=float)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


def _stamp(path: Path) -> tuple[int, int]:
    found = [file.stat() for file in corpus_files(path)]
    return sum(each.st_size for each in found), max(int(each.st_mtime) for each in found)
