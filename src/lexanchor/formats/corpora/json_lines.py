"""JSON Lines, with a document in each record."""

import json
import re
from collections.abc import Iterator
from typing import Any

from lexanchor.core.errors import InputError
from lexanchor.formats.corpora.reading import Reading, lines_of
from lexanchor.formats.corpora.wikiextractor import without_html

OPENING = re.compile(r'\{\s*"[^"\n]*"\s*:')
# Wikipedia's search index, in which a line of indexing data stands before each page.
CIRRUS_OPENING = re.compile(r'\{\s*"index"\s*:\s*\{')
_TEXT_FIELDS = ("text", "content")


def read(reading: Reading) -> Iterator[str]:
    """Yield each record's text."""
    return (_text(line, number, reading.name) for number, line in lines_of(reading) if line)


def _text(line: str, number: int, path: str) -> str:
    try:
        record = json.loads(line, strict=False)
    except RecursionError:
        raise InputError(f"{path}, line {number}: the record is nested too deeply. Flatten or remove it.") from None
    except ValueError as error:
        raise InputError(
            f"{path}, line {number}: not valid JSON ({getattr(error, 'msg', error)}). "
            "JSON Lines holds one whole object on each line; check that the file is complete."
        ) from error
    if isinstance(record, dict) and _is_no_article(record):
        return ""
    field = next((name for name in _TEXT_FIELDS if name in record), None) if isinstance(record, dict) else None
    if field is None or not isinstance(record[field], str | None):
        raise InputError(f'{path}, line {number}: the record has no string named "text". Put the text in that field.')
    text = (record[field] or "").replace("\r\n", "\n").replace("\r", "\n") + "\n"
    if {"id", "url", "title"} <= record.keys() and "curid=" in str(record["url"]):  # WikiExtractor's JSON
        return without_html(text.removeprefix(f"{record['title']}\n"))
    return text


def _is_no_article(record: dict[str, Any]) -> bool:
    """Say whether a record is a Cirrus dump's indexing data, or its page outside the articles or without text."""
    if record.keys() == {"index"}:
        return isinstance(record["index"], dict)
    is_page = isinstance(record.get("namespace"), int) and not record.keys().isdisjoint(("wiki", "title"))
    return is_page and (record["namespace"] != 0 or "text" not in record)
