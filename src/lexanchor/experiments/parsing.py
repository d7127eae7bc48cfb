"""Checking a study's TOML tables against dataclasses, with errors that say where."""

import difflib
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from types import NoneType
from typing import Any, Literal, get_args, get_origin, get_type_hints

import msgspec

from lexanchor.core.errors import InputError


@contextmanager
def located(place: object) -> Iterator[None]:
    """Say where in the study any `InputError` of the block arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def check_known(what: str, name: str, known: Collection[str]) -> None:
    """Refuse a name that is not in `known`, and suggest the nearest."""
    if name not in known:
        by_lower_case = {each.lower(): each for each in known}
        near = difflib.get_close_matches(name.lower(), by_lower_case, 1)
        guess = f" Did you mean {by_lower_case[near[0]]!r}?" if near else ""
        choices = f"Choose from: {', '.join(known)}." if known else "None is defined."
        raise InputError(f"there is no {what} {name!r}.{guess} {choices}")


def parsed(kind: Any, value: Any) -> Any:
    """Return a TOML value as the type `kind`. Its parts go first: msgspec ignores unknown keys, and names no table."""
    if value is not None and NoneType in get_args(kind):
        kind = get_args(kind)[0]
    if isinstance(value, dict) and (is_dataclass(kind) or get_origin(kind) is dict):
        hints = get_type_hints(kind) if is_dataclass(kind) else dict.fromkeys(value, get_args(kind)[1])
        for name, part in value.items():
            check_known("key", name, hints)
            with located(name):
                parsed(hints[name], part)
    elif isinstance(value, list) and get_origin(kind) is tuple:
        if not (counts := Counter(parsed(get_args(kind)[0], part) for part in value)):
            raise InputError("the list is empty. Add an entry.")
        if len(counts) < len(value):
            raise InputError(f"{counts.most_common(1)[0][0]!r} is listed twice. Remove one.")
    elif isinstance(value, str) and get_origin(kind) is Literal:
        check_known("choice", value, get_args(kind))
    elif isinstance(value, int) and value.bit_length() > 63:
        raise InputError("the number is too large.")
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{str(error).rstrip('.')}.") from None
