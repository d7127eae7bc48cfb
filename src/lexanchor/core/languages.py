"""The language and script that an ISO 639 or BCP 47 code stands for."""

import re
from functools import cache
from typing import Any


@cache
def language_keys(language: str | None) -> tuple[str, ...]:
    """Return the keys under which a table may hold the language, the most particular first.

    "pes_IR" gives pes-Arab, pes, fa-Arab and fa. A label that is no code gives itself.
    """
    written = re.split(r"[-_.@]", (language or "").strip().lower())[0]
    if (parsed := _parsed(language)) is None:
        return (written,) if written else ()
    broader = [tag.partition("-")[0] for tag in parsed.broader_tags()]
    own = [written] if "-" not in str(language) or written == parsed.language else []  # zh-yue is not zh first.
    codes = dict.fromkeys(code for code in (*own, parsed.language, *broader, written) if code != "und")
    return tuple(key for code in codes for key in (f"{code}-{script_of(language)}", code))


def key_among(language: str | None, known: Any) -> str | None:
    """Return the most particular of the language's keys that is in `known`."""
    if language in known:
        return language
    return next((key for key in language_keys(language) if key in known), None)


def standard_code(language: str | None) -> str | None:
    """Return the language's shortest ISO 639 code, or None for a label that is no code."""
    parsed = _parsed(language)
    return parsed and parsed.language


def writing_key_among(language: str | None, known: Any) -> str | None:
    """Like `key_among`, or else by its macrolanguage: Egyptian Arabic has the letters of Arabic, if not its lemmas."""
    if (key := key_among(language, known)) or not (code := standard_code(language)):
        return key
    from langcodes.data_dicts import MACROLANGUAGES

    macro, script = MACROLANGUAGES.get(code), script_of(language)
    return key_among(f"{macro}-{script}" if script else macro, known) if macro else None


@cache
def script_of(language: str | None) -> str | None:
    """Return the script that the code states or, by CLDR, that its language usually has, such as "Cyrl"."""
    from langcodes.data_dicts import LIKELY_SUBTAGS

    if (parsed := _parsed(language)) is None:
        return None
    # For a language that CLDR lacks, `maximize` would guess Latin.
    likely = (LIKELY_SUBTAGS[tag] for tag in parsed.broader_tags() if tag in LIKELY_SUBTAGS and tag[:3] != "und")
    return parsed.script or next((tag.split("-")[1] for tag in likely), None)


@cache
def _parsed(language: str | None) -> Any:
    if not language:
        return None
    import langcodes  # Kept off the path of a look-up, which has the model's own rules.

    try:
        parsed = langcodes.Language.get(re.split(r"[.@]", language.strip())[0])
    except ValueError:
        return None
    return parsed if parsed.language and langcodes.Language.make(parsed.language).is_valid() else None
