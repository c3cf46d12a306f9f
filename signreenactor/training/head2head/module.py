"""Self-reenactment with the objective of the paper's appendix C."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from signreenactor.footage.cache import Cache
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.head2head.generator import Generator, Layout, as_pictures, as_tensor
from signreenactor.rendering.head2head.model import Head2Head
from signreenactor.rendering.head2head.recurrence import render_shot
from signreenactor.training.head2head.discriminators import Discriminator, mean_distance
from signreenactor.training.head2head.rollouts import Reference, Rollout
from signreenactor.training.head2head.windows import mouths, signing_parts
from signreenactor.training.module import Losses
from signreenactor.training.perceptual import Vgg

VGG_WEIGHT = 10
PREVIEWS = 4

Cropper = Callable[[torch.Tensor], torch.Tensor]


@dataclass(frozen=True)
class Preset:
    """The defaults are the paper's."""

    layout: Layout = Layout()
    discriminator_width: int = 64
    discriminator_scales: int = 2
    time_steps: tuple[int, ...] = (1, 3, 9)  # frames apart, for each dynamics discriminator
    # Each is a tap and its weight.
    vgg: tuple[tuple[int, float], ...] = (
        (1, 1 / 32),
        (6, 1 / 16),
        (11, 1 / 8),
        (18, 1 / 4),
        (25, 1),
    )
    learning_rates: tuple[float, float] = (2e-4, 2e-4)
    betas: tuple[float, float] = (0.5, 0.999)
    batch: int = 2
    rollouts: int = 2  # kept going in turn; more than a batch makes one step less like the last
    rollout_length: int = 32  # frames, on average
    signing_odds: float = 1.0  # of a rollout's starting in signing, against in a pause
    adversarial_from: float = 0.0  # the share of the run that passes without discriminators
    adversarial_weight: float = 1.0  # of all that they add to the generator's loss
    window: int | None = None  # pixels; if set, squares on the face and hands stand for the frame
    pixel_weight: float = 0.0  # of an L1 loss, which then trains the rest of the picture


PRESETS = {
    "gpu": Preset(),
    "cpu": Preset(
        Layout(width=16, encoder_blocks=2, decoder_blocks=2),
        discriminator_width=16,
        discriminator_scales=1,
        time_steps=(1,),
        vgg=((1, 1), (6, 1), (11, 1)),
        learning_rates=(1e-3, 2e-4),
        betas=(0.8, 0.99),
        batch=1,
        rollouts=16,
        rollout_length=10,
        signing_odds=4,
        adversarial_from=0.5,
        adversarial_weight=0.4,
        window=56,
        pixel_weight=100,
    ),
}


class Head2HeadModule:
    """A `TrainingModule`. Each step takes a batch of rollouts one frame further."""

    def __init__(self, cache: Cache, proportions: Proportions, preset: Preset) -> None:
        self._reference = Reference(cache, preset.signing_odds)
        self._proportions, self._preset = proportions, preset
        self._rollouts: deque[Rollout] = deque()
        self.learning_rates, self.betas = preset.learning_rates, preset.betas
        self.generator = Generator(preset.layout)
        self.fixed = Vgg(tuple(tap for tap, _ in preset.vgg))
        channels = {"image": 6 + 3, "mouth": 6 + 3}
        channels |= {f"dynamics_{step}": 2 * 2 + 3 * 3 for step in preset.time_steps}
        size = preset.discriminator_width, preset.discriminator_scales
        self.discriminators = nn.ModuleDict(
            {name: Discriminator(n, *size) for name, n in channels.items()}
        )

    def losses(self, random: np.random.Generator, device: torch.device, done: float) -> Losses:
        """Equation 2, and the discriminators' own objective."""
        rollouts = self._next_rollouts(random)
        conditions = as_tensor([rollout.conditions() for rollout in rollouts], device)
        real = as_tensor([rollout.real[-1] for rollout in rollouts], device)
        fake = self.generator(
            conditions, as_tensor([rollout.previous() for rollout in rollouts], device)
        )
        for rollout, picture in zip(rollouts, as_pictures(fake), strict=True):
            rollout.remember(picture)

        preset, poses = self._preset, [rollout.points for rollout in rollouts]
        crop: Cropper = (
            signing_parts(poses, preset.window, random) if preset.window else nn.Identity()
        )
        frame = conditions[:, -6:], real, fake
        given, wanted, found = map(crop, frame)
        losses = Losses({"perceptual": VGG_WEIGHT * self._vgg_distance(found, wanted)}, {})
        if preset.pixel_weight:
            losses.generator["pixel"] = preset.pixel_weight * mean_distance(fake, real)
        if done < preset.adversarial_from:
            return losses
        adversarial = {
            "image": self.discriminators["image"](given, wanted, found),
            "mouth": self.discriminators["mouth"](*map(mouths(poses), frame)),
        }
        for step in preset.time_steps:
            adversarial[f"dynamics_{step}"] = self._dynamics(rollouts, step, crop, found)
        for part, terms in adversarial.items():
            for name, loss in terms.generator.items():
                losses.generator[f"{part}_{name}"] = preset.adversarial_weight * loss
            losses.discriminators[f"{part}_lsgan"] = terms.discriminators["lsgan"]
        return losses

    def preview(self) -> np.ndarray:
        reference = self._reference
        frames = np.linspace(0, reference.shots[-1].stop, PREVIEWS + 2)[1:-1].astype(int)
        columns = []
        for frame in frames:
            points = reference.points(slice(frame, frame + 1))
            made = next(render_shot(self.generator, reference.plate, points))
            columns.append(np.vstack([reference.picture(frame), made]))
        return np.hstack(columns)

    def model(self, description: str) -> Head2Head:
        return Head2Head.of(self.generator, self._reference.plate, self._proportions, description)

    def _next_rollouts(self, random: np.random.Generator) -> list[Rollout]:
        self._rollouts = deque(rollout for rollout in self._rollouts if not rollout.finished)
        while len(self._rollouts) < self._preset.rollouts:
            length = int(random.geometric(1 / self._preset.rollout_length))
            self._rollouts.append(Rollout(self._reference, random, length))
        batch = list(self._rollouts)[: self._preset.batch]
        self._rollouts.rotate(-len(batch))
        for rollout in batch:
            rollout.advance()
        return batch

    def _dynamics(
        self, rollouts: list[Rollout], step: int, crop: Cropper, newest: torch.Tensor
    ) -> Losses:
        """Three real frames, or three generated ones, with the real footage's optical flow."""
        device = newest.device
        flow = torch.from_numpy(np.stack([rollout.flow(step) for rollout in rollouts])).to(device)
        real = [np.dstack([rollout.real[i] for i in rollout.spaced(step)]) for rollout in rollouts]
        older = [
            np.dstack([rollout.made[i] for i in rollout.spaced(step)[:-1]]) for rollout in rollouts
        ]
        return self.discriminators[f"dynamics_{step}"](
            crop(flow.permute(0, 3, 1, 2)),
            crop(as_tensor(real, device)),
            torch.cat([crop(as_tensor(older, device)), newest], 1),
        )

    def _vgg_distance(self, found: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        distances = map(mean_distance, self.fixed(found), self.fixed(wanted))
        weighted = [w * d for (_, w), d in zip(self._preset.vgg, distances, strict=True)]
        return torch.stack(weighted).sum()
