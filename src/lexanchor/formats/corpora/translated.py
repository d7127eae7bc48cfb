"""One language of a file that may hold several: ELAN, FLEx text and TMX."""

from collections.abc import Callable, Iterable, Iterator
from typing import BinaryIO

from lexanchor.core.errors import InputError
from lexanchor.formats.corpora.reading import Reading
from lexanchor.formats.parallel import elan, flex, pairs, tmx
from lexanchor.formats.parallel.sides import Unit, Version, nearest
from lexanchor.formats.safe_xml import elements, text_of


def read_elan(reading: Reading) -> Iterator[str]:
    """Yield the annotations of the tiers in the language or, if none is known to be, every speaker's transcription."""
    for document in elements(reading.stream, reading.name, "ANNOTATION_DOCUMENT"):
        tiers = elan.sentence_tiers(document, _as_parallel(reading))
        chosen = nearest(reading.language, {version: version.language or version.usually for _, version in tiers})
        if not chosen:
            spoken = [(tier, version) for tier, version in tiers if not version.usually]
            names = {tier.get("TIER_ID") for tier, _ in spoken}
            tiers = [(tier, version) for tier, version in spoken if tier.get("PARENT_REF") not in names]
            # Two tiers of one speaker are two versions of what was said, and the first is the transcription.
            firsts = {_speaker(tier.attrib): version for tier, version in reversed(tiers)}
            chosen = list(firsts.values())
        values = (tier.iter("ANNOTATION_VALUE") for tier, version in tiers if version in chosen)
        yield from (" ".join(text_of(value).split()) + "\n" for each in values for value in each)


def read_flex(reading: Reading) -> Iterator[str]:
    """Yield the phrases in the language, or else their baseline."""
    return _one_language(flex.units, reading, needs_code=False)


def read_tmx(reading: Reading) -> Iterator[str]:
    """Yield the segments in the language."""
    return _one_language(tmx.units, reading, needs_code=True)


def _one_language(
    units: Callable[[BinaryIO, pairs.Reading], Iterable[Unit]], reading: Reading, needs_code: bool
) -> Iterator[str]:
    held: dict[str, None] = {}
    found = False
    for _, texts in units(reading.stream, _as_parallel(reading)):
        held |= dict.fromkeys(version.name for version in texts)
        chosen: list[Version] = nearest(reading.language, {version: version.language for version in texts})
        if not reading.language and not needs_code:
            chosen = list(texts)
        if chosen:
            found = True
            yield " ".join(texts[chosen[0]].split()) + "\n"
        elif texts and not reading.language:
            break
    if held and not found:
        raise InputError(
            f"{reading.name} holds text in {', '.join(held)}. Name one of these with --lang, --src-lang or --tgt-lang "
            "or, to use the translations too, give the file with --parallel."
        )


def _speaker(tier: dict[str, str]) -> str:
    return tier.get("PARENT_REF") or tier.get("PARTICIPANT") or tier.get("TIER_ID", "")


def _as_parallel(reading: Reading) -> pairs.Reading:
    return pairs.Reading(reading.name, reading.encoding, (reading.language, None))
