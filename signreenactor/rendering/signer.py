"""What the pipeline needs of a target, whichever renderer draws it."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from signreenactor.motion.clip import Motion
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.scene import Scene


class Signer(Protocol):
    @property
    def proportions(self) -> Proportions: ...

    @property
    def hem(self) -> float | None:
        """How far down the body is drawn. None if all that it draws is its own whole picture."""

    @property
    def changes(self) -> frozenset[str]:
        """Which of a scene's "background" and "top" it can draw."""

    def render(self, motion: Motion, scene: Scene | None = None) -> Iterator[np.ndarray]:
        """A uint8 RGB picture for each frame of motion that was retargeted to these proportions.

        With no scene, it is the target's own picture.
        """
