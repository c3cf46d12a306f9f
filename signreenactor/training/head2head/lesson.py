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
from signreenactor.training.head2head.critics import Critic, mean_distance
from signreenactor.training.head2head.runs import Reference, Run
from signreenactor.training.head2head.windows import mouths, signing_parts
from signreenactor.training.lesson import Losses
from signreenactor.training.perceptual import Vgg

VGG_WEIGHT = 10
PREVIEWS = 4

Look = Callable[[torch.Tensor], torch.Tensor]


@dataclass(frozen=True)
class Preset:
    """The defaults are the paper's."""

    layout: Layout = Layout()
    critic_width: int = 64
    critic_scales: int = 2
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
    runs: int = 2  # kept going in turn; more than a batch makes one step less like the last
    run_length: int = 32  # frames, on average
    signing_odds: float = 1.0  # how much likelier a run is to start in signing than in a pause
    critics_from: float = 0.0  # the share of the time that passes without discriminators
    critic_weight: float = 1.0  # of all that they add to the generator's loss
    window: int | None = None  # if set, VGG and the critics see only squares on the face and hands
    pixel_weight: float = 0.0  # of an L1 loss, which then teaches the rest of the picture


PRESETS = {
    "gpu": Preset(),
    "cpu": Preset(
        Layout(width=16, encoder_blocks=2, decoder_blocks=2),
        critic_width=16,
        critic_scales=1,
        time_steps=(1,),
        vgg=((1, 1), (6, 1), (11, 1)),
        learning_rates=(1e-3, 2e-4),
        betas=(0.8, 0.99),
        batch=1,
        runs=16,
        run_length=10,
        signing_odds=4,
        critics_from=0.5,
        critic_weight=0.4,
        window=56,
        pixel_weight=100,
    ),
}


class Head2HeadLesson:
    """A `Lesson`. Each step takes a batch of runs one frame further."""

    def __init__(self, cache: Cache, proportions: Proportions, preset: Preset) -> None:
        self._reference = Reference(cache, preset.signing_odds)
        self._proportions, self._preset = proportions, preset
        self._runs: deque[Run] = deque()
        self.learning_rates, self.betas = preset.learning_rates, preset.betas
        self.generator = Generator(preset.layout)
        self.fixed = Vgg(tuple(tap for tap, _ in preset.vgg))
        channels = {"image": 6 + 3, "mouth": 6 + 3}
        channels |= {f"dynamics_{step}": 2 * 2 + 3 * 3 for step in preset.time_steps}
        size = preset.critic_width, preset.critic_scales
        self.critics = nn.ModuleDict({name: Critic(n, *size) for name, n in channels.items()})

    def losses(self, random: np.random.Generator, device: torch.device, done: float) -> Losses:
        """Equation 2, and the discriminators' own objective."""
        runs = self._next_runs(random)
        conditions = as_tensor([run.conditions() for run in runs], device)
        real = as_tensor([run.real[-1] for run in runs], device)
        fake = self.generator(conditions, as_tensor([run.previous() for run in runs], device))
        for run, picture in zip(runs, as_pictures(fake), strict=True):
            run.remember(picture)

        preset, poses = self._preset, [run.points for run in runs]
        look: Look = signing_parts(poses, preset.window, random) if preset.window else nn.Identity()
        frame = conditions[:, -6:], real, fake
        given, wanted, found = map(look, frame)
        similarity = VGG_WEIGHT * self._vgg_distance(found, wanted)
        similarity += preset.pixel_weight * mean_distance(fake, real)
        if done < preset.critics_from:
            return Losses(similarity, similarity.new_zeros(()))
        judged = [
            self.critics["image"](given, wanted, found),
            self.critics["mouth"](*map(mouths(poses), frame)),
            *(self._dynamics(runs, step, look, found) for step in preset.time_steps),
        ]
        generator, critics = (torch.stack(side).sum() for side in zip(*judged, strict=True))
        return Losses(similarity + preset.critic_weight * generator, critics)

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

    def _next_runs(self, random: np.random.Generator) -> list[Run]:
        self._runs = deque(run for run in self._runs if not run.finished)
        while len(self._runs) < self._preset.runs:
            length = int(random.geometric(1 / self._preset.run_length))
            self._runs.append(Run(self._reference, random, length))
        batch = list(self._runs)[: self._preset.batch]
        self._runs.rotate(-len(batch))
        for run in batch:
            run.advance()
        return batch

    def _dynamics(self, runs: list[Run], step: int, look: Look, newest: torch.Tensor) -> Losses:
        """Three real frames, or three generated ones, with the real footage's optical flow."""
        device = newest.device
        flow = torch.from_numpy(np.stack([run.flow(step) for run in runs])).to(device)
        real = [np.dstack([run.real[i] for i in run.spaced(step)]) for run in runs]
        older = [np.dstack([run.made[i] for i in run.spaced(step)[:-1]]) for run in runs]
        return self.critics[f"dynamics_{step}"](
            look(flow.permute(0, 3, 1, 2)),
            look(as_tensor(real, device)),
            torch.cat([look(as_tensor(older, device)), newest], 1),
        )

    def _vgg_distance(self, found: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        distances = map(mean_distance, self.fixed(found), self.fixed(wanted))
        weighted = [w * d for (_, w), d in zip(self._preset.vgg, distances, strict=True)]
        return torch.stack(weighted).sum()
