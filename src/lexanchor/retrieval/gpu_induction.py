"""The anchoring paper's re-induction, wholly on the GPU: copies and NumPy would take longer than the sweep."""

import torch
from torch import Tensor

from lexanchor.core.types import Floats, Ints
from lexanchor.kernels.cuda import runtime
from lexanchor.kernels.cuda.ranking import best_keys
from lexanchor.kernels.cuda.sweep import check_finite
from lexanchor.retrieval.csls import NEIGHBOURHOOD
from lexanchor.retrieval.induction import Induced


def _unit_rows(matrix: Tensor) -> Tensor:
    lengths = matrix.norm(dim=1, keepdim=True)
    check_finite(lengths)
    return matrix / lengths.masked_fill(lengths == 0, 1)


class GpuInduction:
    """`mutual_pairs` against one target, which stays on the GPU. Neither side is empty, or need be of unit length."""

    @runtime.explaining_full_memory()
    def __init__(self, target: Floats) -> None:
        self._target = _unit_rows(runtime.upload(target).float())

    @runtime.explaining_full_memory()
    def __call__(self, source: Floats | Tensor, pairs: Ints | None = None) -> Induced:
        """Induce a dictionary. The present one, `pairs`, plays no part."""
        source = _unit_rows(source if isinstance(source, Tensor) else runtime.upload(source).float())
        target, device = self._target, source.device
        listed, cosines = best_keys(target, source, source.new_zeros(len(source)), min(NEIGHBOURHOOD, len(source)))

        # Only a source that is some target's nearest can pass the cyclic test, so the others need no search.
        candidates = listed[:, 0].unique()
        nearest = best_keys(source[candidates], target, target.new_zeros(len(target)), 1).indices[:, 0]
        mutual = torch.zeros(len(source), dtype=torch.bool, device=device)
        mutual[candidates] = listed[nearest, 0] == candidates

        hubness = cosines.double().mean(dim=1)
        targets, ranks = torch.nonzero(mutual[listed], as_tuple=True)
        sources, cosines = listed[targets, ranks], cosines[targets, ranks]
        # By source, then by falling CSLS; `nonzero` has put the lower target first.
        order = (2 * cosines.double() - hubness[targets]).argsort(descending=True, stable=True)
        order = order[sources[order].argsort(stable=True)]
        best = order[sources[order].diff(prepend=sources.new_full((1,), -1)) > 0]
        return Induced(torch.stack([sources[best], targets[best]], dim=1).cpu().numpy(), cosines[best].cpu().numpy())
