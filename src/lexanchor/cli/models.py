"""The MODEL of a command, in whose place two aligned vector files may stand."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from lexanchor.core.alignment import Alignment
from lexanchor.core.errors import InputError
from lexanchor.formats.folders.models import load_model
from lexanchor.formats.outputs import MANIFEST
from lexanchor.mapping.given import exported_sides, from_aligned

_PANEL = "Two aligned vector files"
Model = Annotated[
    Path, Argument(metavar="MODEL", help="A model folder, or the source's file of two that are aligned already.")
]
Target = Annotated[Path | None, Argument(metavar="[TGT_VECTORS]", help="The target's file of the two.")]
SourceLanguage = Annotated[
    str | None, Option("--src-lang", help="Source language code, for lemmas.", rich_help_panel=_PANEL)
]
TargetLanguage = Annotated[
    str | None, Option("--tgt-lang", help="Target language code, for lemmas.", rich_help_panel=_PANEL)
]
MaxVocab = Annotated[
    int | None, Option("--max-vocab", min=1, help="Read only this many frequent words.", rich_help_panel=_PANEL)
]


def is_one_side(path: Path) -> bool:
    """Say whether a path is one language's vectors, so that the next argument must be the other's."""
    if path.is_dir():
        return (path / MANIFEST).is_file() and not (path / "source").is_dir()
    return path.exists()


def open_model(
    model: Path,
    target: Path | None,
    src_lang: str | None,
    tgt_lang: str | None,
    max_vocab: int | None,
    encoding: str = "utf-8",
) -> Alignment:
    """Open a model folder, two aligned vector files, or the folder of two that `export` wrote."""
    if files := exported_sides(model) if target is None else (model, target):
        if target is not None and model.is_dir() and not is_one_side(model):
            raise InputError(f"{model} is not one language's vectors, so {target} is an argument too many.")
        return from_aligned(*files, src_lang=src_lang, tgt_lang=tgt_lang, max_vocab=max_vocab, encoding=encoding)
    if model.is_file():
        raise InputError(f"{model} is one file. Give a model folder, or two aligned vector files.")
    alignment = load_model(model)
    if src_lang or tgt_lang or max_vocab:
        raise InputError("--src-lang, --tgt-lang and --max-vocab are for vector files. A model has its own.")
    return alignment
