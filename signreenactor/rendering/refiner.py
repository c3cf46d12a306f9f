"""The networks that repaint a drawn face and hands, in torch: for training, and on a GPU."""

import threading
from typing import Self

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from signreenactor.rendering import unet
from signreenactor.rendering.device import has_bfloat16
from signreenactor.rendering.formats import Arrays
from signreenactor.rendering.patches import MASK

_ONE_AT_A_TIME = threading.Lock()  # MPS cannot be used by two threads at once


class PatchNet(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.layers = unet.layers(width)
        for name, layer in self.layers.items():
            convolution = nn.Conv2d(*layer, padding=int(layer.side > 1))
            if layer.is_rectified:
                nn.init.kaiming_normal_(convolution.weight)
            parent: nn.Module = self
            *path, last = name.split(".")
            for part in path:
                if not hasattr(parent, part):
                    parent.add_module(part, nn.Module())
                parent = parent.get_submodule(part)
            parent.add_module(last, convolution)
        for weight in self.get_submodule("paint").parameters():
            nn.init.zeros_(weight)

    def forward(self, patches: torch.Tensor) -> torch.Tensor:
        """`unet.changes` of `as_input` patches."""

        def paint(rgb: torch.Tensor) -> torch.Tensor:
            values = patches.clone()
            values[:, :3] = rgb
            return unet.forward(values, self._convolve, _merge)

        return unet.changes(patches, paint, _box_sums)

    def _convolve(self, name: str, values: torch.Tensor) -> torch.Tensor:
        values = self.get_submodule(name)(values)
        return values.relu_() if self.layers[name].is_rectified else values


def _merge(skip: torch.Tensor, coarse: torch.Tensor) -> torch.Tensor:
    return skip + functional.interpolate(coarse, scale_factor=2.0, mode="bilinear")


def _box_sums(values: torch.Tensor) -> torch.Tensor:
    return functional.avg_pool2d(values, 3, 1, 1, divisor_override=1)


class Refiner(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.face, self.hand = PatchNet(width), PatchNet(width)

    @classmethod
    def of(cls, weights: Arrays) -> Self:
        with torch.device("meta"):
            refiner = cls(unet.width_of(weights))
        refiner.load_state_dict({k: torch.tensor(v) for k, v in weights.items()}, assign=True)
        return refiner

    def arrays(self) -> Arrays:
        return {name: weight.cpu().numpy().copy() for name, weight in self.state_dict().items()}


class GpuRefiner:
    """A `Painter` on any of torch's devices."""

    batch, step = 16, 64

    def __init__(self, weights: Arrays, device: torch.device) -> None:
        self._device = device
        self._precision = torch.bfloat16 if has_bfloat16(device) else torch.float32
        self._refiner = Refiner.of(weights)
        with _ONE_AT_A_TIME:
            self._refiner.to(device, self._precision, memory_format=torch.channels_last)  # type: ignore[call-overload]

    @torch.inference_mode()
    def __call__(self, network: str, patches: np.ndarray) -> np.ndarray:
        with _ONE_AT_A_TIME:
            values = as_input(torch.from_numpy(patches).to(self._device), self._precision)
            return self._refiner.get_submodule(network)(values).float().cpu().numpy()


def as_input(patches: torch.Tensor, precision: torch.dtype = torch.float32) -> torch.Tensor:
    """uint8 (n, side, side, channels) as (n, channels, side, side) from -1 to 1."""
    return patches.permute(0, 3, 1, 2).to(precision).sub_(128).div_(127)


def mask_of(patches: torch.Tensor) -> torch.Tensor:
    return patches[:, MASK : MASK + 1]
