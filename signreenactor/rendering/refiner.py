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
        # It is not shown what lies behind, and so cannot learn to paint that over a finger.
        mask, values, skips = mask_of(patches), patches.clone(), []
        values[:, :3] *= mask
        for stage in self.down:
            skips.append(values := stage(values))
        for narrow, stage, skip in zip(self.narrow, self.up, skips[-2::-1], strict=True):
            coarse = functional.interpolate(narrow(values), scale_factor=2.0, mode="bilinear")
            values = stage(skip + coarse)
        # Light multiplies what is drawn, which keeps its lines; the rest is added.
        gain, offset = self.paint(values).chunk(2, 1)
        return _to_the_edge(gain * (patches[:, :3] + 1) + offset, mask) * mask


def _to_the_edge(change: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """A pixel that is partly background takes its neighbours' change, and so stays smooth."""
    inside = mask.square().square() + 1e-3
    box = change.new_ones(4, 1, 3, 3)
    around = functional.conv2d(torch.cat([change * inside, inside], 1), box, padding=1, groups=4)
    return change + (1 - inside) * (around[:, :3] / around[:, 3:] - change)


class Refiner(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width
        self.face, self.hand = PatchNet(width), PatchNet(width)


def as_input(patches: torch.Tensor, precision: torch.dtype = torch.float32) -> torch.Tensor:
    """uint8 (n, side, side, channels) as (n, channels, side, side) from -1 to 1."""
    return patches.permute(0, 3, 1, 2).to(precision).sub_(128).div_(127)


def mask_of(patches: torch.Tensor) -> torch.Tensor:
    return patches[:, MASK : MASK + 1]
