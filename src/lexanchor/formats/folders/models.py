"""Vectors folders and model folders."""

import csv
from collections.abc import Mapping
from dataclasses import asdict, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from lexanchor.core.alignment import Alignment, Reranker, SearchSpace
from lexanchor.core.deferred import Deferred, DeferredMapping
from lexanchor.core.diagnosis import Diagnosis
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError
from lexanchor.core.types import PathLike
from lexanchor.core.vectors import Vectors
from lexanchor.core.verdicts import Verdicts
from lexanchor.formats.dictionaries.stored import plain_verdicts, verdicts_from
from lexanchor.formats.folders import parts
from lexanchor.formats.folders.checksums import StoredFiles
from lexanchor.formats.folders.examples import CachedExamples, cache_examples
from lexanchor.formats.folders.lazy_json import LazyJson
from lexanchor.formats.folders.manifests import reading, writing
from lexanchor.formats.folders.parts import Plain

_PLAIN_FIELDS = ("method", "search_vocab", "settings", "inputs", "history")
_SIDES = ("source", "target")
_DIRECTIONS = {"forward": False, "reverse": True}


def save(
    value: Alignment | Vectors,
    path: PathLike,
    overwrite: bool = False,
    *,
    with_examples: bool = False,
    run_key: str | None = None,
) -> None:
    """Write a model folder, with the search spaces computed so far, or a vectors folder.

    By `run_key`, a run that is resumed knows the folder for its own result.
    """
    with writing(path, "vectors" if isinstance(value, Vectors) else "model", overwrite) as (folder, manifest):
        if isinstance(value, Vectors):
            manifest.update(parts.write_vectors_part(folder, value, with_examples), run_key=run_key)
        else:
            manifest.update(_write_model(folder, value, with_examples), run_key=run_key)


def load(path: PathLike) -> Alignment | Vectors:
    """Open a model folder as an `Alignment`, or a vectors folder as `Vectors`, by memory map.

    A large array is checked when it is first used, so damage to one raises `InputError` only then.

    Raises:
        InputError: The folder is missing, damaged, or of a newer format.
    """
    with reading(path, defer=True) as (folder, manifest):
        files = StoredFiles(folder, manifest["files"])
        if manifest["kind"] == "vectors":
            return parts.read_vectors_part(files, "", manifest)
        if manifest["kind"] == "model":
            return _read_model(files, manifest)
    remedy = "Give it to xnli evaluate." if manifest["kind"] == "classifier" else "Finish its run with --resume."
    raise InputError(f"{path} is a {manifest['kind']} folder, not a model or vectors. {remedy}")


def load_model(path: PathLike) -> Alignment:
    """Open a model folder."""
    value = load(path)
    if isinstance(value, Vectors):
        raise InputError(f"{path} holds one language's vectors, not a model. Make a model with train or map.")
    return value


def load_vectors(path: PathLike) -> Vectors:
    """Open a vectors folder."""
    value = load(path)
    if isinstance(value, Alignment):
        raise InputError(f"{path} is a model, not one language's vectors. Make those with embed or export.")
    return value


def _write_model(folder: Path, alignment: Alignment, with_examples: bool) -> Plain:
    transforms = {"source": alignment.source_transform, "target": alignment.target_transform}
    if alignment.pivot_transform is not None:
        transforms["pivot"] = alignment.pivot_transform
    if alignment.reverse_transforms is not None:
        transforms["reverse-source"], transforms["reverse-target"] = alignment.reverse_transforms
    arrays = folder / "arrays"
    arrays.mkdir()
    spaces = {name: space for name, reverse in _DIRECTIONS.items() if (space := alignment.stored_space(reverse))}
    for name, space in spaces.items():
        for field in fields(space):
            parts.write_array(arrays / f"{name}-{field.name}.npy", getattr(space, field.name))
    reranker = None
    if alignment.reranker is not None:
        reranker = {"parameters": dict(alignment.reranker.parameters), "arrays": list(alignment.reranker.arrays)}
        for name, array in alignment.reranker.arrays.items():
            parts.write_array(arrays / f"reranker-{name}.npy", array)
    with (folder / "dictionary.tsv").open("w", encoding="utf-8", newline="") as handle:
        csv.writer(handle, "excel-tab").writerows([("source", "target"), *alignment.dictionary.pairs])
    parts.write_seed(folder / "seed.json", alignment.seed)
    parts.write_json(folder / "verdicts.json", plain_verdicts(alignment.verdicts))
    for side, capitals in zip(_SIDES, alignment.capitals, strict=True):
        if capitals:
            parts.write_json(folder / f"{side}-capitals.json", dict(capitals))
    if with_examples and alignment.translated:
        parts.write_json(folder / "translated.json", dict(alignment.translated))
    return {
        "translated_sha256": None if with_examples else cache_examples(alignment.translated),
        "source": parts.write_vectors_part(folder / "source", alignment.source, with_examples),
        "target": parts.write_vectors_part(folder / "target", alignment.target, with_examples),
        "transforms": {name: parts.write_transform(arrays, name, steps) for name, steps in transforms.items()},
        "spaces": list(spaces),
        "reranker": reranker,
        "diagnosis": alignment.diagnosis and asdict(alignment.diagnosis),
        **{name: getattr(alignment, name) for name in _PLAIN_FIELDS},
    }


def _read_model(files: StoredFiles, manifest: Plain) -> Alignment:
    folder, steps = files.folder, manifest["transforms"]
    transforms = {name: parts.read_transform(files, f"arrays/{name}", kinds) for name, kinds in steps.items()}
    reverse = (transforms["reverse-source"], transforms["reverse-target"]) if "reverse-source" in transforms else None
    reranker = None
    if entry := manifest["reranker"]:
        named = {name: files.array(f"arrays/reranker-{name}.npy") for name in entry["arrays"]}
        reranker = Reranker(entry["parameters"], DeferredMapping(named))
    with (folder / "dictionary.tsv").open(encoding="utf-8", newline="") as handle:
        pairs = [(source, target) for source, target in csv.reader(handle, "excel-tab")][1:]
    seed = parts.read_seed(folder / "seed.json")
    if manifest["format_version"] == 1:  # where the seed held the verdicts too
        kept = manifest["keep_seed"]
        verdicts = Verdicts(seed.pairs if kept or seed.rejected else [], seed.rejected, kept)
    else:
        verdicts = verdicts_from(parts.read_json(folder / "verdicts.json"))
    cached = manifest.get("translated_sha256")
    alignment = Alignment(
        parts.read_vectors_part(files, "source/", manifest["source"]),
        parts.read_vectors_part(files, "target/", manifest["target"]),
        transforms["source"],
        transforms["target"],
        reverse_transforms=reverse,
        pivot_transform=transforms.get("pivot"),
        dictionary=Dictionary(pairs),
        seed=Dictionary(seed.pairs, guessed=seed.guessed),
        verdicts=verdicts,
        diagnosis=Diagnosis(**manifest["diagnosis"]) if manifest.get("diagnosis") else None,
        reranker=reranker,
        capitals=(_table(files, "source-capitals.json"), _table(files, "target-capitals.json")),
        translated=CachedExamples(cached, folder) if cached else _table(files, "translated.json"),
        **{name: manifest[name] for name in _PLAIN_FIELDS},
    )
    spaces = {}
    for name in manifest["spaces"]:
        stored = [files.array(f"arrays/{name}-{field.name}.npy") for field in fields(SearchSpace)]
        spaces[alignment.basis(_DIRECTIONS[name])] = partial(_search_space, stored)
    return replace(alignment, spaces=DeferredMapping(spaces))


def _table(files: StoredFiles, name: str) -> Mapping[str, Any]:
    return LazyJson((files.folder / name).read_bytes()) if name in files.signatures else {}


def _search_space(arrays: list[Deferred]) -> SearchSpace:
    return SearchSpace(*(array() for array in arrays))
