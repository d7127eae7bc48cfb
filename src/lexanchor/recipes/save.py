"""Saving a model ready for look-ups."""

from lexanchor.core.alignment import Alignment
from lexanchor.core.run import start_run
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.folders import models
from lexanchor.formats.outputs import check_output
from lexanchor.retrieval.space import with_spaces


def save(
    value: Alignment | Vectors,
    path: PathLike,
    *,
    overwrite: bool = False,
    with_examples: bool = False,
    threads: int | None = None,
) -> None:
    """Write an `Alignment` as a model folder, or `Vectors` as a vectors folder. A failure replaces nothing.

    The example sentences go to the user's own cache. `with_examples` puts them in the folder, for whoever gets it.

    Raises:
        InputError: `path` exists, or cannot be written.
    """
    check_output(path, overwrite, folder=True)
    ready = with_spaces(value, start_run(threads)) if isinstance(value, Alignment) else value
    models.save(ready, path, overwrite, with_examples=with_examples)
