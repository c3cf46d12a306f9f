"""Drawing on ZeroGPU, which lends a GPU to a forked process for the length of one call."""

from collections.abc import Callable, Iterator
from contextvars import copy_context
from functools import partial
from pathlib import Path

import numpy as np

from signreenactor.motion.clip import Motion
from signreenactor.motion.proportions import Proportions
from signreenactor.target.folder import open_folder, read_config

# The time asked for. It is a guess: no GPU has been timed.
START_SECONDS, FRAMES_A_SECOND = 15, 40
Draw = Callable[[Path, Motion], Iterator[np.ndarray]]


def has_network(folder: Path) -> bool:
    """A bare puppet, such as a built-in, is drawn on the CPU wherever it runs."""
    return read_config(folder)["_class_name"] != "Puppet"


def gpu_call(gpu: Callable) -> Draw:
    """`gpu` is `spaces.GPU`, which must have seen its function before the page is launched."""
    return gpu(duration=_seconds)(_draw)


def _draw(folder: Path, motion: Motion) -> Iterator[np.ndarray]:
    """The target is opened here, since arguments are pickled and the process may be an old one."""
    yield from open_folder(folder).render(motion)


def _seconds(folder: Path, motion: Motion) -> int:
    return START_SECONDS + len(motion) // FRAMES_A_SECOND


class LentGpuSigner:
    """A `Signer` whose `render`, and nothing else, is a GPU call."""

    def __init__(self, folder: Path, proportions: Proportions, draw: Draw) -> None:
        self.proportions = proportions
        self._draw = partial(draw, folder)
        self._visitor = copy_context()

    def render(self, motion: Motion) -> Iterator[np.ndarray]:
        """ZeroGPU finds whom to charge in the context, which the drawing thread would lack."""
        pictures = self._draw(motion)
        while (picture := self._visitor.run(next, pictures, None)) is not None:
            yield picture
