"""JSON Lines, with a document in each record."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from lexanchor.core.errors import InputError
from lexanchor.formats.corpora.records import lines_of
from lexanchor.formats.corpora.wikiextractor import without_html

OPENING = re.compile(r'\{\s*"[^"\n]*"\s*:')
_TEXT_FIELDS = ("text", "content")


def read(parts: Iterator[str], path: Path) -> Iterator[str]:
    """Yield each record's text."""
    return (_text(line, number, path) if line else "" for number, line in enumerate(lines_of(parts, path), 1))


def _text(line: str, number: int, path: Path) -> str:
    try:
        record = json.loads(line, strict=False)
    except RecursionError:
        raise InputError(f"{path}, line {number}: the record is nested too deeply. Flatten or remove it.") from None
    except ValueError as error:
        raise InputError(
            f"{path}, line {number}: not valid JSON ({getattr(error, 'msg', error)}). "
            "JSON Lines holds one whole object on each line; check that the file is complete."
        ) from error
    field = next((name for name in _TEXT_FIELDS if name in record), None) if isinstance(record, dict) else None
    if field is None or not isinstance(record[field], str | None):
        raise InputError(f'{path}, line {number}: the record has no string named "text". Put the text in that field.')
    text = (record[field] or "").replace("\r\n", "\n").replace("\r", "\n") + "\n"
    if {"id", "url", "title"} <= record.keys() and "curid=" in str(record["url"]):  # WikiExtractor's JSON
        return without_html(text.removeprefix(f"{record['title']}\n"))
    return text
