"""What a reranker's confidence says of the whole model, and what would help it most."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lexanchor.core.alignment import Reranker
from lexanchor.core.diagnosis import Diagnosis
from lexanchor.core.types import Floats, Ints
from lexanchor.evidence.confidence import Quality
from lexanchor.evidence.kinds import Sources
from lexanchor.mapping.diagnosis import has_failed

# No candidate of a failed model is given more.
FAILED_CONFIDENCE = 0.1
_COMMON_WORDS = 4000
# In per cent. Vectors that have failed leave a model to its parallel text or encoder, which must reach the second.
_FAILED_BELOW, _RESCUED_FROM, _WEAK_BELOW = 5, 20, 50
_LEAST_WEIGHT = 0.5
# Mean points of P@1 that each added on distant languages, by whether the model has parallel text. benchmarks/advice.py
# and benchmarks/distant.py measure them.
GAINS = {
    False: {"encoder": 33, "2000 sentences": 16, "500 sentences": 6, "300 words": 0.3},
    True: {"encoder": 17, "2000 sentences": 5, "500 sentences": 2, "300 words": 0.1},
}
_REMEDIES = {
    "encoder": "an --encoder that knows both languages",
    "2000 sentences": "2,000 translated sentences (--parallel)",
    "500 sentences": "500 translated sentences",
    "300 words": "300 reviewed words (--dictionary), to the other words",
}


def common_words(sources: Sources, reranker: Reranker) -> Ints:
    """Return the rows of the frequent dictionary forms that need translating, as opposed to names and numbers."""
    source, target = sources.source, sources.target
    firsts = reranker.arrays["forward-candidates"][:_COMMON_WORDS, 0].tolist()
    wanted = [
        word[:1].isalpha() and word != target.lowered[first]
        for word, first in zip(source.lowered, firsts, strict=False)
    ]
    rows = np.flatnonzero(wanted & ~source.inflected[:_COMMON_WORDS])
    return rows if len(rows) else np.arange(len(firsts))


def diagnosis_of(first_confidences: Floats, quality: Quality, parameters: Mapping[str, Any]) -> Diagnosis | None:
    """Judge a model by the confidence of its `common_words`' first candidates, unless it has too few words."""
    if quality.distinctness is None:
        return None
    estimate = round(100 * float(first_confidences.mean()), 1)
    weights = (sum(parameters["weights"][kind["name"]].values()) for kind in parameters["evidence"])
    rescued = estimate >= _RESCUED_FROM and any(abs(weight) >= _LEAST_WEIGHT for weight in weights)
    failed = estimate < _FAILED_BELOW or (has_failed(quality.distinctness, quality.preservation) and not rescued)
    if failed:
        estimate = round(100 * float(np.minimum(first_confidences, FAILED_CONFIDENCE).mean()), 1)
    elif estimate >= _WEAK_BELOW:
        return Diagnosis("good", estimate)
    held = {kind["type"] for kind in parameters["evidence"]}
    gains = {name: gain for name, gain in GAINS["links" in held].items() if name != "encoder" or "vectors" not in held}
    listed = "; ".join(f"{_REMEDIES[name]}, {gain}" for name, gain in sorted(gains.items(), key=lambda each: -each[1]))
    advice = (
        f"What helps most, with the points that it added on other languages: {listed}. lexanchor rerank takes each."
    )
    return Diagnosis("failed" if failed else "weak", estimate, advice)
