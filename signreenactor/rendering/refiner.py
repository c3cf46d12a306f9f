"""The networks that repaint a drawn face and hands as they look on film."""

import torch
from torch import nn
from torch.nn import functional

from signreenactor.rendering.patches import CHANNELS, MASK


def _layers(before: int, width: int, count: int, stride: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for number in range(count):
        inputs, step = (width, 1) if number else (before, stride)
        convolution = nn.Conv2d(inputs, width, 3 + step - 1, step, 1)
        nn.init.kaiming_normal_(convolution.weight)
        layers += [convolution, nn.ReLU(inplace=True)]
    return nn.Sequential(*layers)


class PatchNet(nn.Module):
    """A U-Net with no normalisation, so that each pixel depends only on its surroundings."""

    def __init__(self, width: int) -> None:
        super().__init__()
        widths = [width, 2 * width, 3 * width, 4 * width]
        downward = zip([CHANNELS, *widths], widths, (1, 1, 2, 3), (1, 2, 2, 2), strict=False)
        self.down = nn.ModuleList(_layers(*stage) for stage in downward)
        self.narrow = nn.ModuleList(nn.Conv2d(wide, wide - width, 1) for wide in widths[:0:-1])
        self.up = nn.ModuleList(_layers(wide, wide, 1, 1) for wide in widths[2::-1])
        self.paint = nn.Conv2d(width, 6, 1)
        nn.init.zeros_(self.paint.weight)
        nn.init.zeros_(self.paint.bias)  # type: ignore[arg-type]

    def forward(self, patches: torch.Tensor) -> torch.Tensor:
        """What to add to the RGB of `as_input` patches. It is nothing outside their mask."""
        values, skips = patches, []
        for stage in self.down:
            skips.append(values := stage(values))
        for narrow, stage, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            coarse = functional.interpolate(narrow(values), scale_factor=2.0, mode="bilinear")
            values = stage(skip + coarse)
        # Light multiplies what is drawn, which keeps its lines; the rest is added.
        gain, offset = self.paint(values).float().chunk(2, 1)
        return (gain * (patches[:, :3] + 1) + offset) * reach(patches)


class Refiner(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.face, self.hand = PatchNet(width), PatchNet(width)


def as_input(patches: torch.Tensor) -> torch.Tensor:
    """uint8 (n, side, side, channels) as (n, channels, side, side) from -1 to 1."""
    return (patches.permute(0, 3, 1, 2).float() - 128) / 127


def reach(patches: torch.Tensor) -> torch.Tensor:
    """The mask, and one pixel more, so that an edge can be softened but not moved."""
    mask = patches[:, MASK : MASK + 1].float().contiguous()
    return (1.5 * functional.avg_pool2d(mask, 3, 1, 1)).clamp(max=1).maximum(mask)
