"""The plain, bald mesh from which every trained puppet starts."""

from enum import IntEnum
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from signreenactor.footage.cache import SIZE
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.mesh import RiggedMesh, from_arrays
from signreenactor.rendering.rig import BONES

FILE = Path(__file__).parents[1] / "assets" / "mannequin.npz"
SKIN = (226, 178, 152)  # what its texture shows where the skin has no mark


class Material(IntEnum):
    """The mannequin's whole outside is SKIN; a fitted puppet's arms and hands are LIMB."""

    SKIN = 0
    LIMB = 1
    THROAT = 3
    EYE = 4
    MOUTH = 5


def mannequin() -> tuple[RiggedMesh, Proportions]:
    with np.load(FILE) as arrays:
        return from_arrays(dict(arrays))


def share(mesh: RiggedMesh, *words: str) -> np.ndarray:
    """(V,): how much of each vertex follows bones with any of these words in their names."""
    named = np.array([any(word in bone for word in words) for bone in BONES])
    return (named[mesh.bones] * mesh.bone_weights).sum(1)


def mirror_twins(places: np.ndarray) -> np.ndarray:
    """For (n, 3) places on the mannequin, the one that is opposite each."""
    centred = places - [SIZE / 2, 0, 0]
    return KDTree(centred).query(centred * [-1, 1, 1])[1]
