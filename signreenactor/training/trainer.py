"""The training loop that both renderers share: bounded by time, resumable, on any devices."""

import atexit
import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import timedelta
from pathlib import Path

import numpy as np
import torch
import torch.distributed.nn  # imported after the processes have met, it would keep their threads
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.utils import broadcast
from PIL import Image
from torch import nn

from signreenactor.media.files import new_file
from signreenactor.progress import Progress, silent
from signreenactor.rendering.device import best_device, has_bfloat16
from signreenactor.training.module import TrainingModule, total

CHECKPOINT = "checkpoint.pt"
SAVE_SECONDS = 30  # or longer, if saving would take more than a thirtieth of the time
WARM_UP_STEPS = 20
COOL_DOWN = 0.4  # the share of the time in which the learning rates fall to nothing


@dataclass
class Effort:
    steps: int = 0
    seconds: float = 0.0


def processes() -> Accelerator:
    """This process among any that `accelerate launch` or `torchrun` started with it."""
    device = best_device()
    accelerator = Accelerator(
        cpu=device.type == "cpu",
        mixed_precision="bf16" if has_bfloat16(device) else "no",
        kwargs_handlers=[InitProcessGroupKwargs(timeout=timedelta(hours=6))],  # one may be tracking
    )
    atexit.register(accelerator.end_training)  # or its threads can abort Python as it shuts down
    return accelerator


def train_module(
    module: TrainingModule,
    folder: Path,
    seconds: float,
    progress: Progress = silent,
    on_preview: Callable[[Path], None] | None = None,
) -> Effort:
    """Train until `seconds` are spent, counting those that the folder's checkpoint holds."""
    trainer = _Trainer(module, folder)
    effort, next_save = trainer.resume(), 0.0
    marks = np.minimum(np.arange(math.floor(effort.seconds), math.ceil(seconds)) + 1, seconds)
    for mark in (progress if trainer.is_main else silent)(marks, "Training", len(marks)):
        while effort.seconds < mark:
            began = time.monotonic()
            trainer.step(effort.steps, effort.seconds / seconds)
            effort.steps += 1
            effort.seconds += trainer.agreed(time.monotonic() - began)
            if effort.seconds >= next_save:
                took = trainer.save(effort, on_preview)
                effort.seconds += took
                next_save = effort.seconds + max(SAVE_SECONDS, 30 * took)
    trainer.save(effort, on_preview)
    return effort


class _Trainer:
    """A training module's networks on their device, with their optimisers."""

    def __init__(self, module: TrainingModule, folder: Path) -> None:
        self.module, self.folder, self.accelerator = module, folder, processes()
        self.is_main = self.accelerator.is_main_process
        self.networks = nn.ModuleList([module.generator, module.discriminators])
        for network in (self.networks, module.fixed):
            network.to(self.accelerator.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.weights = [[p for p in n.parameters() if p.requires_grad] for n in self.networks]
        self.optimiser = torch.optim.Adam(
            [{"params": side} for side in self.weights], betas=module.betas, fused=True
        )

    def step(self, number: int, done: float) -> None:
        random = np.random.default_rng([number, self.accelerator.process_index])
        with self.accelerator.autocast():
            losses = self.module.losses(random, self.accelerator.device, done)
        self.optimiser.zero_grad()
        for side, (terms, weights) in enumerate(zip(losses, self.weights, strict=True)):
            if terms:
                self.accelerator.backward(total(terms), inputs=weights, retain_graph=side == 0)
        self._share_gradients()
        pace = min((number + 1) / WARM_UP_STEPS, (1 - done) / COOL_DOWN, 1)
        for group, rate in zip(
            self.optimiser.param_groups, self.module.learning_rates, strict=True
        ):
            group["lr"] = rate * pace
        self.optimiser.step()

    def _share_gradients(self) -> None:
        """By hand, because a wrapped model allows one backward pass for each forward pass."""
        if self.accelerator.num_processes == 1:
            return
        weights = [weight for side in self.weights for weight in side]
        own = [torch.zeros_like(w) if w.grad is None else w.grad for w in weights]
        mean = self.accelerator.reduce(torch.cat([grad.flatten() for grad in own]), "mean")
        for weight, grad in zip(weights, mean.split([w.numel() for w in weights]), strict=True):
            weight.grad = torch.empty_like(weight).copy_(grad.view(weight.shape))

    def agreed(self, seconds: float) -> float:
        """The first process's figure, so that all of them stop at the same step."""
        return float(broadcast(torch.tensor(seconds, device=self.accelerator.device)))

    def resume(self) -> Effort:
        effort = Effort()
        if (self.folder / CHECKPOINT).exists():
            state = torch.load(self.folder / CHECKPOINT, "cpu", weights_only=True)
            self.networks.load_state_dict(state["networks"])
            self.optimiser.load_state_dict(state["optimiser"])
            effort = Effort(**state["effort"])
        for weight in self.networks.state_dict().values():
            weight.copy_(broadcast(weight.contiguous()))
        return effort

    def save(self, effort: Effort, on_preview: Callable[[Path], None] | None) -> float:
        """Write a checkpoint and a preview. Returns the seconds that it took."""
        began = time.monotonic()
        if self.is_main:
            state = {"networks": self.networks.state_dict(), "effort": asdict(effort)}
            with new_file(self.folder / CHECKPOINT, True) as partial, partial.open("wb") as file:
                torch.save(state | {"optimiser": self.optimiser.state_dict()}, file)
            preview = self.folder / "previews" / f"{effort.steps:07}.jpg"
            with new_file(preview, True) as partial, torch.no_grad(), self.accelerator.autocast():
                Image.fromarray(self.module.preview()).save(partial, "JPEG", quality=92)
            if on_preview:
                on_preview(preview)
        return self.agreed(time.monotonic() - began)
