"""Stored data that is checked when it is first used, so that a look-up pays only for what it reads."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from numpy.typing import NDArray

Key = TypeVar("Key")
Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Deferred:
    """An array of a stored `folder`. `check` raises `InputError` if its file is damaged, and is quick once passed."""

    unchecked: NDArray[Any]
    check: Callable[[], None]
    folder: Path

    def __call__(self) -> NDArray[Any]:
        self.check()
        return self.unchecked

    def __len__(self) -> int:
        return len(self.unchecked)

    def __getitem__(self, rows: slice) -> "Deferred":
        return replace(self, unchecked=self.unchecked[rows])

    @property
    def shape(self) -> tuple[int, ...]:
        return self.unchecked.shape


class ArrayField(Generic[Value]):
    """A dataclass field that holds an array or a `Deferred` one, and always reads as an array."""

    def __init__(self, convert: Callable[[Any], Value] | None = None, *, optional: bool = False) -> None:
        self._convert, self._optional = convert, optional

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, instance: object, value: Value | Deferred) -> None:
        as_it_is = self._convert is None or isinstance(value, Deferred)
        vars(instance)[self._name] = value if as_it_is else self._convert(value)  # type: ignore[misc]

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None and not self._optional:  # how a dataclass asks for the default
            raise AttributeError(self._name)
        value: Any = None if instance is None else vars(instance)[self._name]
        return value() if isinstance(value, Deferred) else value  # type: ignore[return-value]


class DeferredMapping(Mapping[Key, Value]):
    """Values that are fetched only when they are asked for."""

    def __init__(self, fetchers: Mapping[Key, Callable[[], Value]]) -> None:
        self._fetchers = fetchers

    def __getitem__(self, key: Key) -> Value:
        return self._fetchers[key]()

    def __contains__(self, key: object) -> bool:
        return key in self._fetchers

    def __iter__(self) -> Iterator[Key]:
        return iter(self._fetchers)

    def __len__(self) -> int:
        return len(self._fetchers)
