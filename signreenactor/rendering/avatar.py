"""All that is fitted to an actor, apart from the refiner."""

from typing import NamedTuple, Self

import numpy as np

from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.billboard import HairBillboard
from signreenactor.rendering.formats import upgraded
from signreenactor.rendering.mesh import TYPES, RiggedMesh, from_arrays

# The names that the target format gives the billboard's fields, and the avatar's own.
BILLBOARD_KEYS, OWN_KEYS = (
    ("backing", "backing_place", "hair"),
    ("traits", "known_changes", "known_weights"),
)
ADDED: dict[str, np.ndarray] = {}  # in format 3, with the values that draw format 2 as it was


class Avatar(NamedTuple):
    mesh: RiggedMesh
    proportions: Proportions
    billboard: HairBillboard
    attributes: np.ndarray  # (V, patches.ATTRIBUTES)
    known_changes: np.ndarray  # (2, V, 3) the least and most that the footage's expressions moved
    known_weights: np.ndarray  # (E,) the most of each blendshape that the refiner knows

    def arrays(self) -> dict[str, np.ndarray]:
        named = self.mesh._asdict() | self.proportions._asdict()
        named.update(
            zip(BILLBOARD_KEYS + OWN_KEYS, self.billboard + self[-len(OWN_KEYS) :], strict=True)
        )
        return {name: np.ascontiguousarray(array) for name, array in named.items()}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        arrays = upgraded(arrays)
        billboard = HairBillboard(*(arrays[k].astype(TYPES.get(k, "f4")) for k in BILLBOARD_KEYS))
        return cls(*from_arrays(arrays), billboard, *(arrays[k].astype("f4") for k in OWN_KEYS))
