"""Refusing what a GPU cannot do, before any long work. Nothing heavy is imported for the CPU."""

from functools import cache
from typing import get_args

import numpy as np

from lexanchor.core.checks import check_choice
from lexanchor.core.errors import InputError, import_extra
from lexanchor.core.run import Device
from lexanchor.kernels.cuda.layout import MAX_DIMENSION

_LEAST_CAPABILITY = (7, 5)


def check_device(device: Device, trained_dim: int | None = None) -> None:
    """Raise `InputError` unless `device` can search, and, given `trained_dim`, train vectors of that length."""
    check_choice("device", device, get_args(Device))
    if device == "cpu":
        return
    if trained_dim is not None and trained_dim > MAX_DIMENSION:
        raise InputError(
            f"--device cuda trains vectors of up to {MAX_DIMENSION:,} dimensions, not {trained_dim:,}. "
            "Lower --dim, or use --device cpu."
        )
    import_extra("numba_cuda", "cuda", "--device cuda")
    torch = import_extra("torch", "cuda", "--device cuda")
    from lexanchor.kernels.cuda.runtime import SIMULATED

    if not SIMULATED and not torch.cuda.is_available():
        cause = (
            "found no NVIDIA GPU with a driver for this PyTorch. Check nvidia-smi and CUDA_VISIBLE_DEVICES"
            if torch.version.cuda
            else f"needs an NVIDIA GPU and a CUDA build of PyTorch, which {torch.__version__} is not. Install one"
        )
        raise InputError(f"--device cuda {cause}, or use --device cpu.")
    if int((torch.version.cuda or "0").partition(".")[0]) >= 13:
        _check_capability()
    if trained_dim is not None:
        _try_a_kernel()


def _check_capability() -> None:
    import torch

    if torch.cuda.is_available() and (capability := torch.cuda.get_device_capability()) < _LEAST_CAPABILITY:
        raise InputError(
            f"--device cuda needs a GPU of compute capability 7.5 or more (Turing or later), as CUDA 13 does. This one "
            f"has {capability[0]}.{capability[1]}. Choose another with CUDA_VISIBLE_DEVICES, or use --device cpu."
        )


@cache
def _try_a_kernel() -> None:
    """A GPU that PyTorch can use may still lack Numba's compiler, which fails in many ways."""
    from lexanchor.kernels.cuda.runtime import launch, upload

    try:
        from lexanchor.kernels.cuda.sampling import subsample

        tokens, offsets = upload(np.zeros(1, np.int32)), upload(np.array([0, 1], np.int64))
        keep, kept = upload(np.array([2**32], np.int64)), upload(np.zeros(1, np.int64))
        launch(subsample, 1, 1, tokens, offsets, keep, np.uint64(0), kept)
        kept.cpu()
    except Exception as error:
        _check_capability()
        reason = next(iter(str(error).strip().splitlines()), "")
        raise InputError(
            f"--device cuda cannot run a kernel on this GPU ({type(error).__name__}: {reason}). "
            "Install lexanchor's 'cuda' extra, which needs a driver for CUDA 13, or use --device cpu."
        ) from error
