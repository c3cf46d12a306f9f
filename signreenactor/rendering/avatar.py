"""All that is fitted to an actor, apart from the refiner."""

from typing import NamedTuple, Self

import numpy as np

from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.billboard import HairBillboard
from signreenactor.rendering.dynamics import STILL, Dynamics
from signreenactor.rendering.formats import upgraded
from signreenactor.rendering.mesh import TYPES, RiggedMesh, from_arrays

# The names that the target format gives the billboard's fields, and the avatar's own.
BILLBOARD_KEYS = ("backing", "backing_place", "hair")
OWN_KEYS = ("traits", "known_changes", "known_weights")
# In format 3, with the values that draw format 2 as it was.
ADDED = {"backing_zoom": np.ones(1, np.float32), "dynamics": np.array(STILL, np.float32)}
LARGEST_ZOOM, MOST_DYNAMICS = 8, (3, 2, 0.05)


class Avatar(NamedTuple):
    mesh: RiggedMesh
    proportions: Proportions
    billboard: HairBillboard
    attributes: np.ndarray  # (V, patches.ATTRIBUTES)
    known_changes: np.ndarray  # (2, V, 3) the least and most that the footage's expressions moved
    known_weights: np.ndarray  # (E,) the most of each blendshape that the refiner knows
    dynamics: Dynamics = STILL

    def arrays(self) -> dict[str, np.ndarray]:
        *layer, zoom = self.billboard
        own = self.attributes, self.known_changes, self.known_weights
        named = self.mesh._asdict() | self.proportions._asdict()
        named.update(zip(BILLBOARD_KEYS + OWN_KEYS, (*layer, *own), strict=True))
        named.update(backing_zoom=np.array([zoom], "f4"), dynamics=np.array(self.dynamics, "f4"))
        return {name: np.ascontiguousarray(array) for name, array in named.items()}

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> Self:
        arrays = ADDED | upgraded(arrays)
        image, place, hair = (arrays[k].astype(TYPES.get(k, "f4")) for k in BILLBOARD_KEYS)
        attributes, changes, weights = (arrays[k].astype("f4") for k in OWN_KEYS)
        zoom = arrays["backing_zoom"].clip(1, LARGEST_ZOOM).item()
        billboard = HairBillboard(image, place, hair, zoom)
        dynamics = Dynamics(*arrays["dynamics"].clip(0, MOST_DYNAMICS).tolist())
        return cls(*from_arrays(arrays), billboard, attributes, changes, weights, dynamics)
