"""Teaching the refiner: pixel, perceptual, adversarial and temporal losses on patches."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from signreenactor.rendering.likeness import Likeness
from signreenactor.rendering.refiner import Refiner, as_input, reach
from signreenactor.training.lesson import Losses
from signreenactor.training.perceptual import Vgg
from signreenactor.training.puppet.examples import Examples
from signreenactor.training.puppet.preview import preview
from signreenactor.training.puppet.views import Rehearsal

if TYPE_CHECKING:
    from signreenactor.rendering.refined_puppet import RefinedPuppet


@dataclass(frozen=True)
class Preset:
    width: int  # of the refiner's first layer
    faces: int  # in a batch
    hands: int
    side: int  # of a training patch
    judged: int  # the side of the part of it that VGG sees, which costs most
    learning_rate: float
    pace: float  # how much quicker than two cores its machine does the groundwork


PRESETS = {"cpu": Preset(16, 3, 5, 72, 56, 1.5e-3, 1), "gpu": Preset(48, 32, 64, 88, 88, 5e-4, 4)}
PLAIN_START = 0.12  # the share of the time with only the pixel loss, whose steps are quick
PIXEL, PERCEPTUAL, ADVERSARIAL, MATCHING, TEMPORAL = 1.0, 0.6, 0.012, 0.1, 0.3


class Critic(nn.Module):
    """Judges a patch, place by place, against its drawing."""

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
        """Each layer's features, and last the verdicts."""
        values, found = torch.cat([pictures, pictures - patches[:, :3], patches[:, [3, 7]]], 1), []
        for layer in self.layers:
            found.append(layer(values))
            values = functional.leaky_relu(found[-1], 0.2)
        return found


class PuppetLesson:
    betas = (0.7, 0.99)

    def __init__(self, likeness: Likeness, rehearsal: Rehearsal, folder: Path, preset: str) -> None:
        self.likeness, self.rehearsal, self.preset = likeness, rehearsal, PRESETS[preset]
        self.examples = [Examples(folder, of_face) for of_face in (True, False)]
        self.generator = Refiner(self.preset.width)
        self.critics = nn.ModuleList(Critic(2 * self.preset.width) for _ in self.examples)
        self.fixed = Vgg((3, 8, 11))
        self.learning_rates = self.preset.learning_rate, 0.5 * self.preset.learning_rate

    def losses(self, random: np.random.Generator, device: torch.device, done: float) -> Losses:
        preset, ours, theirs = self.preset, *torch.zeros(2, device=device)
        networks, counts = (self.generator.face, self.generator.hand), (preset.faces, preset.hands)
        shown, wanted = [], []
        for examples, network, critic, count in zip(
            self.examples, networks, self.critics, counts, strict=True
        ):
            if not examples:
                continue
            patches, real, gains = (
                torch.from_numpy(a).to(device) for a in examples.draw(random, count, preset.side)
            )
            patches, real = as_input(patches), as_input(real)
            drawn, valid, mask = patches[:, :3], (real[:, 3:] + 1) / 2, reach(patches)
            target = drawn + mask * ((real[:, :3] + 1) * gains[..., None, None] - 1 - drawn)
            output = torch.lerp(target, drawn + network(patches), valid.clamp(0, 1))
            ours = ours + PIXEL * (output - target).abs().mean() / mask.mean().clamp(min=0.05)
            if done < PLAIN_START:
                continue
            shown.append(output)
            wanted.append(target)
            fooling, judging = _contest(critic(patches, output), critic(patches, target), mask)
            ours, theirs = ours + fooling, theirs + judging
            if random.random() < 0.5:
                pair = (torch.from_numpy(a).to(device) for a in examples.draw_pair(random))
                ours = ours + 2 * TEMPORAL * _slippage(network, *pair)
        if shown:
            ours = ours + PERCEPTUAL * self._perceptual(torch.cat(shown), torch.cat(wanted), random)
        return Losses(ours, theirs)

    def _perceptual(
        self, output: torch.Tensor, target: torch.Tensor, random: np.random.Generator
    ) -> torch.Tensor:
        x, y = random.integers(0, self.preset.side - self.preset.judged + 1, 2)
        window = ..., slice(y, y + self.preset.judged), slice(x, x + self.preset.judged)
        found, wanted = (
            self.fixed(p[window].contiguous(memory_format=torch.channels_last))
            for p in (output, target)
        )
        distances = [
            functional.l1_loss(a, b) / b.mean().float() for a, b in zip(found, wanted, strict=True)
        ]
        return torch.stack(distances).mean()

    def preview(self) -> np.ndarray:
        return preview(self.likeness, self.generator, self.rehearsal)

    def model(self, description: str) -> "RefinedPuppet":
        from signreenactor.rendering.refined_puppet import RefinedPuppet

        return RefinedPuppet.of_likeness(self.likeness, self.generator, description)


def _contest(fake: list[torch.Tensor], real: list[torch.Tensor], mask: torch.Tensor) -> Losses:
    """Least-squares losses where the refiner may paint, and feature matching."""
    where = functional.adaptive_avg_pool2d(mask, real[-1].shape[-1])
    where = where / where.mean().clamp(min=0.05)

    def miss(verdicts: torch.Tensor, truth: float) -> torch.Tensor:
        return (where * (verdicts.float() - truth).square()).mean()

    pairs = zip(fake[:-1], real[:-1], strict=True)
    matching = sum(functional.l1_loss(a, b.detach()) for a, b in pairs)
    fooling = ADVERSARIAL * 4 * miss(fake[-1], 1) + MATCHING * matching
    return Losses(fooling, miss(fake[-1], 0) + miss(real[-1], 1))


def _slippage(network: nn.Module, patches: torch.Tensor, back: torch.Tensor) -> torch.Tensor:
    """How much the network's paint changes on the skin, from one frame to the next."""
    patches, side = as_input(patches), back.shape[1]
    now, before = torch.cat([network(patches), reach(patches)], 1).chunk(2)
    steps = torch.arange(side, device=back.device)
    places = (torch.stack(torch.meshgrid(steps, steps, indexing="xy"), -1) + back + 0.5) / side
    before = functional.grid_sample(before, 2 * places - 1, align_corners=False)
    both = (now[:, 3:] * before[:, 3:]).detach()
    return (both * (now - before)[:, :3].abs()).mean() / both.mean().clamp(min=0.05)
