"""A program's translated messages, as a gettext catalogue: .po or .mo."""

import io
import re
import struct
from collections.abc import Iterator
from typing import Any, BinaryIO

import polib

from lexanchor.core.errors import InputError
from lexanchor.formats.parallel.markup import without_markup
from lexanchor.formats.parallel.pairs import Pair, Reading
from lexanchor.formats.parallel.sides import Unit, Version, choose_sides
from lexanchor.formats.streams import as_text

_COMPILED = rb"\A(\xde\x12\x04\x95|\x95\x04\x12\xde)"
OPENING = _COMPILED + rb'|(?m:^msgid\s+")'
# The mark of a menu's shortcut key: &File, _File or, in Chinese and Japanese, (&F).
_SHORTCUT = re.compile(r"\([&_]\w\)|[&_](?=[^\W\d_])")


def read(stream: BinaryIO, reading: Reading) -> Iterator[Pair]:
    """Yield the messages whose translation is neither fuzzy nor obsolete."""
    return choose_sides(_units(_catalogue(stream.read(), reading)), reading)


def _catalogue(data: bytes, reading: Reading) -> Any:
    try:
        if re.match(_COMPILED, data):
            return polib.mofile(data)
        declared = re.search(rb"Content-Type:[^\n]*?charset=(?!CHARSET)([\w-]+)", data)
        with as_text(io.BytesIO(data), reading.path, declared[1].decode() if declared else reading.encoding) as text:
            # polib breaks lines at these too, and takes a text of one line for a file's name.
            return polib.pofile(re.sub("[\v\f\x1c-\x1e\x85\u2028\u2029]", " ", text.read()) + "\n")
    except InputError:
        raise
    except (OSError, ValueError, IndexError, struct.error) as error:
        raise InputError(f"{reading.path} is not a valid gettext catalogue ({error}). Check it with msgfmt.") from error


def _units(catalogue: Any) -> Iterator[Unit]:
    original = Version("msgid", catalogue.metadata.get("X-Source-Language") or None, usually="en")
    translation = Version("msgstr", catalogue.metadata.get("Language") or None)
    for number, entry in enumerate(catalogue, 1):
        if entry.obsolete or "fuzzy" in getattr(entry, "flags", ()):
            continue
        forms = [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
        # Which of a language's plural forms is its singular depends on the language, but it is usually the first.
        for pair in zip((entry.msgid, entry.msgid_plural), forms, strict=False):
            place = getattr(entry, "linenum", None) or f"message {number}"
            yield place, dict(zip((original, translation), map(_plain, pair), strict=True))


def _plain(message: str) -> str:
    message = without_markup(message)
    # A message has one shortcut. Several underscores, or one in a long message, belong to a name.
    if len(marks := _SHORTCUT.findall(message)) == 1 and not (marks == ["_"] and len(message.split()) > 4):
        return _SHORTCUT.sub("", message)
    return message
