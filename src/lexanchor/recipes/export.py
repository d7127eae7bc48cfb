"""Writing aligned vectors for other programs."""

from contextlib import ExitStack
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice
from lexanchor.core.errors import InputError, warn
from lexanchor.core.failure import warn_if_failed
from lexanchor.core.transform import Transform
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.formats.outputs import new_file
from lexanchor.formats.vectors.files import dump_vectors
from lexanchor.formats.vectors.table import FORMATS, FormatName

Space: TypeAlias = Literal["retrieval", "pivot"]


def export(
    alignment: Alignment,
    folder: PathLike,
    *,
    space: Space = "retrieval",
    format: FormatName = "text",
    overwrite: bool = False,
) -> tuple[Path, Path]:
    """Write source.vec and target.vec (or .bin) in word2vec's format, and return their paths.

    A model that failed to align also gets FAILED.vec.txt (or FAILED.bin.txt), which stays until they are replaced.

    Args:
        alignment: The model.
        folder: Made if it is missing. Other files in it are left alone.
        space: "retrieval" is where look-ups happen. "pivot" leaves the target untouched, so that the exports of
            several languages with one target share a space.
        format: "text" or "binary".
        overwrite: Replace the two files if they exist.
    """
    check_choice("space", space, get_args(Space))
    check_choice("format", format, FORMATS)
    transforms = _transforms(alignment, space)
    suffix = FORMATS[format].suffixes[0]
    paths = (Path(folder) / f"source{suffix}", Path(folder) / f"target{suffix}")
    notice = Path(folder) / f"FAILED{suffix}.txt"
    failure = warn_if_failed(alignment)
    # Neither file is replaced until both are written, so a failure cannot leave sides of two models together.
    with ExitStack() as stack:
        drafts = [stack.enter_context(new_file(path, overwrite)) for path in paths]
        if failure:  # entered last, so it is in place before the vectors are
            text = f"{paths[0].name} and {paths[1].name} are not aligned. {failure}\n"
            stack.enter_context(new_file(notice, overwrite)).write_text(text, "utf-8")
        for vectors, transform, draft in zip(alignment.sides(), transforms, drafts, strict=True):
            dump_vectors(Vectors(vectors.words, transform.apply(vectors.matrix)), draft, format)
    if not failure:
        notice.unlink(missing_ok=True)
    if space == "retrieval" and alignment.reverse_transforms is not None:
        warn("This model has a space for each direction; the export is the one for source-to-target look-ups.")
    return paths


def _transforms(alignment: Alignment, space: Space) -> tuple[Transform, Transform]:
    if space == "retrieval":
        return alignment.transforms()
    if alignment.pivot_transform is None:
        raise InputError(
            f"This {alignment.method} model has no pivot space, because it has no map onto the untouched target. "
            "Export it with --space retrieval."
        )
    return alignment.pivot_transform, Transform()
