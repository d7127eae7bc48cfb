"""The nouns as manifest entries and files inside a folder."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO, cast

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.corpus import Corpus
from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError
from lexanchor.core.orthography import Orthography
from lexanchor.core.text_settings import STORED_TABLE, TextSettings
from lexanchor.core.transform import Multiply, Step, Subtract, Transform, Unit
from lexanchor.core.vectors import Vectors
from lexanchor.formats.folders.checksums import StoredFiles
from lexanchor.formats.folders.examples import CachedExamples, cache_examples
from lexanchor.formats.folders.lazy_json import LazyJson

Plain = dict[str, Any]

_STEPS: dict[str, type[Step]] = {"unit": Unit, "subtract": Subtract, "multiply": Multiply}


def write_json(path: Path, value: object, indent: int | None = None) -> None:
    """Write JSON; NumPy numbers become plain ones."""
    # Streamed, since a word list may be long. A file name that is not UTF-8 becomes JSON's own \u escapes.
    with path.open("w", encoding="utf-8", errors="backslashreplace") as handle:
        json.dump(value, handle, ensure_ascii=False, indent=indent, default=lambda number: number.tolist())
        handle.write("\n")


def read_json(path: Path) -> Any:
    """Read JSON."""
    return json.loads(path.read_bytes())


def write_array(path: Path, array: NDArray[Any]) -> None:
    """Write a .npy file."""
    with path.open("wb") as handle:
        # Given only `write`, NumPy saves in pieces, between which Ctrl-C is felt, and copies no strided array whole.
        np.save(cast(BinaryIO, SimpleNamespace(write=handle.write)), array, allow_pickle=False)


def read_array(path: Path) -> NDArray[Any]:
    """Open a .npy file by memory map. Changes to the array never reach the file."""
    return np.asarray(np.load(path, mmap_mode="c", allow_pickle=False))


def _write_vocabulary(folder: Path, vocabulary: Vectors | Corpus) -> Plain:
    text = vocabulary.text
    folder.mkdir(exist_ok=True)
    write_json(folder / "words.json", list(vocabulary.words), indent=0)
    entry = {field.name: getattr(text, field.name) for field in fields(text) if field.name != "lemma_table"}
    rules = text.orthography
    entry["orthography"] = asdict(rules) if isinstance(rules, Orthography) else os.fspath(rules)
    if text.lemma_table is not None:
        # Sorted, since forms in the order in which they were met would spell out the opening of the text.
        write_json(folder / "lemmas.json", dict(sorted(text.lemma_table.items())))
        entry["lemmatizer"] = STORED_TABLE
    elif callable(text.lemmatizer):
        raise InputError("A lemmatiser that is a Python callable can be saved only with its `lemma_table`.")
    return entry


def _read_text(folder: Path, entry: Plain) -> TextSettings:
    stored = entry["lemmatizer"] == STORED_TABLE
    rules = entry.get("orthography", "none")  # Earlier releases had none.
    entry = {**entry, "orthography": Orthography(**rules) if isinstance(rules, dict) else rules}
    return TextSettings(**entry, lemma_table=LazyJson((folder / "lemmas.json").read_bytes()) if stored else None)


def write_vectors_part(folder: Path, vectors: Vectors, with_examples: bool) -> Plain:
    """Write vectors into a folder, and return their manifest entry."""
    text = _write_vocabulary(folder, vectors)
    if with_examples:
        write_json(folder / "examples.json", dict(vectors.examples))
    arrays = {name: getattr(vectors, name) for name in ("matrix", "counts", "outputs")}
    arrays = {name: array for name, array in arrays.items() if array is not None}
    for name, array in arrays.items():
        write_array(folder / f"{name}.npy", array)
    return {
        "words": len(vectors),
        "dim": vectors.dim,
        "arrays": list(arrays),
        "text": text,
        "examples_sha256": None if with_examples else cache_examples(vectors.examples),
        "settings": dict(vectors.settings),
    }


def read_vectors_part(files: StoredFiles, prefix: str, entry: Plain) -> Vectors:
    """Undo `write_vectors_part`, for the files whose names start with `prefix`."""
    folder = files.folder / prefix
    arrays = {name: files.array(f"{prefix}{name}.npy") for name in entry["arrays"]}
    examples: Mapping[str, Any] = {}
    if f"{prefix}examples.json" in files.signatures:
        examples = LazyJson((folder / "examples.json").read_bytes())
    elif entry["examples_sha256"]:
        examples = CachedExamples(entry["examples_sha256"], folder)
    return Vectors(
        read_json(folder / "words.json"),
        arrays["matrix"],
        arrays.get("counts"),
        arrays.get("outputs"),
        text=_read_text(folder, entry["text"]),
        examples=examples,
        settings=entry["settings"],
    )


def write_corpus_part(folder: Path, corpus: Corpus) -> Plain:
    """Write an encoded corpus into a folder, and return its manifest entry."""
    text = _write_vocabulary(folder, corpus)
    write_json(folder / "examples.json", dict(corpus.examples))
    for name, array in (("counts", corpus.count_array), ("tokens", corpus.tokens), ("offsets", corpus.offsets)):
        write_array(folder / f"{name}.npy", array)
    return {"text": text}


def read_corpus_part(folder: Path, entry: Plain) -> Corpus:
    """Undo `write_corpus_part`."""
    counts = zip(read_json(folder / "words.json"), read_array(folder / "counts.npy").tolist(), strict=True)
    tokens, offsets = (np.load(folder / f"{name}.npy", mmap_mode="r") for name in ("tokens", "offsets"))
    examples = LazyJson((folder / "examples.json").read_bytes())
    return Corpus(dict(counts), tokens, offsets, _read_text(folder, entry["text"]), examples)


def write_transform(folder: Path, name: str, transform: Transform) -> list[str]:
    """Write a transform's arrays, and return the names of its steps."""
    for place, step in enumerate(transform.steps):
        if not isinstance(step, Unit):
            write_array(folder / f"{name}-{place}.npy", step.array)
    return [type(step).__name__.lower() for step in transform.steps]


def read_transform(files: StoredFiles, name: str, kinds: list[str]) -> Transform:
    """Undo `write_transform`."""
    return Transform(
        tuple(
            Unit() if kind == "unit" else _STEPS[kind](files.array(f"{name}-{place}.npy")())  # type: ignore[call-arg]
            for place, kind in enumerate(kinds)
        )
    )


def write_seed(path: Path, seed: Dictionary) -> None:
    """Write a user's pairs and rejections."""
    write_json(path, {"pairs": seed.pairs, "rejected": seed.rejected, "guessed": sorted(seed.guessed)})


def read_seed(path: Path) -> Dictionary:
    """Undo `write_seed`."""
    stored = read_json(path)
    pairs, rejected, guessed = (
        [(source, target) for source, target in stored.get(name, ())] for name in ("pairs", "rejected", "guessed")
    )
    return Dictionary(pairs, rejected, guessed=frozenset(guessed))
