"""Training on one chunk of text on the GPU."""

from typing import NamedTuple

import torch
from torch import Tensor

from lexanchor.kernels.cuda.chunks import Chunk
from lexanchor.kernels.cuda.descent import descent_kernel
from lexanchor.kernels.cuda.layout import Layout
from lexanchor.kernels.cuda.runtime import launch, upload
from lexanchor.kernels.cuda.sampling import subsample

_SAMPLING_THREADS = 32


class Model(NamedTuple):
    """What stays on the GPU during a run."""

    inputs: Tensor  # (words, width) float32
    outputs: Tensor  # (words + frozen rows, width) float32
    row_of: Tensor  # (words,) int32: each word's row of `outputs`
    keep: Tensor  # (words,) int64, from `keep_thresholds`
    noise: Tensor  # (words, 2) int64, from `noise_table`


def train_chunk(model: Model, chunk: Chunk, layout: Layout, blocks: int) -> None:
    """Wait for the chunk before this one, then queue this one's training on `blocks` blocks."""
    pieces = len(chunk.rates)
    if not len(chunk.tokens):
        return
    tokens, offsets, rates = upload(chunk.tokens), upload(chunk.offsets), upload(chunk.rates)
    kept, taken = torch.empty_like(offsets[1:]), offsets.new_zeros(1)
    grid = -(-pieces // _SAMPLING_THREADS)
    launch(subsample, grid, _SAMPLING_THREADS, tokens, offsets, model.keep, chunk.seeds[0], kept)
    arrays = model.inputs, model.outputs, model.row_of, model.noise, tokens, offsets, kept, rates, taken
    launch(descent_kernel(layout), min(blocks, pieces), layout.threads, *arrays, *chunk.seeds)
