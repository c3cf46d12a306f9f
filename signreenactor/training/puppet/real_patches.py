"""Last touches to the real patches that the refiner is compared with."""

import torch
from torch.nn import functional

REACH = 2  # pixels
CELL = 3  # pixels that share one shift
CHOOSINESS, RELUCTANCE = 25, 0.3  # toward the best match, and against a long shift


@torch.no_grad()
def nudged(real: torch.Tensor, attempt: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """Bent a little toward the network's attempt, so that a crisp line just beside one counts."""
    count, _, side, _ = real.shape
    with torch.autocast(real.device.type, enabled=False):
        around = functional.pad(_lines(real), [REACH] * 4, mode="replicate")
        shifted = functional.unfold(around, 2 * REACH + 1).view(count, -1, side, side)
        misses = (shifted - _lines(attempt)).abs() * mask
        misses = misses.contiguous(memory_format=torch.channels_last)
        misses = _blurred(functional.avg_pool2d(misses, CELL), 3)
        steps = torch.arange(-REACH, REACH + 1.0, device=real.device)
        shifts = torch.cartesian_prod(steps, steps).flip(1)
        costs = CHOOSINESS * misses / (misses.mean(1, keepdim=True) + 1e-3)
        costs += RELUCTANCE * shifts.square().sum(1)[:, None, None]
        chosen = torch.einsum("nkyx,kd->ndyx", costs.neg().softmax(1), shifts)
        flow = functional.interpolate(_blurred(chosen, 3), side, mode="bilinear")
        return bent(real, flow.permute(0, 2, 3, 1), "bicubic", "border")


def bent(pictures: torch.Tensor, flow: torch.Tensor, mode: str, beyond: str) -> torch.Tensor:
    """Square pictures, read at each pixel plus its (n, side, side, 2) flow."""
    side = flow.shape[1]
    steps = torch.arange(side, device=flow.device)
    places = (torch.stack(torch.meshgrid(steps, steps, indexing="xy"), -1) + flow + 0.5) / side
    return functional.grid_sample(pictures, 2 * places - 1, mode, beyond, align_corners=False)


def sharpened(real: torch.Tensor, mask: torch.Tensor, amount: float) -> torch.Tensor:
    """Cropping and bending have softened it. The mask's edge is spared, or it would get a halo."""
    inside = -functional.max_pool2d(-mask, 3, 1, 1)
    return real + amount * inside * (real - _blurred(real, 3))


def _lines(pictures: torch.Tensor) -> torch.Tensor:
    grey = pictures[:, :3].float().mean(1, keepdim=True)
    return grey - _blurred(grey, 7)


def _blurred(values: torch.Tensor, side: int) -> torch.Tensor:
    return functional.avg_pool2d(values, side, 1, side // 2, count_include_pad=False)
