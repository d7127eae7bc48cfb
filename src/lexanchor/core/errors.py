"""Errors and warnings. Each message names the cause and the remedy."""

import importlib
import warnings
from types import ModuleType


class LexanchorError(Exception):
    """A failure that the command line reports without a traceback."""


class InputError(LexanchorError, ValueError):
    """A file, folder or setting that cannot be used."""


class EncodingError(InputError):
    """A file that is not in the encoding that it was read with."""


class TrainingError(LexanchorError):
    """A run that started and could not finish."""


class InputWarning(UserWarning):
    """The work goes on, but the user should know something about the input or the result."""


def warn(message: str) -> None:
    """Issue an `InputWarning`."""
    warnings.warn(message, InputWarning, stacklevel=3)


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say which extra installs it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"{purpose} needs the package {module}. Install lexanchor's '{extra}' extra: "
            f'pip install ".[{extra}]" in a checkout.'
        ) from error
