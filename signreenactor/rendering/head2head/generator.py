"""The recurrent generator: y_t = G(x_{t-2:t}, y_{t-2:t-1})."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

SIZE = 256
CONDITIONS, REMEMBERED = 3, 2  # frames of conditioning, and of its own output
HALVINGS = 3


class Layout(NamedTuple):
    """The defaults are the paper's, with 70,806,531 parameters."""

    width: int = 64
    encoder_blocks: int = 5
    decoder_blocks: int = 4


class Generator(nn.Module):
    """Two encoders, whose features are added, and a decoder. There are no skip connections."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        self.conditions = _encoder(6 * CONDITIONS, layout)
        self.previous = _encoder(3 * REMEMBERED, layout)
        self.decoder = _decoder(layout)

    def forward(self, conditions: torch.Tensor, previous: torch.Tensor) -> torch.Tensor:
        """(n, 3, 256, 256) from 18 and 6 channels, oldest first. All run from -1 to 1."""
        # A plate of one colour has no features, but normalising would blow up its rounding errors.
        varied = (previous != previous[..., :1, :1]).flatten(1).any(1)[:, None, None, None]
        return self.decoder(self.conditions(conditions) + varied * self.previous(previous))


class Residual(nn.Sequential):
    def __init__(self, width: int) -> None:
        first, second = _mirrored(width, width, 3), _mirrored(width, width, 3)
        super().__init__(*_normalised(first), second, InstanceNorm())

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return features + super().forward(features)


class InstanceNorm(nn.Module):
    """Always by each picture's own statistics, and with nothing to learn."""

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        if len(features) == 1:  # the same sums, by a kernel that keeps channels last
            return nn.functional.batch_norm(features, None, None, training=True)
        return nn.functional.instance_norm(features)


def as_tensor(pictures: Sequence[np.ndarray], device: torch.device) -> torch.Tensor:
    """uint8 (height, width, channels) pictures as (n, channels, height, width) from -1 to 1."""
    return torch.from_numpy(np.stack(pictures)).to(device).permute(0, 3, 1, 2) / 127.5 - 1


def as_pictures(batch: torch.Tensor) -> np.ndarray:
    """The inverse of `as_tensor`."""
    levels = (batch.detach().float() * 127.5 + 128).clamp(0, 255)
    return levels.byte().permute(0, 2, 3, 1).contiguous().cpu().numpy()


def _encoder(channels: int, layout: Layout) -> nn.Sequential:
    width = layout.width
    layers = _normalised(_mirrored(channels, width, 7))
    for _ in range(HALVINGS):
        layers += _normalised(nn.Conv2d(width, 2 * width, 3, stride=2, padding=1))
        width *= 2
    layers += [Residual(width) for _ in range(layout.encoder_blocks)]
    return nn.Sequential(*layers)


def _decoder(layout: Layout) -> nn.Sequential:
    width = layout.width * 2**HALVINGS
    layers: list[nn.Module] = [Residual(width) for _ in range(layout.decoder_blocks)]
    for _ in range(HALVINGS):
        layers += _normalised(nn.ConvTranspose2d(width, width // 2, 3, 2, 1, output_padding=1))
        width //= 2
    return nn.Sequential(*layers, _mirrored(width, 3, 7), nn.Tanh())


def _mirrored(before: int, after: int, kernel: int) -> nn.Conv2d:
    return nn.Conv2d(before, after, kernel, padding=kernel // 2, padding_mode="reflect")


def _normalised(convolution: nn.Module) -> list[nn.Module]:
    return [convolution, InstanceNorm(), nn.ReLU(inplace=True)]
