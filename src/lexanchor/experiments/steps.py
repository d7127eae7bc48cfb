"""A unit of work, named by everything that decides its result."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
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

    def check_unchanged(self) -> None:
        """Refuse a file that was edited after it was hashed, since its result would be kept under the old key."""
        if _stamp(self.path) != self.stamp:
            raise InputError(f"{self.path} changed after the study began. Give the command again.")


def installed(*libraries: str) -> dict[str, str]:
    """Return the versions of lexanchor and of these distributions."""
    return {name: __version__ if name == "lexanchor" else _version(name) for name in ("lexanchor", *libraries)}


@dataclass(frozen=True, eq=False)
class Step:
    """An action on other steps' results and on files.

    Attributes:
        action: Its name in `actions.ACTIONS`.
        label: For people; no part of the key.
        settings: JSON values, with the defaults filled in.
        inputs: The steps that must be finished first.
        files: The user's files, which count by their content alone.
        versions: From `installed`, those of lexanchor and of the libraries whose rules or data decide its words.
    """

    action: str
    label: str
    settings: Mapping[str, Any]
    inputs: Mapping[str, "Step"] = field(default_factory=dict)
    files: Mapping[str, InputFile] = field(default_factory=dict)
    versions: Mapping[str, str] = field(default_factory=installed)

    def identity(self) -> dict[str, Any]:
        """Return everything that the key stands for."""
        return {
            "versions": dict(self.versions),
            "action": self.action,
            "settings": dict(self.settings),
            "inputs": {name: step.key for name, step in self.inputs.items()},
            "files": {name: file.sha256 for name, file in self.files.items()},
        }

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
        return f"{self.action}-{_sha256(self.identity())[:20]}"


def in_order(goals: Iterable[Step], stop_at: Mapping[str, Any] | None = None) -> list[Step]:
    """Return the goals and what they need, each once and after its inputs, without the keys in `stop_at`."""
    ordered: dict[str, Step] = {}

    def visit(step: Step) -> None:
        if step.key not in ordered and step.key not in (stop_at or ()):
            for needed in step.inputs.values():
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


def _sha256(value: object) -> str:
    # Whole numbers are read back as floats, so that 10 and 10.0 are one setting.
    plain = json.loads(json.dumps(value), parse_int=float)
    return hashlib.sha256(json.dumps(plain, sort_keys=True).encode()).hexdigest()


def _stamp(path: Path) -> tuple[int, int]:
    found = [file.stat() for file in corpus_files(path)]
    return sum(each.st_size for each in found), max(int(each.st_mtime) for each in found)
