"""A mapping function that a study names as FILE.py:FUNCTION."""

import sys
from collections.abc import Mapping
from functools import partial
from inspect import signature
from pathlib import Path
from types import ModuleType
from typing import Any

from lexanchor.core.errors import InputError
from lexanchor.experiments.parsing import check_known
from lexanchor.mapping.custom import MappingFunction


def is_own(method: str) -> bool:
    """Say whether a system's method is meant as the user's function."""
    return ":" in method or method.endswith(".py")


def parts_of(method: str) -> tuple[str, str]:
    """Return the file and the function that a method names."""
    file, _, name = method.rpartition(":")
    if not (file.endswith(".py") and name.isidentifier()):
        raise InputError(f'{method!r} names no function. Give its file and its name, as in "methods.py:ridge".')
    return file, name


def own_function(path: str | Path, name: str, settings: Mapping[str, Any], seed: int) -> MappingFunction:
    """Run the file, and return its function with the settings fixed, and `random_seed` if it has that parameter."""
    module = sys.modules["_lexanchor_study"] = ModuleType("_lexanchor_study")  # dataclasses look their module up
    module.__file__ = str(path)
    try:
        # From the source itself: an import might take stale bytecode, and would write some.
        exec(compile(Path(path).read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} cannot be run: {type(error).__name__}: {error}") from error
    check_known("function", name, [each for each, value in vars(module).items() if callable(value)])
    parameters = signature(function := getattr(module, name))
    keywords = {**({"random_seed": seed} if "random_seed" in parameters.parameters else {}), **settings}
    try:
        parameters.bind_partial(None, None, **keywords)
    except TypeError as error:
        raise InputError(f"{name}{parameters} does not take these settings: {error}.") from None
    return partial(function, **keywords)
