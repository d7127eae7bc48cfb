"""Writing aligned vectors for other programs."""

import os
from contextlib import ExitStack
from pathlib import Path

from lexanchor.core.alignment import Space
from lexanchor.core.checks import check_choice
from lexanchor.core.errors import InputError, warn
from lexanchor.core.failure import warn_if_failed
from lexanchor.core.types import PathLike
from lexanchor.formats.outputs import check_output, new_file
from lexanchor.formats.vectors.files import dump_vectors
from lexanchor.formats.vectors.table import FORMATS, FormatName, exported_files, output_format
from lexanchor.mapping.given import ModelLike, as_model


def export(
    alignment: ModelLike,
    folder: PathLike | tuple[PathLike, PathLike],
    *,
    space: Space = "retrieval",
    format: FormatName | None = None,
    overwrite: bool = False,
) -> tuple[Path, Path]:
    """Write the aligned vectors in word2vec's format, and return the source's and the target's path.

    Vector files cannot hold a reranker, and a warning says so. A model that failed to align also gets a text file
    that says that, which stays until the vectors are replaced.

    Args:
        alignment: The model.
        folder: Gets source.vec and target.vec (or .bin); other files in it are left alone. Or a pair of file names.
        space: As in `Alignment.aligned`. "reranked" keeps most of the reranker's accuracy.
        format: "text" or "binary"; by default what a file's name promises, or else text.
        overwrite: Replace the two files if they exist.
    """
    paths, notice = _places(folder, format)
    formats = [output_format(path, format) for path in paths]
    for path in paths:
        check_output(path, overwrite)
    alignment = as_model(alignment)
    sides = alignment.aligned(space)
    failure = warn_if_failed(alignment)
    # Neither file is replaced until both are written, so a failure cannot leave sides of two models together.
    with ExitStack() as stack:
        drafts = [stack.enter_context(new_file(path, overwrite)) for path in paths]
        if failure:  # entered last, so it is in place before the vectors are
            text = f"{paths[0].name} and {paths[1].name} are not aligned. {failure}\n"
            stack.enter_context(new_file(notice, overwrite)).write_text(text, "utf-8")
        for vectors, draft, its_format in zip(sides, drafts, formats, strict=True):
            dump_vectors(vectors, draft, its_format)
    if not failure:
        notice.unlink(missing_ok=True)
    if space != "pivot" and alignment.reverse_transforms is not None:
        warn("This model has a space for each direction; the export is the one for source-to-target look-ups.")
    if space != "reranked" and alignment.reranker is not None and not failure:
        warn(
            "The reranker stays behind: these vectors translate as --retrieval csls or cosine does, which is often "
            "far worse than the model. --space reranked folds most of its gain into them."
        )
    return paths


def _places(output: PathLike | tuple[PathLike, PathLike], format: str | None) -> tuple[tuple[Path, Path], Path]:
    """Return the two files, and the place of the notice of a failed model."""
    check_choice("format", format or "text", FORMATS)
    if isinstance(output, str | os.PathLike):
        paths = exported_files(output, format or "text")
        return paths, Path(output) / f"FAILED{paths[0].suffix}.txt"
    named = output if isinstance(output, tuple | list) else ()
    if len(named) != 2 or not all(isinstance(name, str | os.PathLike) for name in named):
        raise InputError("export writes to a folder, or to a pair of files: the source's and the target's.")
    source, target = map(Path, named)
    if str(source.resolve()).casefold() == str(target.resolve()).casefold():
        raise InputError(f"{source} cannot hold both languages. Name two files.")
    return (source, target), source.with_name(f"{source.name}.FAILED.txt")
