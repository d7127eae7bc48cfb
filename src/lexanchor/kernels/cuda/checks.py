"""Refusing a GPU that cannot be used. Nothing heavy is imported for the CPU."""

from typing import get_args

from lexanchor.core.checks import check_choice
from lexanchor.core.devices import Device
from lexanchor.core.errors import InputError, import_extra


def check_device(device: Device) -> None:
    """Raise `InputError` unless the hot loops can run on `device`."""
    check_choice("device", device, get_args(Device))
    if device == "cpu":
        return
    import_extra("numba_cuda", "cuda", "--device cuda")
    if not import_extra("torch", "cuda", "--device cuda").cuda.is_available():
        raise InputError("--device cuda found no usable NVIDIA GPU. Use --device cpu.")
