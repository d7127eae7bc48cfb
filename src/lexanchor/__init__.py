"""Aligned word vectors and a bilingual dictionary from two monolingual corpora."""

from inspect import isfunction as _is_function

import lazy_loader

from lexanchor.core.argument_types import with_checked_types as _with_checked_types

# The public names are listed in __init__.pyi. They load on first use, so a look-up never waits for Numba.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    found = _load(name)
    globals()[name] = _with_checked_types(found) if _is_function(found) else found
    return globals()[name]
