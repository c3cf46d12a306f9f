"""The training loop that both renderers share: seeded, logged, resumable, on any devices."""

import atexit
import json
import math
from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import timedelta
from pathlib import Path
from time import monotonic

import numpy as np
import torch
import torch.distributed.nn  # imported after the processes have met, it would keep their threads
from accelerate import Accelerator, InitProcessGroupKwargs
from accelerate.utils import broadcast
from PIL import Image
from torch import nn

from signreenactor.errors import InputError
from signreenactor.media.files import new_file
from signreenactor.progress import Progress, silent
from signreenactor.rendering.device import best_device, has_bfloat16
from signreenactor.training.module import Terms, TrainingModule, total
from signreenactor.training.run_directory import CHECKPOINT, LOG, Effort, write_effort

SAVE_SECONDS = 30  # or longer, if saving would take more than a thirtieth of the time
WARM_UP_STEPS = 20
COOL_DOWN = 0.4  # the share of the run in which the learning rates fall to nothing


class Diverged(InputError):
    """A loss or a gradient is not finite."""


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
    *,
    steps: int | None = None,
    seed: int = 0,
    preprocessing_seconds: float = 0,
) -> Effort:
    """Train for `steps`, or else until `seconds` are spent, counting the folder's checkpoint.

    Whatever stops it leaves a checkpoint, except divergence, which leaves the one before.
    """
    trainer = _Trainer(module, folder, seed, preprocessing_seconds)
    effort, limit = trainer.effort, steps or seconds - preprocessing_seconds

    def reached() -> float:
        return effort.steps if steps else effort.seconds

    next_save, count = 0.0, max(math.ceil(limit) - math.floor(reached()), 0)
    marks = (min(mark + 1, limit) for mark in range(math.floor(reached()), math.ceil(limit)))
    try:
        for mark in (progress if trainer.is_main else silent)(marks, "Training", count):
            while reached() < mark:
                trainer.step(reached() / limit)
                if effort.seconds >= next_save:
                    trainer.save_checkpoint()
                    trainer.save_preview(on_preview)
                    took = trainer.lap()
                    next_save = effort.seconds + max(SAVE_SECONDS, 30 * took)
    except Diverged:
        trainer.write_log()
        raise
    except BaseException:
        trainer.save_checkpoint()
        raise
    trainer.save_checkpoint()
    trainer.save_preview(on_preview)
    return effort


class _Trainer:
    """A training module's networks on their device, with their optimiser, clock and log."""

    def __init__(
        self, module: TrainingModule, folder: Path, seed: int, preprocessing_seconds: float
    ) -> None:
        self.module, self.folder, self.seed = module, folder, seed
        self.preprocessing_seconds = preprocessing_seconds
        self.accelerator = processes()
        self.device, self.is_main = self.accelerator.device, self.accelerator.is_main_process
        self.networks = nn.ModuleList([module.generator, module.discriminators])
        for network in (self.networks, module.fixed):
            network.to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.weights = [[p for p in n.parameters() if p.requires_grad] for n in self.networks]
        self.optimiser = torch.optim.Adam(
            [{"params": side} for side in self.weights], betas=module.betas, fused=True
        )
        self.effort = self._resume()
        self._unwritten: list[dict[str, float]] = []
        self._lap_began = self._now()

    def step(self, done: float) -> None:
        number = self.effort.steps
        random = np.random.default_rng([self.seed, number, self.accelerator.process_index])
        with self.accelerator.autocast():
            losses = self.module.losses(random, self.device, done)
        self.optimiser.zero_grad()
        for side, (terms, weights) in enumerate(zip(losses, self.weights, strict=True)):
            if terms:
                self.accelerator.backward(total(terms), inputs=weights, retain_graph=side == 0)
        self._share_gradients()
        figures: Terms = {}
        for name, terms, weights in zip(losses._fields, losses, self.weights, strict=True):
            norm = nn.utils.get_total_norm([w.grad for w in weights if w.grad is not None])
            figures |= {f"{name}/{k}": v for k, v in (terms | {"gradient_norm": norm}).items()}
        self._log_and_check(figures)
        schedule = min((number + 1) / WARM_UP_STEPS, (1 - done) / COOL_DOWN, 1)
        for group, rate in zip(
            self.optimiser.param_groups, self.module.learning_rates, strict=True
        ):
            group["lr"] = rate * schedule
        self.optimiser.step()
        self.effort.steps += 1
        self.lap()

    def _share_gradients(self) -> None:
        """By hand, because a wrapped model allows one backward pass for each forward pass."""
        if self.accelerator.num_processes == 1:
            return
        weights = [weight for side in self.weights for weight in side]
        own = [torch.zeros_like(w) if w.grad is None else w.grad for w in weights]
        mean = self.accelerator.reduce(torch.cat([grad.flatten() for grad in own]), "mean")
        for weight, grad in zip(weights, mean.split([w.numel() for w in weights]), strict=True):
            weight.grad = torch.empty_like(weight).copy_(grad.view(weight.shape))

    def _log_and_check(self, figures: Terms) -> None:
        """If any process has a figure that is not finite, all of them stop."""
        values = torch.stack([value.detach().float().to(self.device) for value in figures.values()])
        row = {name: float(f"{v:.5g}") for name, v in zip(figures, values.tolist(), strict=True)}
        step = self.effort.steps + 1
        if self.is_main:
            self._unwritten.append({"step": step, "seconds": round(self.effort.seconds, 2), **row})
        if not self.accelerator.reduce(values.sum()).isfinite():
            culprit = next((name for name in row if not math.isfinite(row[name])), "a loss")
            raise Diverged(
                f"{self.folder}: training diverged at step {step:,}, where {culprit} is not "
                f"finite; any earlier checkpoint is kept, and {LOG} has the losses. To start "
                "afresh, add another --seed and --overwrite"
            )

    def lap(self) -> float:
        """Count the seconds since the last lap, by the first process, so that all stop together."""
        began, self._lap_began = self._lap_began, self._now()
        seconds = float(broadcast(torch.tensor(self._lap_began - began, device=self.device)))
        self.effort.seconds += seconds
        return seconds

    def _now(self) -> float:
        """A GPU runs behind Python, so its queued work is waited for."""
        torch.get_device_module(self.device).synchronize()
        return monotonic()

    def _resume(self) -> Effort:
        effort = Effort()
        if (self.folder / CHECKPOINT).exists():
            state = torch.load(self.folder / CHECKPOINT, "cpu", weights_only=True)
            self.networks.load_state_dict(state["networks"])
            self.optimiser.load_state_dict(state["optimiser"])
            effort = Effort(**state["effort"])
        for weight in self.networks.state_dict().values():
            weight.copy_(broadcast(weight.contiguous()))
        return effort

    def save_checkpoint(self) -> None:
        """It waits for no other process, since they may have stopped."""
        if not self.is_main:
            return
        state = {"networks": self.networks.state_dict(), "effort": asdict(self.effort)}
        with new_file(self.folder / CHECKPOINT, True) as partial, partial.open("wb") as file:
            torch.save(state | {"optimiser": self.optimiser.state_dict()}, file)
        spent = self.effort.seconds + self.preprocessing_seconds
        write_effort(self.folder, replace(self.effort, seconds=spent))
        self.write_log()

    def write_log(self) -> None:
        """Rows wait for a checkpoint, so that a killed run's lost steps are not logged twice."""
        rows, self._unwritten = self._unwritten, []
        with (self.folder / LOG).open("a", encoding="utf-8") as log:
            log.writelines(f"{json.dumps(row)}\n" for row in rows)

    def save_preview(self, on_preview: Callable[[Path], None] | None) -> None:
        if not self.is_main:
            return
        preview = self.folder / "previews" / f"{self.effort.steps:07}.jpg"
        with new_file(preview, True) as partial, torch.no_grad(), self.accelerator.autocast():
            Image.fromarray(self.module.preview()).save(partial, "JPEG", quality=92)
        if on_preview:
            on_preview(preview)
