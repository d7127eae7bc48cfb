"""The baseline that takes only the words of two sets of vectors, and gives them a multilingual encoder's vectors."""

import os
from dataclasses import asdict, dataclass, replace
from typing import Self, get_args

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.core.checks import check_choice
from lexanchor.core.errors import InputError, import_extra
from lexanchor.core.run import ALL_CORES, Run
from lexanchor.core.vectors import Vectors
from lexanchor.evidence.encoder_model import WordEncoder
from lexanchor.mapping.normalization import Normalization, normalizer


@dataclass(frozen=True, kw_only=True)
class EncoderSettings:
    """Settings of the encoder alone.

    Attributes:
        model: A sentence-transformers model's name or folder.
        normalize: "unit" length, or "center", which also takes out each language's mean.
    """

    model: str = "sentence-transformers/LaBSE"
    normalize: Normalization = "center"

    def __post_init__(self) -> None:
        if not isinstance(self.model, str | os.PathLike) or not self.model:
            raise InputError(f"model is a sentence-transformers model's name or folder, not {self.model!r}.")
        object.__setattr__(self, "model", os.fspath(self.model))  # settings are stored as JSON
        check_choice("normalize", self.normalize, [name for name in get_args(Normalization) if name != "none"])

    def planned(self, self_learning: bool) -> Self:
        """Refuse a missing extra before any vectors are read."""
        import_extra("sentence_transformers", "encoder", "The method encoder")
        return self


def encoder_alone(source: Vectors, target: Vectors, settings: EncoderSettings, run: Run = ALL_CORES) -> Alignment:
    """Return an alignment of the same words, each encoded on its own."""
    matrix = WordEncoder(settings.model, run)([*source.words, *target.words]).astype(np.float32)
    x, z = (
        replace(side, matrix=rows, outputs=None, settings={"encoder": settings.model})
        for side, rows in ((source, matrix[: len(source)]), (target, matrix[len(source) :]))
    )
    to_x, to_z = (normalizer(side.matrix, settings.normalize) for side in (x, z))
    return Alignment(x, z, to_x, to_z, method="encoder", settings=asdict(settings))
