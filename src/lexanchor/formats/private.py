"""What is kept for the user alone, apart from the results that they may share."""

from pathlib import Path

from platformdirs import user_cache_path


def private_path(kind: str, name: str, *, create: bool = False) -> Path:
    """Return the place of a file in the user's cache, and with `create` make its folder, which others cannot open."""
    folder = user_cache_path("lexanchor") / kind
    if create:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder / name
