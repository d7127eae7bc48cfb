"""Moving arrays to the GPU and launching kernels on them.

PyTorch and Numba both work on the default stream of the primary context, so their work runs in the order in which it
is asked for. A launch returns at once; a copy in either direction waits for all that came before it.
In Numba's simulator the tensors stay in the host's memory.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numba import config
from numpy.typing import NDArray
from torch import Tensor

from lexanchor.core.errors import TrainingError

SIMULATED = bool(config.ENABLE_CUDASIM)
DEVICE = "cpu" if SIMULATED else "cuda"
# The simulator runs a block as Python threads, so it gets the fewest that the kernel can work with.
WARP = 2 if SIMULATED else 32


def upload(array: NDArray[Any]) -> Tensor:
    """Return a contiguous copy on the GPU."""
    # PyTorch warns of read-only arrays, such as memory maps, although this one is only read.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return torch.from_numpy(np.ascontiguousarray(array)).to(DEVICE, copy=True)


def launch(kernel: Any, blocks: int, threads: int, *arguments: Tensor | np.generic) -> None:
    """Queue a kernel."""
    from numba import cuda

    view = Tensor.numpy if SIMULATED else cuda.as_cuda_array
    views = [view(value) if isinstance(value, Tensor) else value for value in arguments]
    # Small grids are deliberate, and the simulator's integers warn when they wrap around.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"(?s).*(Grid size|overflow encountered in scalar)")
        kernel[blocks, threads](*views)


def multiprocessors() -> int:
    """Return how many the GPU has."""
    return 1 if SIMULATED else int(torch.cuda.get_device_properties(DEVICE).multi_processor_count)


def available_memory() -> float:
    """Return the bytes of GPU memory that this process can count on, PyTorch's own included."""
    return np.inf if SIMULATED else torch.cuda.mem_get_info()[0] + torch.cuda.memory_reserved()


@contextmanager
def explaining_full_memory() -> Iterator[None]:
    """Turn PyTorch's error for a full GPU into one that names the remedy."""
    try:
        yield
    except torch.cuda.OutOfMemoryError as error:
        raise TrainingError(
            "The GPU ran out of memory. Stop other programs on it, lower --max-vocab or --dim, or use --device cpu."
        ) from error
