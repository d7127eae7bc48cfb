"""Running steps in order of importance, as their inputs become ready."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from lexanchor.core.events import Callback, Note
from lexanchor.experiments.cache import KILLED, Outcome
from lexanchor.experiments.pools import Pool
from lexanchor.experiments.steps import Step

_POLL_SECONDS = 0.02


def run_steps(steps: Sequence[Step], outcomes: dict[str, Outcome], pool: Pool, callback: Callback) -> Iterator[Step]:
    """Add each step's outcome to `outcomes`, and yield the step. One whose input failed fails without being run."""
    waiting = dict(enumerate(steps, 1))
    running: dict[int, Any] = {}
    losses: Counter[int] = Counter()
    while waiting or running:
        for place, step in sorted(waiting.items()):
            inputs = [outcomes.get(needed.key) for needed in step.inputs]
            if failure := _inherited_failure(step, outcomes):
                outcomes[waiting.pop(place).key] = failure
                yield step
            elif all(inputs) and len(running) < pool.capacity:
                callback(Note(f"[{place}/{len(steps)}] {step.label}"))
                running[place] = pool.submit(waiting.pop(place), place)
        while running and not any(future.done() for future in running.values()):
            time.sleep(_POLL_SECONDS)
        for place in [place for place, future in running.items() if future.done()]:
            step, outcome = steps[place - 1], pool.outcome(running.pop(place))
            if outcome is None:
                losses[place] += 1
                if losses[place] < pool.losses:
                    waiting[place] = step
                    continue
                outcome = Outcome(error=KILLED)
            ending = f"failed. {outcome.error}" if outcome.error else f"done in {outcome.cpu_seconds:.1f} CPU s"
            callback(Note(f"[{place}/{len(steps)}] {step.label}: {ending}"))
            for message in outcome.warnings:
                callback(Note(f"Warning: {step.label}: {message}"))
            outcomes[step.key] = outcome
            yield step


def _inherited_failure(step: Step, outcomes: dict[str, Outcome]) -> Outcome | None:
    for needed in step.inputs:
        if (outcome := outcomes.get(needed.key)) and outcome.error:
            return outcome if outcome.blocked else Outcome(error=f"It needs: {needed.label}.", blocked=True)
    return None
