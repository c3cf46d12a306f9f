"""The refiner's pixel, perceptual, adversarial and temporal losses.

A real hand is never exactly where it is drawn. Compared pixel for pixel, the safest answer is a
blur, so within a `tolerance`, in pixels, each loss asks for the right detail nearby instead.
"""

import torch
from torch import nn
from torch.nn import functional

from signreenactor.rendering.patches import KIND, MASK
from signreenactor.rendering.refiner import as_input, mask_of
from signreenactor.training.perceptual import Vgg

FEATURE_WEIGHT = 2.0  # of feature matching, against the LSGAN loss


def sharpened(real: torch.Tensor, mask: torch.Tensor, amount: float) -> torch.Tensor:
    """Cropping and warping have softened it. The mask's edge is spared, or it would get a halo."""
    inside = -functional.max_pool2d(-mask, 3, 1, 1)
    blurred = functional.avg_pool2d(real, 3, 1, 1, count_include_pad=False)
    return real + amount * inside * (real - blurred)


def pixel_loss(
    patches: torch.Tensor, output: torch.Tensor, target: torch.Tensor, tolerance: int
) -> torch.Tensor:
    error = _pooled(output - target, tolerance).abs().mean()
    return error / mask_of(patches).mean().clamp(min=0.05)


def perceptual_loss(
    vgg: Vgg, output: torch.Tensor, target: torch.Tensor, tolerance: int
) -> torch.Tensor:
    found, wanted = (vgg(p.contiguous(memory_format=torch.channels_last)) for p in (output, target))
    distances = []
    for ours, real in zip(found, wanted, strict=True):
        ours, real = (_pooled(f, tolerance * f.shape[-1] // output.shape[-1]) for f in (ours, real))
        distances.append(functional.l1_loss(ours, real) / real.mean().float())
    return torch.stack(distances).mean()


def _pooled(values: torch.Tensor, side: int) -> torch.Tensor:
    return functional.avg_pool2d(values, side) if side > 1 else values


class Discriminator(nn.Module):
    """A PatchGAN, conditioned on the drawing."""

    def __init__(self, width: int) -> None:
        super().__init__()
        stages = [
            (8, width, 2),
            (width, 2 * width, 2),
            (2 * width, 2 * width, 1),
            (2 * width, 1, 1),
        ]
        self.layers = nn.ModuleList(nn.Conv2d(a, b, 2 + step, step, 1) for a, b, step in stages)

    def forward(self, patches: torch.Tensor, pictures: torch.Tensor) -> list[torch.Tensor]:
        """Each layer's features, and last the scores."""
        values, found = (
            torch.cat([pictures, pictures - patches[:, :3], patches[:, [MASK, KIND]]], 1),
            [],
        )
        for layer in self.layers:
            found.append(layer(values))
            values = functional.leaky_relu(found[-1], 0.2)
        return found


def lsgan_loss(scores: torch.Tensor, label: int, mask: torch.Tensor) -> torch.Tensor:
    """Least squares within the refiner's mask. The label is 1 for real and 0 for generated."""
    where = functional.adaptive_avg_pool2d(mask, scores.shape[-1])
    return (where * (scores.float() - label).square()).mean() / where.mean().clamp(min=0.05)


def feature_matching_loss(fake: list[torch.Tensor], real: list[torch.Tensor]) -> torch.Tensor:
    distances = [functional.l1_loss(f, r.detach()) for f, r in zip(fake, real, strict=True)]
    return FEATURE_WEIGHT * torch.stack(distances).sum()


def temporal_loss(network: nn.Module, patches: torch.Tensor, back: torch.Tensor) -> torch.Tensor:
    """How much the network's residual changes on the skin, from one frame to the next."""
    patches, side = as_input(patches), back.shape[1]
    now, before = torch.cat([network(patches), mask_of(patches)], 1).chunk(2)
    steps = torch.arange(side, device=back.device)
    places = (torch.stack(torch.meshgrid(steps, steps, indexing="xy"), -1) + back + 0.5) / side
    before = functional.grid_sample(before, 2 * places - 1, align_corners=False)
    both = (now[:, 3:] * before[:, 3:]).detach()
    return (both * (now - before)[:, :3].abs()).mean() / both.mean().clamp(min=0.05)
