"""Aligned word vectors and a bilingual dictionary from two monolingual corpora."""

import lazy_loader

# The public names are listed in __init__.pyi. They load on first use, so a look-up never waits for Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
