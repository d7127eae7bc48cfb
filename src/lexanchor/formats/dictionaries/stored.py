"""A model's verdicts as JSON values."""

from typing import Any

from lexanchor.core.verdicts import Verdicts


def plain_verdicts(verdicts: Verdicts) -> dict[str, Any]:
    """Return the verdicts as JSON values."""
    notes = [[*pair, dict(cells)] for pair, cells in verdicts.notes.items()]
    return {"accepted": verdicts.accepted, "rejected": verdicts.rejected, "kept": verdicts.kept, "notes": notes}


def verdicts_from(plain: dict[str, Any]) -> Verdicts:
    """Undo `plain_verdicts`."""
    accepted, rejected = ([(source, target) for source, target in plain[name]] for name in ("accepted", "rejected"))
    notes = {(source, target): cells for source, target, cells in plain.get("notes", ())}
    return Verdicts(accepted, rejected, plain["kept"], notes)
