"""Drawing on ZeroGPU, which lends a GPU to a forked process for the length of one call."""

from collections.abc import Callable, Iterator
from contextvars import copy_context
from pathlib import Path

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion.clip import Motion
from signreenactor.rendering.scene import Scene
from signreenactor.rendering.signer import Signer
from signreenactor.target.folder import open_folder, read_config
from signreenactor.ui.errors import TRIM

# The time asked for. It is a guess: no GPU has been timed.
START_SECONDS, FRAMES_A_SECOND = 15, 40
# ZeroGPU books half as much again as is asked, and gives an anonymous visitor 120 s a day.
BOOKED, QUOTA_SECONDS = 1.5, 120
TRIAL_SECONDS = 5  # of quota, that a trial call may use up
MOST_FRAMES = int((QUOTA_SECONDS / BOOKED - START_SECONDS - TRIAL_SECONDS) * FRAMES_A_SECOND)
FRAMES_WORTH_A_TRIAL = 250


def has_network(folder: Path) -> bool:
    """A bare puppet, such as a built-in, is drawn on the CPU wherever it runs."""
    return read_config(folder)["_class_name"] in ("RefinedPuppet", "Head2Head")


class LentGpu:
    """`gpu` is `spaces.GPU`, which must have seen its functions before the page is launched."""

    def __init__(self, gpu: Callable) -> None:
        self.draw = gpu(duration=lambda _, motion, __: _seconds(len(motion)))(_draw)
        self.trial = gpu(duration=lambda frames: _seconds(frames) + TRIAL_SECONDS)(_nothing)


def _seconds(frames: int) -> int:
    return START_SECONDS + frames // FRAMES_A_SECOND


def _draw(folder: Path, motion: Motion, scene: Scene | None) -> Iterator[np.ndarray]:
    """The target is opened here, since arguments are pickled and the process may be an old one."""
    yield from open_folder(folder).render(motion, scene)


def _nothing(frames: int) -> Iterator[int]:
    yield frames


class LentGpuSigner:
    """A `Signer` whose `render`, and nothing else, runs on the GPU."""

    def __init__(self, folder: Path, signer: Signer, gpu: LentGpu) -> None:
        self.proportions, self.hem, self.changes = signer.proportions, signer.hem, signer.changes
        self.on_cpu, self._folder, self._gpu = signer, folder, gpu
        self._visitor = copy_context()

    def check(self, source: Path, frames: int, rate: float) -> None:
        """Have a clip refused now, and not after the wait for tracking.

        ZeroGPU admits a call by the time asked for and charges the time used, so a call that
        does nothing finds out whether the visitor has enough left.
        """
        if frames > MOST_FRAMES:
            most = MOST_FRAMES // rate
            raise InputError(
                f"{source}: this signer needs the shared GPU, which can draw {most:.0f} seconds "
                f'of this video; use "{TRIM}", or choose a built-in signer'
            )
        if frames > FRAMES_WORTH_A_TRIAL:
            list(self._gpu.trial(frames))

    def render(self, motion: Motion, scene: Scene | None = None) -> Iterator[np.ndarray]:
        """ZeroGPU finds whom to charge in the context, which the drawing thread would lack."""
        pictures = self._gpu.draw(self._folder, motion, scene)
        while (picture := self._visitor.run(next, pictures, None)) is not None:
            yield picture
