"""Keeping words as text in CSV and TSV files, where a spreadsheet would compute or convert them."""

import re

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# The review page follows the same rule, so this pattern keeps to what JavaScript reads the same way.
CONVERTED_PATTERN = (
    "^'*(?:"
    "[-=+@]"  # formulas
    "|(?:true|false|#n/a|#[a-z/0]+[!?])$"
    "|(?!(?:0|[1-9][0-9]{0,10})$)"  # a short whole number is saved as it was typed
    "[$€£(.,]*[0-9][-0-9.,:/ %$€£)]*(?:e[-+]?[0-9]+|[ap]m?)?$"
    f"|[0-9]+[-/ ]?{_MONTH}[-/ 0-9]*$"
    f"|{_MONTH}[-/ ]?[0-9][-/, 0-9]*$"
    ")"
)
_CONVERTED = re.compile(CONVERTED_PATTERN, re.IGNORECASE | re.ASCII)


def protect(text: str) -> str:
    """Put an apostrophe before a formula, or anything that would become a number, date or truth value."""
    return f"'{text}" if _CONVERTED.match(text) else text


def unprotect(text: str) -> str:
    """Undo `protect`. Other apostrophes, as in 'tis, stay."""
    return text[1:] if text.startswith("'") and _CONVERTED.match(text) else text
