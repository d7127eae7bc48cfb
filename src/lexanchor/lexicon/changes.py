"""What a new reranker changed."""

import numpy as np

from lexanchor.core.alignment import Alignment
from lexanchor.lexicon.reranker import reranked_lists
from lexanchor.retrieval.seeds import known_pairs

_SHOWN = 5


def describe_changes(before: Alignment, after: Alignment) -> str:
    """Say how many first candidates differ between two models that have rerankers, and name the commonest."""
    old, new = (_first_candidates(model) for model in (before, after))
    ruled = known_pairs([*after.verdicts.accepted, *after.verdicts.rejected], *after.sides())[:, 0]
    reviewed = {after.source.words[row] for row in ruled}
    others = [word for word in old if word not in reviewed and word in new]
    changed = [word for word in others if old[word] != new[word]]
    said = f"The first candidate changed for {len(changed):,} of the {len(others):,} words that have no verdict"
    said += f" ({len(changed) / max(len(others), 1):.1%})."
    if changed:
        said += " The commonest: " + "; ".join(f"{word}: {old[word]} → {new[word]}" for word in changed[:_SHOWN]) + "."
    return said


def _first_candidates(alignment: Alignment) -> dict[str, str]:
    firsts = np.asarray(reranked_lists(alignment, False)[0][:, 0]).tolist()
    return {word: alignment.target.words[first] for word, first in zip(alignment.source.words, firsts, strict=False)}
