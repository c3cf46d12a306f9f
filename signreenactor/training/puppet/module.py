"""The refiner's training module, on patches of the face and hands."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import nn

from signreenactor.rendering.avatar import Avatar
from signreenactor.rendering.refinement import RefinedRenderer
from signreenactor.rendering.refiner import Refiner, as_input, mask_of
from signreenactor.rendering.unet import NETWORKS
from signreenactor.training.module import Losses
from signreenactor.training.perceptual import Vgg
from signreenactor.training.puppet.dataset import PatchDataset
from signreenactor.training.puppet.losses import (
    Discriminator,
    feature_matching_loss,
    lsgan_loss,
    perceptual_loss,
    pixel_loss,
    sharpened,
    temporal_loss,
)
from signreenactor.training.puppet.preview import preview
from signreenactor.training.puppet.views import PosedFootage

if TYPE_CHECKING:
    from signreenactor.rendering.refined_puppet import RefinedPuppet


@dataclass(frozen=True)
class Preset:
    width: int  # of the refiner's first layer
    batch: tuple[int, int]  # faces and hands
    side: int  # of a training patch
    vgg_side: int  # of the part of it that VGG sees, which costs most
    learning_rate: float
    speed: float  # how much quicker than two cores its machine does the preprocessing


PRESETS = {
    "cpu": Preset(16, (2, 6), 72, 56, 1.5e-3, 1),
    "gpu": Preset(48, (32, 64), 88, 88, 5e-4, 4),
}
PIXEL_ONLY = 0.12  # the share of the run with only the pixel loss, whose steps are quick


@dataclass(frozen=True)
class Objective:
    """The weights of the other losses against the pixel loss."""

    tolerance: int  # pixels by which a real detail may be out of place
    sharpening: float  # of the real patches
    perceptual: float
    adversarial: float
    temporal: float
    decay_from: float  # steps, after which the adversarial weight falls as 1 / steps


# For each part. In time a discriminator asks hands for rings and glints in the wrong places.
OBJECTIVES = Objective(1, 0, 0.6, 0.08, 0.6, math.inf), Objective(4, 0.5, 1.0, 0.15, 0.6, 3000)


class PuppetModule:
    betas = (0.7, 0.99)

    def __init__(self, avatar: Avatar, footage: PosedFootage, folder: Path, preset: str) -> None:
        self.avatar, self.footage, self.preset = avatar, footage, PRESETS[preset]
        self.datasets = [PatchDataset(folder, of_face) for of_face in (True, False)]
        self.generator = Refiner(self.preset.width)
        self.discriminators = nn.ModuleList(
            Discriminator(2 * self.preset.width) for _ in self.datasets
        )
        self.discriminators.register_buffer(
            "steps", torch.zeros(())
        )  # so that a checkpoint keeps it
        self.fixed = Vgg((3, 8, 11))
        self.learning_rates = self.preset.learning_rate, 0.5 * self.preset.learning_rate

    def losses(self, random: np.random.Generator, device: torch.device, done: float) -> Losses:
        self.discriminators.get_buffer("steps").add_(1)
        losses = Losses({}, {})
        for part, name in enumerate(NETWORKS):
            if self.datasets[part]:
                found = self._part_losses(part, random, device, done)
                for side, terms in zip(losses, found, strict=True):
                    side.update({f"{name}_{term}": loss for term, loss in terms.items()})
        return losses

    def _part_losses(
        self, part: int, random: np.random.Generator, device: torch.device, done: float
    ) -> Losses:
        dataset, objective, preset = self.datasets[part], OBJECTIVES[part], self.preset
        network = self.generator.get_submodule(NETWORKS[part])
        batch = dataset.draw(random, preset.batch[part], preset.side)
        patches, output, target = _forward(network, batch, objective, device)
        terms = {"pixel": pixel_loss(patches, output, target, objective.tolerance)}
        if done < PIXEL_ONLY:
            return Losses(terms, {})

        x, y = random.integers(0, preset.side - preset.vgg_side + 1, 2)
        window = ..., slice(y, y + preset.vgg_side), slice(x, x + preset.vgg_side)
        terms["perceptual"] = objective.perceptual * perceptual_loss(
            self.fixed, output[window], target[window], objective.tolerance
        )
        discriminator, mask = self.discriminators[part], mask_of(patches)
        *fake, fake_scores = discriminator(patches, output)
        *real, real_scores = discriminator(patches, target)
        decay = (objective.decay_from / self.discriminators.get_buffer("steps")).clamp(max=1)
        weight = objective.adversarial * decay
        terms["lsgan"] = weight * lsgan_loss(fake_scores, 1, mask)
        terms["feature_matching"] = weight * feature_matching_loss(fake, real)
        if random.random() < 0.5:
            pair = (torch.from_numpy(a).to(device) for a in dataset.draw_pair(random))
            terms["temporal"] = objective.temporal * temporal_loss(network, *pair)
        own = lsgan_loss(fake_scores, 0, mask) + lsgan_loss(real_scores, 1, mask)
        return Losses(terms, {"lsgan": own})

    def preview(self) -> np.ndarray:
        return preview(self.avatar, self.generator, self.footage)

    def model(self, description: str) -> "RefinedPuppet":
        from signreenactor.rendering.refined_puppet import RefinedPuppet
        from signreenactor.target.calibration import calibrate

        weights = self.generator.arrays()
        calibration = calibrate(RefinedRenderer(self.avatar, weights))
        weights = {f"refiner.{name}": weight for name, weight in weights.items()}
        arrays = self.avatar.arrays() | weights | {"calibration": calibration}
        return RefinedPuppet.of(arrays, description, width=self.preset.width)


def _forward(
    network: nn.Module, batch: list[np.ndarray], objective: Objective, device: torch.device
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """The patches, the network's picture and the real one. The two agree where nothing is known."""
    patches, real, gains = (torch.from_numpy(array).to(device) for array in batch)
    patches, real = as_input(patches), as_input(real)
    drawn, mask = patches[:, :3], mask_of(patches)
    wanted = (sharpened(real[:, :3], mask, objective.sharpening) + 1) * gains[..., None, None] - 1
    target, known = torch.lerp(drawn, wanted, mask), ((real[:, 3:] + 1) / 2).clamp(0, 1)
    return patches, torch.lerp(target, drawn + network(patches), known), target
