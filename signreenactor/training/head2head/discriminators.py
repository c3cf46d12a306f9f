"""PatchGAN discriminators, and the losses that come from them."""

from itertools import pairwise

import torch
from torch import nn

from signreenactor.rendering.head2head.generator import InstanceNorm
from signreenactor.training.module import Losses

FEATURE_WEIGHT = 10


class PatchDiscriminator(nn.Module):
    """Gives each 70 px patch a score, which it learns to make 1 if real and 0 if generated."""

    def __init__(self, channels: int, width: int) -> None:
        super().__init__()
        stages = [nn.Sequential(nn.Conv2d(channels, width, 4, 2, 2), nn.LeakyReLU(0.2, True))]
        widths = width, 2 * width, 4 * width, 8 * width
        for (before, after), stride in zip(pairwise(widths), (2, 2, 1), strict=True):
            convolution = nn.Conv2d(before, after, 4, stride, 2)
            stages.append(nn.Sequential(convolution, InstanceNorm(), nn.LeakyReLU(0.2, True)))
        self.stages = nn.ModuleList([*stages, nn.Conv2d(8 * width, 1, 4, 1, 2)])

    def forward(self, values: torch.Tensor) -> list[torch.Tensor]:
        """Each stage's features, and last the scores."""
        return [values := stage(values) for stage in self.stages]


class Discriminator(nn.Module):
    """One `PatchDiscriminator` for each scale, the picture being halved from one to the next."""

    def __init__(self, channels: int, width: int, scales: int) -> None:
        super().__init__()
        self.scales = nn.ModuleList(PatchDiscriminator(channels, width) for _ in range(scales))

    def forward(self, given: torch.Tensor, real: torch.Tensor, fake: torch.Tensor) -> Losses:
        """LSGAN (equation 3) and feature matching (equation 4), for pictures with what is given."""
        pair = [torch.cat([given, pictures], 1) for pictures in (real, fake)]
        adversarial = matching = own = given.new_zeros(())
        for scale, network in enumerate(self.scales):
            if scale:
                pair = [nn.functional.avg_pool2d(values, 2) for values in pair]
            (*wanted, real_score), (*found, fake_score) = map(network, pair)
            matching = matching + sum(map(mean_distance, found, wanted)) / len(self.scales)
            adversarial = adversarial + _least_squares(fake_score, 1)
            own = own + _least_squares(real_score, 1) + _least_squares(fake_score, 0)
        generator = {"lsgan": adversarial, "feature_matching": FEATURE_WEIGHT * matching}
        return Losses(generator, {"lsgan": own})


def mean_distance(found: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
    return (found - wanted.detach()).abs().mean().float()


def _least_squares(scores: torch.Tensor, label: int) -> torch.Tensor:
    return (scores.float() - label).square().mean() / 2
