"""Pose a figure from landmarks, frame by frame."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from signreenactor.cores import threaded
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import chunks
from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.drawing import Posed, draw
from signreenactor.rendering.figure import Figure
from signreenactor.rendering.rig import BONES, LIMBS, pose_bones
from signreenactor.rendering.skinning import skin
from signreenactor.retargeting.expression import exact_expressions

# The outline, nose, cheeks, eyes and mouth: where the face's shape is matched to its landmarks.
SHAPE_GUIDES = lm.FACE_OUTLINE[::2] + [1, 6, 9, 129, 358, 50, 280, 0, 17] + lm.MOUTH_CORNERS
SHAPE_GUIDES += lm.INNER_EYE_CORNERS + lm.OUTER_EYE_CORNERS


class Cue(NamedTuple):
    """One frame's landmarks, in the figure's terms."""

    amounts: np.ndarray  # (E,) of each expression
    left_over: np.ndarray  # (478, 3) what the expressions do not explain
    bones: np.ndarray
    limbs: np.ndarray

    @property
    def gaze(self) -> np.ndarray:
        """(2, 2): how far each pupil has moved, right and down."""
        eyes = self.left_over[lm.INNER_EYE_CORNERS] + self.left_over[lm.OUTER_EYE_CORNERS]
        return (self.left_over[lm.PUPILS] - eyes / 2)[:, :2]


class Animation:
    """A target, ready to be drawn. It needs no torch.

    A face's landmarks become expressions, gaze, and a smooth warp for whatever is left over.
    """

    def __init__(self, figure: Figure, proportions: Proportions) -> None:
        self.figure, self.proportions = figure, proportions
        self.rest = figure.rest_points[lm.FACE]
        self.on_head = np.flatnonzero(figure.bones[:, 0] == BONES.index("head"))
        guides = self.rest[SHAPE_GUIDES]
        width = 0.35 * np.linalg.norm(self.rest[lm.FOREHEAD] - self.rest[lm.CHIN])
        between, spread = (
            np.exp(-np.square(cdist(points, guides) / width))
            for points in (guides, figure.vertices[self.on_head])
        )
        self.warp = np.float32(spread @ np.linalg.inv(between + 0.05 * np.eye(len(guides))))

    def render(self, motion: Motion) -> Iterator[np.ndarray]:
        """An RGB picture for each frame of motion that was retargeted to these proportions."""
        return threaded(
            lambda cue: draw(self.figure, self.pose(cue)).picture, self.cues(motion.points)
        )

    def cues(self, points: np.ndarray) -> Iterator[Cue]:
        expressions = self.proportions.expressions
        for chunk in chunks(len(points)):
            run = points[chunk]
            to_rest = procrustes(run[:, lm.RIGID_FACE], self.rest[lm.RIGID_FACE])
            moves = to_rest(run[:, lm.FACE]) - self.rest
            amounts = exact_expressions(moves, expressions).astype(np.float32)
            left_over = moves - np.tensordot(amounts, expressions, 1)
            bones = pose_bones(run, self.figure.rest_points)
            yield from map(Cue, amounts, left_over, bones, run[:, LIMBS])

    def pose(self, cue: Cue) -> Posed:
        figure, (amounts, left_over, bones, limbs) = self.figure, cue
        change = np.zeros_like(figure.vertices)
        change[figure.face_vertices] = np.einsum("e,evi->vi", amounts, figure.face_shapes)
        change[self.on_head] += np.einsum("vg,ig->vi", self.warp, left_over[SHAPE_GUIDES].T.copy())
        vertices = skin(
            figure.vertices + change,
            figure.pivots + change,
            figure.bones,
            figure.bone_weights,
            bones,
        )
        creases = np.zeros(len(vertices), np.float32)
        creases[figure.face_vertices] = np.einsum("e,ev->v", amounts, figure.face_creases)
        gaze = cue.gaze
        uvs = figure.uvs + figure.gaze_shift @ gaze
        return Posed(vertices, creases, uvs, np.ascontiguousarray(limbs), change, bones, gaze)
