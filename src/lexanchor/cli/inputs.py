"""Opening what the user names on the command line."""

from pathlib import Path

from lexanchor.core.alignment import Alignment
from lexanchor.formats.folders import load_model


def open_model(path: Path) -> Alignment:
    """Open a model folder."""
    return load_model(path)
