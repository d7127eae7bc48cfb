"""Finding every input of a call, so that no output replaces one."""

import inspect
import os
from collections.abc import Callable, Iterator
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar, get_args, get_origin

from lexanchor.core.alignment import Alignment
from lexanchor.core.text_settings import TextSettings
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.outputs import MANIFEST, check_not_input

_OUTPUTS = ("output", "path", "predictions", "disagreements")
# Typed as text, since they take the name of a library or model as well as a path.
_NAME_OR_PATH = ("lemmatizer", "encoder", "orthography")

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def spares_inputs(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Make a command or library function check its outputs against every other path that it is given.

    The paths are found from its signature, so an option that is added later is covered too.
    """
    signature = inspect.signature(function)

    @wraps(function)
    def checked(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        bound = signature.bind(*arguments, **options)
        paths = {}
        for name, value in bound.arguments.items():
            if isinstance(value, Iterator):  # such as a glob, which can be read only once
                bound.arguments[name] = value = list(value)
            typed = _takes_path(signature.parameters[name].annotation)
            paths[name] = _named_files(value) if name.endswith(_NAME_OR_PATH) else list(_paths(value, typed))
        outputs = [path for name in _OUTPUTS for path in paths.pop(name, ())]
        for output in outputs:
            check_not_input(output, (path for each in paths.values() for path in each))
        return function(*bound.args, **bound.kwargs)

    return checked


def _takes_path(annotation: object) -> bool:
    return (get_origin(annotation) or annotation) in (Path, os.PathLike) or any(map(_takes_path, get_args(annotation)))


def _named_files(value: object) -> list[PathLike]:
    """A model may well be named after its lemmatiser, as in `-o simplemma`, and is then no input."""
    return [path for path in _paths(value, True) if not Path(path, MANIFEST).is_file()]


def _paths(value: object, text_is_path: bool) -> Iterator[PathLike]:
    if isinstance(value, os.PathLike) or (text_is_path and isinstance(value, str)):
        yield value
    elif isinstance(value, TextSettings):
        yield from _named_files([value.lemmatizer, value.orthography])
    elif isinstance(value, Alignment):
        yield from _paths(value.sides(), False)
    elif isinstance(value, Vectors):
        yield from _paths(value.folder, False)
    elif isinstance(value, list | tuple | set | frozenset):
        for member in value:
            yield from _paths(member, text_is_path)
