"""How good a model is likely to be, as told without a dictionary."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Outcome: TypeAlias = Literal["failed", "weak", "good"]


@dataclass(frozen=True)
class Diagnosis:
    """What a run concluded about its own result. Everything that is made from a failed model says so.

    Attributes:
        outcome: A "failed" model's translations are no better than chance; a "weak" one's are mostly wrong.
        estimated_p_at_1: The per cent of common words whose first candidate is likely to be right, if estimated.
        advice: What would help most, in a sentence or two; empty for a good model.
    """

    outcome: Outcome
    estimated_p_at_1: float | None = None
    advice: str = ""

    @property
    def failed(self) -> bool:
        """Whether the two languages were not aligned at all."""
        return self.outcome == "failed"

    @property
    def summary(self) -> str:
        """The outcome in one plain sentence."""
        if self.failed:
            return "This model failed to align the two languages, so its translations are close to random."
        if self.estimated_p_at_1 is None:
            return f"This model's alignment looks {self.outcome}."
        return (
            f"This model looks {self.outcome}: its first translation is likely to be right for about "
            f"{self.estimated_p_at_1:.0f}% of common words."
        )
