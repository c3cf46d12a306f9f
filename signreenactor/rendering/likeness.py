"""All that is fitted to an actor, apart from the refiner."""

from typing import NamedTuple, Self

import numpy as np

from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.backing import Backing
from signreenactor.rendering.figure import TYPES, Figure, from_arrays

OWN = ("traits", "known_changes")


class Likeness(NamedTuple):
    figure: Figure
    proportions: Proportions
    backing: Backing
    traits: np.ndarray  # (V, patches.TRAITS)
    known_changes: np.ndarray  # (2, V, 3) the least and most that the footage's expressions moved

    def arrays(self) -> dict[str, np.ndarray]:
        named = self.figure._asdict() | self.proportions._asdict() | self.backing._asdict()
        return {
            k: np.ascontiguousarray(a)
            for k, a in (named | {name: getattr(self, name) for name in OWN}).items()
        }

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        backing = Backing(*(arrays[name].astype(TYPES.get(name, "f4")) for name in Backing._fields))
        return cls(*from_arrays(arrays), backing, *(arrays[name].astype("f4") for name in OWN))
