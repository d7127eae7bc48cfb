"""What the review page says, in words that need no knowledge of the model."""

from lexanchor.core.diagnosis import Diagnosis
from lexanchor.core.entries import Candidate

# By the beginning of the name of a kind of evidence. A user's own kind goes by its name.
_REASONS = {
    "vectors": "used in similar contexts",
    "spelling": "similar spelling",
    "correspondences": "letters that often correspond",
    "morphology": "related words translate alike",
    "frequency": "about as common",
    "rivalry": "no better word claims it",
    "direction": "translates back",
    "parallel text": "found in translated sentences",
    "more parallel text": "found in translated sentences",
    "encoder": "a multilingual model agrees",
    "parts": "their parts translate each other",
    "verdicts": "like pairs that you accepted",
}
_MOST_REASONS, _CLEAR_ODDS = 3, 1.0


def language_name(code: str | None, role: str) -> str:
    """Return the English name of a language, or else its code, or else "source" or "target"."""
    import langcodes

    if not code or not langcodes.tag_is_valid(code.replace("_", "-")):
        return code or role
    name = langcodes.Language.get(code, normalize=False).display_name()
    return code if name.startswith("Unknown language") else name


def reasons_in_words(candidate: Candidate) -> str:
    """Return the strongest reasons for a candidate."""
    if candidate.accepted:
        return ""
    if not candidate.reasons:
        return _REASONS["vectors"]
    # Reasons are relative to the other candidates, so a slight one may be true of none of them.
    least = min(_CLEAR_ODDS, max(candidate.reasons.values()))
    names = (name for name, odds in candidate.reasons.items() if odds > 0 and odds >= least)
    said = (next((text for start, text in _REASONS.items() if name.startswith(start)), name) for name in names)
    return ", ".join(list(dict.fromkeys(said))[:_MOST_REASONS]) or "little speaks for it; the others are worse still"


def expectation(diagnosis: Diagnosis | None) -> str:
    """Say how good the suggestions are likely to be."""
    if diagnosis is None:
        return "Nothing is known of how good these suggestions are, so check each one."
    if diagnosis.failed or diagnosis.estimated_p_at_1 is None:
        return diagnosis.summary
    tenths = min(9, max(1, round(diagnosis.estimated_p_at_1 / 10)))
    caution = " Most are wrong, so expect to type many translations yourself." if tenths < 5 else ""
    return f"The first suggestion is likely to be right for about {tenths} in 10 common words.{caution}"
