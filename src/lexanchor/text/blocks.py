"""Regrouping text into blocks of bounded size that end between tokens."""

from collections.abc import Iterable, Iterator

import regex

from lexanchor.core.errors import InputError
from lexanchor.text.forms import SEPARATORS

BLOCK_CHARACTERS = 1 << 19
# Far above the longest URL, or the longest paragraph of unsegmented Chinese.
MAX_TOKEN_CHARACTERS = 100_000

# Where a long line is cut, best first; (?r) searches from the end. Sentence splitting and the Moses rules look
# across the space after punctuation, never across the one after a letter.
_CUTS = [regex.compile(f"(?r){cut}") for cut in (rf"\w[{SEPARATORS}]", r"[，、]", rf"[{SEPARATORS}。！？]")]


def blocks_of(parts: Iterable[str], name: str) -> Iterator[str]:
    """Yield the concatenated `parts` again, cut at line ends where possible. The last block ends a line."""
    held: list[str] = []
    size = 0
    for part in parts:
        held.append(part)
        size += len(part)
        if size >= BLOCK_CHARACTERS:
            text = "".join(held)
            cut = _last_cut(text)
            if len(text) - cut > MAX_TOKEN_CHARACTERS:
                raise token_too_long(name, text[cut:])
            yield text[:cut]
            held, size = [text[cut:]], 0
    yield "".join(held) + "\n"


def token_too_long(name: str, token: str) -> InputError:
    """Return the error for a token past the limit."""
    return InputError(
        f"{name} has over {MAX_TOKEN_CHARACTERS:,} characters without a space, starting {token[:30]!r}. "
        "Check that it is running text, and remove embedded data."
    )


def _last_cut(text: str) -> int:
    earliest = max(0, len(text) - MAX_TOKEN_CHARACTERS - 1)
    if (line_end := text.rfind("\n", earliest)) >= 0:
        return line_end + 1
    for pattern in _CUTS:
        if found := pattern.search(text, earliest):
            return found.end()
    return 0
