"""All that is fitted to an actor, apart from the refiner."""

from typing import NamedTuple, Self

import numpy as np

from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.backing import Backing
from signreenactor.rendering.figure import Figure, from_arrays


class Likeness(NamedTuple):
    figure: Figure
    proportions: Proportions
    backing: Backing
    traits: np.ndarray  # (V, patches.TRAITS)

    def arrays(self) -> dict[str, np.ndarray]:
        named = self.figure._asdict() | self.proportions._asdict() | self.backing._asdict()
        return {k: np.ascontiguousarray(a) for k, a in (named | {"traits": self.traits}).items()}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        backing = Backing(arrays["backing"].astype("u1"), arrays["backing_place"].astype("f4"))
        return cls(*from_arrays(arrays), backing, arrays["traits"].astype("f4"))
