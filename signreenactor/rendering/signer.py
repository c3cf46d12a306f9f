"""What the pipeline needs of a target, whichever renderer draws it."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from signreenactor.motion.clip import Motion
from signreenactor.motion.proportions import Proportions


class Signer(Protocol):
    @property
    def proportions(self) -> Proportions: ...

    def render(self, motion: Motion) -> Iterator[np.ndarray]:
        """A uint8 RGB picture for each frame of motion that was retargeted to these proportions."""
