"""A model's verdicts as JSON values."""

from dataclasses import asdict
from typing import Any

from lexanchor.core.verdicts import Verdicts


def plain_verdicts(verdicts: Verdicts) -> dict[str, Any]:
    """Return the verdicts as JSON values."""
    return asdict(verdicts)


def verdicts_from(plain: dict[str, Any]) -> Verdicts:
    """Undo `plain_verdicts`."""
    accepted, rejected = ([(source, target) for source, target in plain[name]] for name in ("accepted", "rejected"))
    return Verdicts(accepted, rejected, plain["kept"])
