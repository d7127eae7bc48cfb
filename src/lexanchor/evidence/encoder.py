"""Evidence from a pretrained multilingual encoder, which gives each word a vector in one space for all languages."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexanchor.core.run import Run
from lexanchor.core.transform import unit_rows
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.encoder_model import WordEncoder
from lexanchor.evidence.vocabulary import Vocabulary
from lexanchor.kernels.pair_products import pair_products


@dataclass(frozen=True, eq=False)
class EncodedWords:
    arrays: Mapping[str, NDArray[Any]]


class Encoder:
    def __init__(self, name: str) -> None:
        self.name = name
