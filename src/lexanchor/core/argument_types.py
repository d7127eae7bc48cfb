"""Refusing a main argument that should be a path or one of this package's objects, by what its annotation says."""

import inspect
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError


def with_checked_types(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return a public function that answers a wrong type with an `InputError`, which says what is taken."""
    signature = inspect.signature(function)
    # Options have checks of their own, which can name a remedy.
    main = (each for each in signature.parameters.values() if each.kind is each.POSITIONAL_OR_KEYWORD)
    checked = {each.name: each.annotation for each in main if _is_checked(each.annotation)}

    @wraps(function)
    def checking(*arguments: Any, **options: Any) -> Any:
        for name, value in (dict(zip(signature.parameters, arguments, strict=False)) | options).items():
            if name in checked and not _fits(value, checked[name]):
                taken = " or ".join(dict.fromkeys(filter(None, map(_described, _choices(checked[name])))))
                raise InputError(f"{function.__name__} takes {taken} as {name}, not this {type(value).__name__}.")
        return function(*arguments, **options)

    checking.__module__ = "lexanchor"  # where pickle finds it
    return checking


def _choices(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)


def _members(choice: Any) -> list[Any]:
    """Return the types in a sequence or tuple; none for any other type."""
    is_container = isinstance(origin := get_origin(choice), type) and issubclass(origin, Iterable)
    return [member for member in get_args(choice) if member is not ...] if is_container else []


def _leaves(annotation: Any) -> Iterator[Any]:
    for choice in _choices(annotation):
        if members := _members(choice):
            yield from (leaf for member in members for leaf in _leaves(member))
        else:
            yield get_origin(choice) or choice


def _is_checked(annotation: Any) -> bool:
    """Leave alone plain strings, and whatever admits numbers, protocols or other libraries' objects."""
    leaves = set(_leaves(annotation)) - {str, NoneType}
    if Dictionary in leaves or any(get_origin(choice) is Mapping for choice in _choices(annotation)):
        return False  # These also take DataFrames and more, and check them where they are read.
    return bool(leaves) and all(leaf is os.PathLike or hasattr(leaf, "__dataclass_fields__") for leaf in leaves)


def _fits(value: Any, annotation: Any) -> bool:
    return any(_is_a(value, choice) for choice in _choices(annotation))


def _is_a(value: Any, choice: Any) -> bool:
    if not (members := _members(choice)):
        return isinstance(value, get_origin(choice) or choice)
    if isinstance(value, Iterator):  # which can be read only once
        return True
    return isinstance(value, Iterable) and all(any(_fits(each, member) for member in members) for each in value)


def _described(choice: Any) -> str:
    if members := _members(choice):
        return f"a list, each {_described(_choices(members[0])[0])}"
    kind = get_origin(choice) or choice
    return "" if kind is NoneType else "a path" if kind in (str, os.PathLike) else f"a lexanchor.{kind.__name__}"
