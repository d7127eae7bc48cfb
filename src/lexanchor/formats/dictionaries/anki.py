"""Anki's notes in plain text: a table below lines of settings, such as #separator:tab."""

import re
from typing import BinaryIO

from lexanchor.core.dictionary import Dictionary
from lexanchor.core.errors import InputError
from lexanchor.formats.dictionaries.reading import Reading
from lexanchor.formats.dictionaries.tabular import table_pairs
from lexanchor.formats.tables.delimited import split_table, table_text

_SETTING = r"#((?i:separator|html|tags|columns|notetype|deck|if matches|(?:notetype|deck|tags|guid) column)):(.*)\n"
_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "space": " ", "pipe": "|", "colon": ":"}


def recognises(start: bytes) -> bool:
    """Whether a file begins with one of Anki's settings."""
    return re.match(_SETTING.encode(), start) is not None


def read(stream: BinaryIO, reading: Reading) -> Dictionary:
    """Read the fields of the notes, and not the columns that the settings name."""
    text = table_text(stream, reading.path, reading.encoding)
    opening = re.match(f"(?:{_SETTING})*+", text)
    found = re.findall(_SETTING, opening[0].lower() if opening else "")
    settings = dict(found)
    named = settings.get("separator", "tab")
    separator = _SEPARATORS.get(named.strip().lower(), named)
    columns = [number.strip() for name, number in found if name.endswith(" column")]
    if separator not in _SEPARATORS.values() or not all(re.fullmatch("[0-9]{1,4}", each) for each in columns):
        raise InputError(
            f"{reading.path}: a separator or column in its opening lines is not one of Anki's. Export it again."
        )
    # Blank lines in their place keep the rows' numbers.
    table = split_table("\n" * len(found) + text[opening.end() if opening else 0 :], separator, reading.path)
    return table_pairs(table, reading, [int(number) - 1 for number in columns])
