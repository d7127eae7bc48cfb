"""Evidence from a pretrained multilingual encoder, which gives each word a vector in one space for all languages."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class EncodedWords:
    arrays: Mapping[str, NDArray[Any]]


class Encoder:
    def __init__(self, name: str) -> None:
        self.name = name
