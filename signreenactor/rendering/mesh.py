"""The arrays that describe how one signer looks."""

from typing import NamedTuple

import numpy as np

from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.formats import upgraded


class RiggedMesh(NamedTuple):
    """A textured, skinned mesh in its bind pose, with its lighting. Lengths are output pixels."""

    vertices: np.ndarray  # (V, 3)
    triangles: np.ndarray  # (T, 3) into vertices
    uvs: np.ndarray  # (U, 2) texels
    uv_triangles: np.ndarray  # (T, 3) into uvs
    rest_points: np.ndarray  # (529, 3) the landmarks in the bind pose
    bones: np.ndarray  # (V, 4) into rig.BONES, heaviest first
    bone_weights: np.ndarray  # (V, 4)
    pivots: np.ndarray  # (V, 3) the point that each vertex turns about
    face_vertices: np.ndarray  # (F,) the vertices that expressions move
    face_shapes: np.ndarray  # (E, F, 3) how each of motion.face.EXPRESSIONS moves them
    face_creases: np.ndarray  # (E, F) how far each of them deepens the wrinkle map
    gaze_shift: np.ndarray  # (U, 2) texels that a uv slides per pixel of (left, right) pupil travel
    texture: np.ndarray  # (H, W, 5) square root of the albedo, gloss, and creases; 0 to 255
    materials: np.ndarray  # (V,) into the light maps
    exposure: np.ndarray  # (V, 2) baked visibility of the key light and of the fill
    key_direction: np.ndarray  # (3,) toward the key light
    light_maps: np.ndarray  # (M, N, N, 7) by normal y and x: key RGB, fill RGB and highlight
    shadow_tints: np.ndarray  # (M, 3) the light that scatters into a material's shadows
    limb_radii: np.ndarray  # (len(rig.LIMBS),) of the capsules that cast moving shadows
    background: np.ndarray  # (size, size, 3) RGB

    def as_stored(self) -> "RiggedMesh":
        """With every array contiguous and of the type that the kernels are compiled for."""
        arrays = self._asdict().items()
        return RiggedMesh(
            *(np.ascontiguousarray(a, TYPES.get(name, np.float32)) for name, a in arrays)
        )


TYPES = dict.fromkeys(["triangles", "uv_triangles", "bones", "face_vertices", "materials"], "int32")
TYPES |= dict.fromkeys(["texture", "background", "backing"], "uint8")


def from_arrays(arrays: dict[str, np.ndarray]) -> tuple[RiggedMesh, Proportions]:
    arrays = upgraded(arrays)
    mesh = RiggedMesh(*(arrays[name] for name in RiggedMesh._fields)).as_stored()
    return mesh, Proportions(*(arrays[name].astype(np.float32) for name in Proportions._fields))
