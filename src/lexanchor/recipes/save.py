"""Saving a model ready for look-ups."""

from lexanchor.core.alignment import Alignment
from lexanchor.core.run import start_run
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.folders import models
from lexanchor.formats.outputs import check_output
from lexanchor.retrieval.space import with_spaces


def save(value: Alignment | Vectors, path: PathLike, *, overwrite: bool = False, threads: int | None = None) -> None:
    """Write an `Alignment` as a model folder, or `Vectors` as a vectors folder. A failure replaces nothing.

    Raises:
        InputError: `path` exists, or cannot be written.
    """
    check_output(path, overwrite, folder=True)
    models.save(with_spaces(value, start_run(threads)) if isinstance(value, Alignment) else value, path, overwrite)
