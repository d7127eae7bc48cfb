"""Reading TOML tables as dataclasses, by their annotations."""

import difflib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import MISSING, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from lexanchor.core.errors import InputError

Record = TypeVar("Record")

_DESCRIBED = {str: "text in quotes", int: "a whole number", float: "a number", bool: "true or false"}


@contextmanager
def located(place: object) -> Iterator[None]:
    """Say where in the study any `InputError` of the block arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def check_known(what: str, name: object, known: Collection[str]) -> None:
    """Refuse a name that is not in `known`, and suggest the nearest."""
    if isinstance(name, str) and name in known:
        return
    by_lower_case = {each.lower(): each for each in known}
    near = difflib.get_close_matches(str(name).lower(), by_lower_case, 1)
    guess = f" Did you mean {by_lower_case[near[0]]!r}?" if near else ""
    choices = f"Choose from: {', '.join(known)}." if known else "None is defined."
    raise InputError(f"there is no {what} {name!r}.{guess} {choices}")


def typed_values(kind: Any, table: Mapping[str, Any], without: Collection[str] = ()) -> dict[str, Any]:
    """Return a table's entries, checked against the fields of the dataclass `kind`."""
    hints = get_type_hints(kind)
    values = {}
    for name, value in _converted(dict[str, Any], table).items():
        check_known("key", name, [field.name for field in fields(kind) if field.name not in without])
        with located(name):
            values[name] = _converted(hints[name], value)
    return values


def build(kind: type[Record], table: Mapping[str, Any]) -> Record:
    """Return the dataclass that a table describes."""
    record: Any = kind
    values = typed_values(kind, table)
    for field in fields(record):
        if field.name not in values and field.default is MISSING and field.default_factory is MISSING:
            raise InputError(f"the key {field.name!r} is missing. Add it.")
    return kind(**values)


def _converted(hint: Any, value: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):  # TOML has no null
        return _converted(next(each for each in arguments if each is not NoneType), value)
    if origin is Literal:
        check_known("choice", value, arguments)
    elif origin is tuple:
        return _list(arguments[0], value)
    elif origin is dict:
        return _table(arguments[1], value)
    elif isinstance(hint, type) and is_dataclass(hint):
        return build(hint, value)
    elif hint is float and type(value) is int:
        return float(value)
    elif hint is not Any and type(value) is not hint:
        raise InputError(f"must be {_DESCRIBED[hint]}, not {value!r}.")
    return value


def _list(hint: Any, value: Any) -> tuple[Any, ...]:
    if not isinstance(value, list) or not value:
        raise InputError(f"must be a list in [brackets] with at least one entry, not {value!r}.")
    if repeated := [each for place, each in enumerate(value) if each in value[:place]]:
        raise InputError(f"{repeated[0]!r} is listed twice. Remove one.")
    return tuple(_converted(hint, each) for each in value)


def _table(hint: Any, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"must be a table of keys and values, not {value!r}.")
    entries = {}
    for name, each in value.items():
        with located(name):
            entries[name] = _converted(hint, each)
    return entries
