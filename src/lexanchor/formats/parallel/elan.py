"""Transcriptions from ELAN: a tier of sentences and a tier of translations, for each speaker."""

import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from lexanchor.formats.parallel.pairs import Pair, Reading
from lexanchor.formats.parallel.sides import Unit, Version, choose_sides, distance
from lexanchor.formats.safe_xml import elements, text_of

OPENING = rb"<ANNOTATION_DOCUMENT\b"
# The usual names, after Toolbox and FLEx, of tiers that hold no sentences, and of those that hold translations.
_NO_SENTENCES = re.compile(
    r"ref(erence)?|segnum|nt|notes?|comments?|lit|wd|words?|mb|morph(eme)?s?|gloss(es)?|pos|lemma|title"
)
_TRANSLATION = re.compile(r"ft\w?|gls|free|translations?")
_REMEDY = " A tier's language is its Content Language in ELAN, or the end of its name, as in ft-en."


def read(stream: BinaryIO, reading: Reading) -> Iterator[Pair]:
    """Yield the annotations that depend on one another, or that span the same time."""
    for document in elements(stream, reading.path, "ANNOTATION_DOCUMENT"):
        yield from choose_sides(_units(document, sentence_tiers(document, reading)), reading, _REMEDY)


def sentence_tiers(document: Any, reading: Reading) -> list[tuple[Any, Version]]:
    """Return the tiers that may be a side, parents before children and transcriptions before translations."""
    tiers = {tier.get("TIER_ID", ""): tier for tier in document.iterchildren("TIER")}
    subdividing = set(document.xpath("LINGUISTIC_TYPE[@CONSTRAINTS='Symbolic_Subdivision']/@LINGUISTIC_TYPE_ID"))
    found = []
    for name, tier in tiers.items():
        lineage = [tier]
        while (parent := tiers.get(lineage[-1].get("PARENT_REF"))) is not None and parent not in lineage:
            lineage.append(parent)
        name = name.split("@")[0]
        parts = re.findall(r"[^\W_]+", name.lower()) or [""]
        if any(map(_NO_SENTENCES.fullmatch, parts)) or any(
            t.get("LINGUISTIC_TYPE_REF") in subdividing for t in lineage
        ):
            continue
        if all(re.fullmatch(r"\S*\d\S*", value) for value in tier.xpath(".//ANNOTATION_VALUE/text()")):
            continue  # Empty, or the sentences' numbers.
        translates = any(map(_TRANSLATION.fullmatch, parts))
        coded = any(distance(code, parts[-1]) for code in reading.languages)
        language = tier.get("LANG_REF", "und")
        language = language if language != "und" else parts[-1] if coded else None
        found.append(((translates, len(lineage)), tier, Version(name, language, "en" if translates else None)))
    # Once both sides are labelled, no other tier stands in where one of them is empty.
    labelled = all(any(distance(code, version.language) for *_, version in found) for code in reading.languages)
    found.sort(key=lambda each: each[0])
    return [(tier, version) for _, tier, version in found if version.language or not labelled]


def _units(document: Any, tiers: list[tuple[Any, Version]]) -> list[Unit]:
    times = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in document.iter("TIME_SLOT")}
    annotations = {each.get("ANNOTATION_ID"): each for each in document.iterfind("TIER/ANNOTATION/*")}
    units: dict[tuple[str, ...], Unit] = {}
    for tier, version in tiers:
        for annotation in tier.iterfind("ANNOTATION/*"):
            root, seen = annotation, set()
            while (parent := root.get("ANNOTATION_REF")) in annotations and parent not in seen:
                seen.add(parent)
                root = annotations[parent]
            slots = (root.get(f"TIME_SLOT_REF{end}") for end in (1, 2))
            speaker = root.getparent().getparent().get("PARTICIPANT", "")
            key = (speaker, *(times.get(slot) or slot for slot in slots))
            texts = units.setdefault(key, (annotation.sourceline, {}))[1]
            texts[version] = f"{texts.get(version, '')} {text_of(annotation).strip()}".strip()
    return list(units.values())
