"""Pose a mesh from landmarks, frame by frame."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from signreenactor.cores import lone_blas, threaded
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.clip import Animation, Motion
from signreenactor.motion.curves import chunks
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.billboard import HairBillboard
from signreenactor.rendering.blendshape_solver import solve_weights
from signreenactor.rendering.drawing import Posed, Projected, light
from signreenactor.rendering.dynamics import STILL, Dynamics
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.rig import BONES, LIMBS, pose_bones
from signreenactor.rendering.scene import Camera, Scene
from signreenactor.rendering.skinning import add_rows, blend, skin

# The outline, nose, cheeks, eyes and mouth: where the face's shape is matched to its landmarks.
SHAPE_GUIDES = lm.FACE_OUTLINE[::2] + [1, 6, 9, 129, 358, 50, 280, 0, 17] + lm.MOUTH_CORNERS
SHAPE_GUIDES += lm.INNER_EYE_CORNERS + lm.OUTER_EYE_CORNERS
POSED_AT_ONCE = 256  # frames; most of the bones' cost is for each call


class FramePose(NamedTuple):
    """One frame's landmarks, in the mesh's terms."""

    weights: np.ndarray  # (E,) of each blendshape
    left_over: np.ndarray  # (478, 3) what the expressions do not explain
    bones: np.ndarray
    limbs: np.ndarray
    hair_lag: float  # as `Dynamics` gives them
    streaks: np.ndarray

    @property
    def gaze(self) -> np.ndarray:
        """(2, 2): how far each pupil has moved, right and down."""
        eyes = self.left_over[lm.INNER_EYE_CORNERS] + self.left_over[lm.OUTER_EYE_CORNERS]
        return (self.left_over[lm.PUPILS] - eyes / 2)[:, :2]


class PuppetRenderer:
    """A target, ready to be drawn. It needs no torch.

    A face is its blendshapes, its gaze, and a smooth warp for whatever of its landmarks is left.
    """

    changes = frozenset({"background", "top"})

    def __init__(
        self,
        mesh: RiggedMesh,
        proportions: Proportions,
        billboard: HairBillboard | None = None,
        dynamics: Dynamics = STILL,
    ) -> None:
        self.billboard, self.dynamics = billboard, dynamics
        self.mesh, self.proportions, self.hem = mesh, proportions, mesh.hem
        self._filtered = 0.0, mesh
        self.rest = mesh.rest_points[lm.FACE]
        self.on_head = np.flatnonzero(mesh.bones[:, 0] == BONES.index("head")).astype(np.int32)
        self._on_eyes = np.flatnonzero(mesh.gaze_shift.any(1)).astype(np.int32)
        guides = self.rest[SHAPE_GUIDES]
        width = 0.35 * np.linalg.norm(self.rest[lm.FOREHEAD] - self.rest[lm.CHIN])
        between, spread = (
            np.exp(-np.square(cdist(points, guides) / width))
            for points in (guides, mesh.vertices[self.on_head])
        )
        warp = np.linalg.solve(between + 0.05 * np.eye(len(guides)), spread.T)
        self.warp = np.ascontiguousarray(warp, np.float32)

    def __getstate__(self) -> dict[str, object]:
        """What it has drawn is no part of it, and must not change its hash."""
        return vars(self) | {"_filtered": (0.0, self.mesh)}

    def render(self, motion: Motion, scene: Scene | None = None) -> Iterator[np.ndarray]:
        scene = scene or Scene(Camera(self.proportions.size))
        mesh = self.filtered(scene.camera.zoom)
        mesh = mesh.with_top(scene.top) if scene.top else mesh
        backdrop = scene.backdrop(mesh.background)

        def picture(pose: FramePose) -> np.ndarray:
            posed, made = self.deform(pose), self.behind(pose, scene.camera, backdrop)
            lighting = light(mesh, posed, self.billboard)
            for _ in Projected(scene.camera, mesh, posed, lighting).bands(made):
                pass
            return made

        return threaded(picture, self.poses(motion))

    def filtered(self, zoom: float) -> RiggedMesh:
        """The last is kept: a folder's clips, and an editor's frames, mostly share their zoom."""
        if (kept := self._filtered)[0] != zoom:
            kept = self._filtered = zoom, self.mesh.filtered(zoom)
        return kept[1]

    def behind(self, pose: FramePose, camera: Camera, backdrop: np.ndarray) -> np.ndarray:
        """A new picture of all that is behind the mesh."""
        if self.billboard:
            return self.billboard.over(backdrop, pose.bones, camera, pose.hair_lag)
        return backdrop.copy()

    def poses(self, motion: Motion) -> Iterator[FramePose]:
        for chunk in chunks(len(motion), POSED_AT_ONCE):
            yield from self._poses(motion, chunk)

    @lone_blas
    def _poses(self, motion: Motion, chunk: slice) -> list[FramePose]:
        expressions, dynamics, run = (
            self.proportions.expressions,
            self.dynamics,
            motion.points[chunk],
        )
        to_rest = procrustes(run[:, lm.RIGID_FACE], self.rest[lm.RIGID_FACE])
        moves = to_rest(run[:, lm.FACE]) - self.rest
        if isinstance(motion, Animation):
            weights = motion.weights[chunk]
        else:
            weights = solve_weights(moves, expressions)
        left_over = moves - np.tensordot(weights, expressions, 1)
        frames = chunk.start + np.arange(len(run))
        run = dynamics.steadied(motion, frames)
        bones = pose_bones(run, self.mesh.rest_points)
        lags, streaks = dynamics.hair_lags(motion, frames), dynamics.streaks(motion, frames)
        return list(map(FramePose, weights, left_over, bones, run[:, LIMBS], lags, streaks))

    def deform(self, pose: FramePose) -> Posed:
        mesh, (weights, left_over, bones, limbs, *_) = self.mesh, pose
        weights = weights.astype(np.float32)
        change = np.zeros_like(mesh.vertices)
        shapes = blend(weights, mesh.face_shapes.reshape(len(weights), -1))
        add_rows(change, mesh.face_vertices, shapes.reshape(-1, 3))
        warped = [blend(moves, self.warp) for moves in left_over[SHAPE_GUIDES].T.astype("f4", "C")]
        add_rows(change, self.on_head, np.stack(warped, 1))
        vertices = skin(
            mesh.vertices + change,
            mesh.pivots + change,
            mesh.bones,
            mesh.bone_weights,
            bones,
        )
        creases = np.zeros(len(vertices), np.float32)
        creases[mesh.face_vertices] = blend(weights, mesh.face_creases)
        gaze = pose.gaze
        uvs = mesh.uvs.copy()
        add_rows(uvs, self._on_eyes, mesh.gaze_shift[self._on_eyes] @ gaze.astype("f4"))
        return Posed(vertices, creases, uvs, np.ascontiguousarray(limbs), change, bones, gaze)
