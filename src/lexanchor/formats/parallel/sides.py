"""Choosing the source and the target among the versions that a file holds of each sentence."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from langcodes import Language, LanguageTagError
from langcodes.data_dicts import MACROLANGUAGES

from lexanchor.core.errors import InputError
from lexanchor.formats.parallel.pairs import Pair, Reading


class Version(NamedTuple):
    """One version of a file's sentences, such as a language or a tier.

    Attributes:
        name: What the file calls it.
        language: Its code, if the file gives one.
        usually: The language that it has by convention, if the file gives none.
    """

    name: str
    language: str | None = None
    usually: str | None = None


# A place, and the text of each version there. The original comes first.
Unit = tuple[int | str, dict[Version, str]]


def choose_sides(units: Iterable[Unit], reading: Reading, remedy: str = "") -> Iterator[Pair]:
    """Yield the units that have both languages. Without codes, a file of two versions runs from its original."""
    choices: dict[tuple[Version, ...], list[Version]] = {}
    first: list[Version] = []

    def unclear(problem: str) -> InputError:
        held = ", ".join(dict.fromkeys(_label(version) for versions in choices for version in versions))
        return InputError(f"{reading.path}{problem} It holds: {held}. Name two with --src-lang and --tgt-lang.{remedy}")

    for place, texts in units:
        versions = tuple(version for version, text in texts.items() if text.strip())
        if versions not in choices:
            sides = _candidates(versions, reading)
            choices[versions] = chosen = [side[0] for side in sides] if all(sides) else []
            first = first or chosen
            if chosen and (max(map(len, sides)) > 1 or any(map(_differ, first, chosen))):
                at = place if isinstance(place, str) else f"line {place}"
                raise unclear(f", {at}: it is not clear which text is the source and which the target.")
        if chosen := choices[versions]:
            yield Pair(place, texts[chosen[0]], texts[chosen[1]])
    if not first and len({version for versions in choices for version in versions}) > 1:
        wanted = " and ".join(code or "another language" for code in reading.languages)
        raise unclear(f" has no sentence in {f'both {wanted}' if any(reading.languages) else 'two languages'}.")


def distance(code: str | None, tag: str | None) -> tuple[int, int] | None:
    """Say how far a file's `tag` is from the user's `code`, as en-GB is from en. None means another language."""
    if not code or not tag:
        return None
    if code.lower() == tag.lower().replace("_", "-"):
        return -1, 0
    wanted, found = _language(code), _language(tag)
    if wanted is None or found is None:
        return None
    # A language with no code of its own is written qaa-x-name.
    if found.language == "qaa":
        return (0, len(tag)) if f"-{code.lower().removeprefix('qaa-x-')}-" in f"{found.private}-" else None
    one, other = wanted.language or "", found.language or ""
    if one != other and MACROLANGUAGES.get(one) != other and MACROLANGUAGES.get(other) != one:
        return None
    # The plain orthography has a shorter tag than its phonetic or audio variant.
    return wanted.distance(found), len(tag)


@cache
def _language(tag: str) -> Language | None:
    try:
        return Language.get(tag.split("@")[0].split(".")[0])  # A locale may be sr_RS.UTF-8@latin.
    except LanguageTagError:
        return None


def _candidates(versions: Sequence[Version], reading: Reading) -> list[list[Version]]:
    """Return the versions that could be the source, and those that could be the target."""
    codes = reading.languages
    sides = [nearest(code, {version: version.language for version in versions}) for code in codes]
    sides = [
        side or nearest(code, {version: version.usually for version in versions if not version.language})
        for code, side in zip(codes, sides, strict=True)
    ]
    if sides[0] and sides[0] == sides[1]:  # The codes name two varieties of a language, and this unit has one.
        return [[], []]
    taken = sides[0] + sides[1]
    free = [
        [each for each in versions if each not in taken and not (code and each.language) and not _among(each, taken)]
        for code in codes
    ]
    sides = [side or others for side, others in zip(sides, free, strict=True)]
    if sides[0] == sides[1]:
        return [sides[0][:-1], sides[1][1:]]
    source, target = sides
    return [[each for each in source if [each] != target], [each for each in target if [each] != source]]


def nearest(code: str | None, tags: dict[Version, str | None]) -> list[Version]:
    """Return the versions whose tag is nearest to the user's `code`, if any is of that language."""
    distances = {version: far for version, tag in tags.items() if (far := distance(code, tag))}
    return [version for version, far in distances.items() if far == min(distances.values())]


def _among(version: Version, others: Sequence[Version]) -> bool:
    return any(distance(other.language, version.language) for other in others)


def _differ(one: Version, other: Version) -> bool:
    return bool(one.language and other.language) and not _among(one, [other])


def _label(version: Version) -> str:
    return version.name if version.language in (None, version.name) else f"{version.name} ({version.language})"
