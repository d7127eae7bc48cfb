"""`lexanchor info`."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import typer

import lexanchor
from lexanchor.cli import options
from lexanchor.core.alignment import Alignment
from lexanchor.core.vectors import Vectors


def info(model: options.Model, as_json: options.Json = False) -> None:
    """Show a model's sizes, settings, evidence and weights, and how good it is likely to be."""
    loaded = lexanchor.load(model)
    values = _model(loaded) if isinstance(loaded, Alignment) else {**_side(loaded), "settings": loaded.settings}
    if as_json:
        typer.echo(json.dumps(values, ensure_ascii=False, indent=2))
        return
    if isinstance(loaded, Alignment):
        unknown = "This model has no diagnosis. lexanchor rerank gives it one."
        typer.echo(f"{loaded.diagnosis.summary if loaded.diagnosis else unknown}\n")
    typer.echo("\n".join(_lines(values)))


def _side(vectors: Vectors) -> dict[str, Any]:
    return {
        "language": vectors.text.language,
        "words": len(vectors),
        "tokens": None if vectors.counts is None else int(vectors.counts.sum()),
        "dim": vectors.dim,
        "lemmatizer": vectors.text.lemmatizer,
    }


def _model(model: Alignment) -> dict[str, Any]:
    diagnosis = asdict(model.diagnosis) if model.diagnosis else dict.fromkeys(("outcome", "estimated_p_at_1", "advice"))
    return {
        "method": model.method,
        **diagnosis,
        "source": _side(model.source),
        "target": _side(model.target),
        "pairs": {
            "induced": len(model.dictionary),
            "seed": len(model.seed),
            "accepted": len(model.verdicts.accepted),
            "rejected": len(model.verdicts.rejected),
        },
        "settings": model.settings,
        "evidence": model.reranker.parameters.get("weights", {}) if model.reranker else {},
    }


def _lines(values: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from [f"{indent}{name}:", *_lines(value, indent + "  ")] if value else ()
        elif value not in (None, ""):
            yield f"{indent}{name}: {f'{value:.3g}' if isinstance(value, float) else value}"
