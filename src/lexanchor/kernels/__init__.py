"""Compiled loops over plain arrays."""

from lexanchor.kernels.cache_folder import ensure_cache_folder

ensure_cache_folder()
