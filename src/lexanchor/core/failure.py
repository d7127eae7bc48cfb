"""Saying that a result comes from a failed model."""

from lexanchor.core.alignment import Alignment
from lexanchor.core.errors import warn


def warn_if_failed(alignment: Alignment) -> str:
    """Warn if the model failed to align, and return that warning; for any other model return an empty string."""
    diagnosis = alignment.diagnosis
    if diagnosis is None or not diagnosis.failed:
        return ""
    warn(message := f"{diagnosis.summary} {diagnosis.advice}".strip())
    return message
