"""The arrays that describe how one signer looks."""

from typing import NamedTuple

import cv2
import numpy as np

from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.formats import upgraded
from signreenactor.rendering.scene import Colour
from signreenactor.rendering.texture_codec import COLOUR, FINISH, decoded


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
    # (H, W, 5 or 6): the albedo's square root, gloss, creases, and opacity over the backdrop.
    texture: np.ndarray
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

    @property
    def hem(self) -> float:
        """The lowest row at which the body is whole, however it leans."""
        return max(HEM_SHOWN * float(self.vertices[:, 1].max()), len(self.background))

    def with_top(self, colour: Colour) -> "RiggedMesh":
        """The cloth keeps its weave and folds."""
        corners = self.uv_triangles[self.materials[self.triangles[:, 0]] == CLOTH]
        columns, rows = self.uvs[corners].mean(1).astype(int).T
        own = np.median(self.texture[rows, columns, :3], 0).clip(1)
        light_maps = self.light_maps.copy()
        light_maps[CLOTH, ..., :6] *= np.tile(np.square(np.clip(colour, *DYES) / own), 2)
        return self._replace(light_maps=light_maps)

    def filtered(self, zoom: float) -> "RiggedMesh":
        """With no detail in the texture so fine that it would shimmer at a camera's zoom."""
        on_face = np.isin(self.triangles[:, 0], self.face_vertices)
        texels, pixels = (
            np.linalg.norm(np.diff(places[corners[on_face]], axis=1), axis=-1).sum()
            for places, corners in ((self.uvs, self.uv_triangles), (self.vertices, self.triangles))
        )
        if texels <= FINEST * pixels * zoom:
            return self
        blur = SOFTENING * np.sqrt((texels / (pixels * zoom)) ** 2 - FINEST**2)
        return self._replace(texture=cv2.GaussianBlur(self.texture, (0, 0), blur))


FINEST, SOFTENING = 1.75, 0.4  # texels a pixel that need no filter; its sigma for each one more
CLOTH = 2  # the material of a generated target's top
DYES = 24, 235  # no cloth is so black or so white that its folds are lost
HEM_SHOWN = 0.92
TYPES = dict.fromkeys(["triangles", "uv_triangles", "bones", "face_vertices", "materials"], "int32")
TYPES |= dict.fromkeys(["texture", "background", "backing", COLOUR, FINISH], "uint8")


def from_arrays(arrays: dict[str, np.ndarray]) -> tuple[RiggedMesh, Proportions]:
    arrays = upgraded(decoded(arrays))
    mesh = RiggedMesh(*(arrays[name] for name in RiggedMesh._fields)).as_stored()
    return mesh, proportions_of(arrays)


def proportions_of(arrays: dict[str, np.ndarray]) -> Proportions:
    arrays = upgraded(arrays)
    return Proportions(*(arrays[name].astype(np.float32) for name in Proportions._fields))
