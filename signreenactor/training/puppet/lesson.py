"""Teaching the refiner, on patches of the face and hands."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import nn

from signreenactor.rendering.avatar import Avatar
from signreenactor.rendering.refiner import Refiner, as_input, mask_of
from signreenactor.training.lesson import Losses
from signreenactor.training.perceptual import Vgg
from signreenactor.training.puppet.examples import Examples
from signreenactor.training.puppet.losses import (
    Critic,
    contest,
    perceptual_loss,
    pixel_loss,
    sharpened,
    slippage,
)
from signreenactor.training.puppet.preview import preview
from signreenactor.training.puppet.views import Rehearsal

if TYPE_CHECKING:
    from signreenactor.rendering.refined_puppet import RefinedPuppet


@dataclass(frozen=True)
class Preset:
    width: int  # of the refiner's first layer
    batch: tuple[int, int]  # faces and hands
    side: int  # of a training patch
    judged: int  # the side of the part of it that VGG sees, which costs most
    learning_rate: float
    pace: float  # how much quicker than two cores its machine does the groundwork


PRESETS = {
    "cpu": Preset(16, (3, 5), 72, 56, 1.5e-3, 1),
    "gpu": Preset(48, (32, 64), 88, 88, 5e-4, 4),
}
PLAIN_START = 0.12  # the share of the time with only the pixel loss, whose steps are quick


@dataclass(frozen=True)
class Aim:
    """The weights of the other losses against the pixel loss."""

    slack: int  # pixels by which a real detail may be out of place
    sharpening: float  # of the real patches
    perceptual: float
    adversarial: float
    temporal: float
    heeded: float  # steps after which the critic counts for less and less


# For the face, and for hands. In time a critic asks hands for rings and glints in the wrong places.
AIMS = Aim(1, 0, 0.6, 0.08, 0.6, math.inf), Aim(4, 0.5, 1.0, 0.15, 0.6, 3000)


class PuppetLesson:
    betas = (0.7, 0.99)

    def __init__(self, avatar: Avatar, rehearsal: Rehearsal, folder: Path, preset: str) -> None:
        self.avatar, self.rehearsal, self.preset = avatar, rehearsal, PRESETS[preset]
        self.examples = [Examples(folder, of_face) for of_face in (True, False)]
        self.generator = Refiner(self.preset.width)
        self.critics = nn.ModuleList(Critic(2 * self.preset.width) for _ in self.examples)
        self.critics.register_buffer("steps", torch.zeros(()))  # so that a checkpoint keeps it
        self.fixed = Vgg((3, 8, 11))
        self.learning_rates = self.preset.learning_rate, 0.5 * self.preset.learning_rate

    def losses(self, random: np.random.Generator, device: torch.device, done: float) -> Losses:
        ours = theirs = torch.zeros((), device=device)
        steps = self.critics.get_buffer("steps").add_(1)
        parts = zip(self.examples, self.generator.children(), self.critics, AIMS, strict=True)
        for (examples, network, critic, aim), count in zip(parts, self.preset.batch, strict=True):
            if not examples:
                continue
            patches, output, target = _attempt(
                network, examples.draw(random, count, self.preset.side), aim, device
            )
            mask = mask_of(patches)
            ours = ours + pixel_loss(patches, output, target, aim.slack)
            if done < PLAIN_START:
                continue
            x, y = random.integers(0, self.preset.side - self.preset.judged + 1, 2)
            window = ..., slice(y, y + self.preset.judged), slice(x, x + self.preset.judged)
            ours = ours + aim.perceptual * perceptual_loss(
                self.fixed, output[window], target[window], aim.slack
            )
            fooling, judging = contest(critic(patches, output), critic(patches, target), mask)
            heed = aim.adversarial * (aim.heeded / steps).clamp(max=1)
            ours, theirs = ours + heed * fooling, theirs + judging
            if random.random() < 0.5:
                pair = (torch.from_numpy(a).to(device) for a in examples.draw_pair(random))
                ours = ours + aim.temporal * slippage(network, *pair)
        return Losses(ours, theirs)

    def preview(self) -> np.ndarray:
        return preview(self.avatar, self.generator, self.rehearsal)

    def model(self, description: str) -> "RefinedPuppet":
        from signreenactor.rendering.refined_puppet import RefinedPuppet

        return RefinedPuppet.of_avatar(self.avatar, self.generator, description)


def _attempt(
    network: nn.Module, batch: list[np.ndarray], aim: Aim, device: torch.device
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The patches, the network's picture and the real one. The two agree where nothing is known."""
    patches, real, gains = (torch.from_numpy(array).to(device) for array in batch)
    patches, real = as_input(patches), as_input(real)
    drawn, mask = patches[:, :3], mask_of(patches)
    wanted = (sharpened(real[:, :3], mask, aim.sharpening) + 1) * gains[..., None, None] - 1
    target, known = torch.lerp(drawn, wanted, mask), ((real[:, 3:] + 1) / 2).clamp(0, 1)
    return patches, torch.lerp(target, drawn + network(patches), known), target
