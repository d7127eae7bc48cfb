"""The running text of a file, whichever way it is wrapped."""

import html
import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from lexanchor.core.errors import InputError
from lexanchor.text.blocks import MAX_RECORD_CHARACTERS

_TEXT_FIELDS = ("text", "content")

_DUMP = re.compile(r"(<\?xml[^>]*>\s*)?<mediawiki\b")
_EXTRACTOR_DOCUMENT = re.compile(r"<doc(\s[^<>]*=.*)?>\s*$", re.MULTILINE)
_JSON_OBJECT = re.compile(r'\{\s*"[^"\n]*"\s*:')
_JSON_NAME = re.compile(r"\.(jsonl|ndjson)(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]{0,500}>")
_UNREADABLE = {
    re.compile(r"(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE): "a web page (HTML)",
    re.compile(r"<\?xml\b"): "XML, but not a Wikipedia dump",
    re.compile(r'\[\s*\{\s*"'): "a JSON array",
    re.compile(r"%PDF-|\{\\rtf"): "a formatted document",
}


def running_text(parts: Iterator[str], path: Path) -> Iterator[str]:
    """Return the text within the successive `parts` of a file. The first part tells the format."""
    head = next(parts, "")
    opening = head[:1000]
    if opening.count("\0") > max(2, len(opening) // 50):  # A stray one is only a separator.
        raise InputError(
            f"{path} holds zero bytes, so it is UTF-16 or not text. Pass --encoding utf-16 for the first; "
            "unpack a zip or tar archive and give its folder."
        )
    start = head.lstrip().lstrip("\ufeff").lstrip()
    whole = chain([head], parts)
    if _DUMP.match(start):
        from lexanchor.text.wikipedia import dump_articles  # Only dumps pay for importing the parser.

        return dump_articles(chain([start], parts), path)
    if _EXTRACTOR_DOCUMENT.match(start):
        return _extractor_documents(_lines(whole, path))
    for pattern, kind in _UNREADABLE.items():
        if pattern.match(start):
            raise InputError(
                f"{path} is {kind}. Give plain text, JSON Lines, a Wikipedia dump or WikiExtractor output."
            )
    if _JSON_OBJECT.match(start) or _JSON_NAME.search(path.name):
        return (_json_text(line, number, path) for number, line in enumerate(_lines(whole, path), 1))
    return whole


def _lines(parts: Iterator[str], path: Path) -> Iterator[str]:
    unfinished, number = "", 1
    for part in chain(parts, ["\n"]):
        *ended, rest = part.split("\n")
        for line in ended:
            # Files joined with `cat` have byte-order marks in the middle.
            yield (unfinished + line).lstrip("\ufeff").strip()
            unfinished, number = "", number + 1
        unfinished += rest
        if len(unfinished) > MAX_RECORD_CHARACTERS:
            raise InputError(
                f"{path}, line {number}: a record is longer than {MAX_RECORD_CHARACTERS:,} characters. "
                "Put one document on each line."
            )


def _extractor_documents(lines: Iterator[str]) -> Iterator[str]:
    opening_tag = ""
    for line in lines:
        if _EXTRACTOR_DOCUMENT.match(line):
            opening_tag = line
        elif line:
            if f'title="{line}"' not in opening_tag:
                yield _without_html(line) + "\n"
            opening_tag = ""


def _without_html(text: str) -> str:
    """Undo WikiExtractor's escapes, and remove the tags that it leaves behind."""
    return _TAG.sub(" ", html.unescape(text))


def _json_text(line: str, number: int, path: Path) -> str:
    if not line:
        return ""
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{path}, line {number}: not valid JSON ({getattr(error, 'msg', error)}). "
            "JSON Lines holds one whole object on each line; check that the file is complete."
        ) from error
    field = next((name for name in _TEXT_FIELDS if name in record), None) if isinstance(record, dict) else None
    if field is None or not isinstance(record[field], str | None):
        raise InputError(f'{path}, line {number}: the record has no string named "text". Put the text in that field.')
    text = (record[field] or "").replace("\r\n", "\n").replace("\r", "\n") + "\n"
    if {"id", "url", "title"} <= record.keys() and "curid=" in str(record["url"]):  # WikiExtractor's JSON
        return _without_html(text.removeprefix(f"{record['title']}\n"))
    return text
