"""Choose what runs a refiner, without the seconds that importing torch takes where no GPU is."""

import ctypes
import platform
import sys
from functools import cache
from typing import Protocol

import numpy as np

from signreenactor.rendering.formats import Arrays


class Painter(Protocol):
    batch: int  # frames; on a CPU, more than one would not fit its caches
    step: int  # between patch sizes: only patches of one size share a batch

    def __call__(self, network: str, patches: np.ndarray) -> np.ndarray:
        """`unet.changes`, as float32, of uint8 (n, side, side, channels) patches."""


def best_painter(weights: Arrays) -> Painter:
    if sys.modules.get("torch") or _has_gpu_driver():  # ZeroGPU lends one only through torch
        from signreenactor.rendering.device import best_device
        from signreenactor.rendering.refiner import GpuRefiner

        if (device := best_device()).type != "cpu":
            return GpuRefiner(weights, device)
    from signreenactor.rendering.cpu_refiner import CpuRefiner

    return CpuRefiner(weights)


@cache
def _has_gpu_driver() -> bool:
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    try:
        return bool(ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"))
    except OSError:
        return False
