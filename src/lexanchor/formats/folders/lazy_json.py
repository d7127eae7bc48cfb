"""A JSON object that is parsed on first use."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any


class LazyJson(Mapping[str, Any]):
    """Spares look-ups the parsing of tables that they do not need. It takes bytes, since files can move."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def read(self) -> bytes:
        """Return the JSON."""
        return self._data

    @cached_property
    def _table(self) -> dict[str, Any]:
        return dict(json.loads(self.read()))

    def __getitem__(self, key: str) -> Any:
        return self._table[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)
