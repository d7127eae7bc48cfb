"""The markup within a program's messages."""

import html
import re

_TAG = r"</?[A-Za-z][\w:-]*(?:\s+[\w:-]+=[^<>]*)?\s*/?>"
_PRINTF = r"%(?:\d+\$|\(\w+\))?[-+#0]*(?:\d+|\*)?(?:\.(?:\d+|\*))?(?:hh?|ll?|z)?[sdiufgxXc](?![a-z])|(?<!\w)%\d\b(?!\$)"
_PLACEHOLDER = r"[%$]?\{\{?[\w.:!]*\}\}?"
_MARKUP = re.compile(f"{_TAG}|{_PRINTF}|{_PLACEHOLDER}")


def without_markup(message: str) -> str:
    """Blank out tags and placeholders such as <b>, %s and {name}, which are words of neither language."""
    return html.unescape(_MARKUP.sub(" ", message)) if re.search("[<%{&]", message) else message
