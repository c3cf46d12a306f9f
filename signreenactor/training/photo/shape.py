"""Give a built-in's head the shape of the photo's face, without the photo's expression."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.optimize import lsq_linear

from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import ACTIONS, BROWS, as_weights, columns, per_action
from signreenactor.motion.alignment import Similarity, procrustes
from signreenactor.motion.curves import smoothstep
from signreenactor.motion.face import (
    blendshape_weights,
    face_height,
    face_template,
    named,
    opposite_points,
)
from signreenactor.motion.face_measures import EYE_CORNERS, measure
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.training.photo.portrait import FACE, Portrait

Warp = Callable[[np.ndarray], np.ndarray]

# How much of each reading is taken for expression. The rest may be the person's build.
BELIEVED = per_action(0.6, brow=0.5, blink=0, smile=1, upper=1, lower=1, jaw=1, cheek=0, tongue=0)
SOLVED = columns("smile", "jaw_open", "upper_lip_up", "lower_lip_down")
LEAST_EYE_OPENING, MOST_EYE_OPENING = 0.3, 0.36  # of an eye's width
USUAL_LIPS = 0.042, 0.056  # face heights: the thickness of the upper and the lower
USUAL_BROWS, BROW_EASING = np.array([0.157, 0.207, 0.232, 0.227, 0.192]), 0.75
HEAVY_BROWS = (
    0.2  # those that read as furrowed must go higher than usual, by this for a reading of 1
)
LINGERING_SMILE = 0.011  # face heights: lower corners offset what the cheeks still show of a smile
BROW_SHADOW = 0.018  # face heights under a brow that must rise with it, and not be stretched
WIDEST_MOUTH = 0.59  # of the eyes' span; a wider one never looks pursed
PARTED_LIPS = blendshape_weights(jawOpen=0.2)
UPPER_INNER, LOWER_INNER = lm.INNER_LIPS[1:10], lm.INNER_LIPS[:10:-1]
UPPER_OUTER, LOWER_OUTER = lm.OUTER_LIPS[1:10], lm.OUTER_LIPS[:10:-1]
NOSE = [168, 6, 195, 4, 2, 98, 327, 129, 358, 48, 278, 198, 420]
CHEEKS = [50, 280, 116, 345, 214, 434, 199, 151, 9]
GUIDES = [*lm.FACE_OUTLINE, *np.ravel(lm.EYE_OUTLINES), *np.ravel(lm.BROWS), *NOSE, *CHEEKS]
GUIDES += lm.OUTER_LIPS + UPPER_INNER


class HeadSpace(NamedTuple):
    """Face heights from between the outer corners of a head's eyes."""

    origin: np.ndarray
    unit: float

    @classmethod
    def of(cls, face: np.ndarray) -> "HeadSpace":
        return cls(face[lm.OUTER_EYE_CORNERS].mean(0), float(face_height(face)))

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return (points - self.origin) / self.unit


class FaceFit(NamedTuple):
    pose: Similarity  # from the mesh's pixels to the portrait's
    neutral: np.ndarray  # (478, 3) the person's resting face, in the mesh's pixels
    smile: float  # how much of one the photo has
    in_photo: np.ndarray  # (V, 3) where the portrait shows each vertex, and how deep it is


def fit_face(
    mesh: RiggedMesh, face: np.ndarray, expressions: np.ndarray, portrait: Portrait
) -> FaceFit:
    """`face` and `expressions` are the mesh's own landmarks, and how its blendshapes move them."""
    pose = procrustes(face[lm.RIGID_FACE], portrait.face[lm.RIGID_FACE])
    seen = portrait.face.copy()
    seen[np.array(lm.BROWS)[:, 5:], 1] += BROW_SHADOW * FACE
    frontal = pose.inverse()(seen)
    actions = _expression(frontal, face, expressions, portrait.actions)
    neutral = frontal - np.tensordot(as_weights(actions), expressions, 1)
    neutral = _symmetric(neutral, face, abs(pose.rotation[0, 2]))
    smile = float(actions[ACTIONS.index("smile")].clip(0, 1))
    neutral = _with_open_eyes(_with_closed_lips(neutral, frontal, face, smile), face)
    neutral = _with_easy_brows(neutral, portrait.actions[BROWS].mean())
    neutral[:, 2] = face[:, 2]

    # The lips are parted, so that each finds its own place in the photo.
    parted, vertices = face + np.tensordot(PARTED_LIPS, expressions, 1), mesh.vertices.copy()
    vertices[mesh.face_vertices] += np.tensordot(PARTED_LIPS, mesh.face_shapes, 1)
    guides = [*GUIDES, *LOWER_INNER, 205, 425, 206, 426]
    misses = (seen - pose(parted))[guides] * [1, 1, 0]
    in_photo = pose(vertices) + _spline(parted[guides], misses, 0.3)(vertices)
    return FaceFit(pose, neutral, smile, in_photo)


def _spline(guides: np.ndarray, values: np.ndarray, stiffness: float) -> Warp:
    """A thin plate through values at places on the face, which levels off beyond them."""
    plate = RBFInterpolator(guides[:, :2], values, smoothing=stiffness)
    low, high = guides[:, :2].min(0), guides[:, :2].max(0)
    margin = 0.1 * (high - low)
    return lambda points: plate(points[:, :2].clip(low - margin, high + margin))


def _expression(
    frontal: np.ndarray, rest: np.ndarray, expressions: np.ndarray, read: np.ndarray
) -> np.ndarray:
    """(A,): the reader's actions, with the mouth's changed until they close and level the lips."""

    def mouth(faces: np.ndarray) -> np.ndarray:
        seen = measure(faces / face_height(rest))
        return np.stack([seen.mouth_gap, seen.smile, 0.3 * seen.mouth_width], -1)

    actions, prior = BELIEVED * read, 0.01 * np.eye(len(SOLVED))
    guess, actions[SOLVED] = actions[SOLVED].clip(0), 0
    left = mouth(frontal - rest - np.tensordot(as_weights(actions), expressions, 1))
    effects = mouth(np.tensordot(as_weights(np.eye(len(ACTIONS))[SOLVED]), expressions, 1))
    most = guess + 0.15 + [0, 1, 0, 0]  # a wide mouth that does not read as smiling is a build
    system, wanted = np.vstack([effects.T, prior]), np.concatenate([left, prior @ guess])
    actions[SOLVED] = lsq_linear(system, wanted, (np.zeros(len(SOLVED)), most)).x
    return actions


def _symmetric(face: np.ndarray, rest: np.ndarray, yaw: float) -> np.ndarray:
    """Half so, and wholly if the head was turned, which leaves its far side to guesswork."""
    twins = opposite_points(face_template())
    change = face - rest
    return face + min(0.25 + yaw, 0.5) * (change[twins] * [-1, 1, 1] - change)


def _with_closed_lips(
    face: np.ndarray, seen: np.ndarray, rest: np.ndarray, smile: float
) -> np.ndarray:
    """The lips meet along the mesh's own level line, and are as full as the photo's at ease."""
    face, lips = face.copy(), lm.OUTER_LIPS + lm.INNER_LIPS
    width = np.ptp(face[lm.MOUTH_CORNERS, 0]) / np.ptp(rest[lm.MOUTH_CORNERS, 0])
    eyes = np.ptp(face[lm.OUTER_EYE_CORNERS, 0]) / np.ptp(rest[lm.MOUTH_CORNERS, 0])
    width = min(width * (1 - 0.08 * smile), WIDEST_MOUTH * eyes)
    seam = [lm.UPPER_LIP, lm.LOWER_LIP]
    face[lips] = face[seam].mean(0) + (rest[lips] - rest[seam].mean(0)) * [width, 1, 1]
    across = (face[lips, 0] - face[seam, 0].mean()) / np.ptp(face[lips, 0]) * 2
    face[lips, 1] += smile * LINGERING_SMILE * face_height(rest) * across**2
    for inner, outer, usual in zip(
        (UPPER_INNER, LOWER_INNER), (UPPER_OUTER, LOWER_OUTER), USUAL_LIPS, strict=True
    ):
        own, photo = ((points[outer] - points[inner])[:, 1] for points in (rest, seen))
        thickness = abs(photo[2:7].mean())
        thickness += smile * max(usual * face_height(rest) - thickness, 0)  # a smile thins them
        face[outer, 1] = face[inner, 1] + own * (thickness / abs(own[2:7].mean())).clip(0.5, 1.4)
    return face


def _with_open_eyes(face: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """Both alike, and neither squinting nor staring."""
    face = face.copy()
    width = abs(face[lm.OUTER_EYE_CORNERS, 0] - face[lm.INNER_EYE_CORNERS, 0]).mean()
    opening = measure(face).eye_opening.mean()
    wanted = opening.clip(LEAST_EYE_OPENING * width, MOST_EYE_OPENING * width)
    for upper, lower in zip(lm.UPPER_LIDS, lm.LOWER_LIDS, strict=True):
        curve = rest[lower, 1] - rest[upper, 1]
        short = curve * wanted / curve[2:5].mean() - (face[lower, 1] - face[upper, 1])
        face[upper, 1] -= 0.65 * short
        face[lower, 1] += 0.35 * short
    return face


def brow_heights(face: np.ndarray) -> np.ndarray:
    """(5,) above the eyes' corners, from the outer end to the inner, in widths of both eyes."""
    brows = face[np.array(lm.BROWS).reshape(4, 5), 1].mean(0)
    return (face[EYE_CORNERS, 1].mean() - brows) / np.ptp(face[lm.OUTER_EYE_CORNERS, 0])


def _with_easy_brows(face: np.ndarray, reading: float) -> np.ndarray:
    """Brows are grammar: at rest they must look neither raised nor furrowed."""
    face, low = (
        face.copy(),
        USUAL_BROWS - brow_heights(face) + HEAVY_BROWS * np.clip(-reading, 0, 0.15),
    )
    lift = (BROW_EASING * (low + low.mean()) / 2) * np.ptp(face[lm.OUTER_EYE_CORNERS, 0])
    face[np.array(lm.BROWS).reshape(4, 5), 1] -= lift
    face[[9, 151], 1] -= lift[-1] * np.array([0.8, 0.4])  # the forehead between them
    return face


def reshaped(
    mesh: RiggedMesh, face: np.ndarray, expressions: np.ndarray, neutral: np.ndarray
) -> tuple[RiggedMesh, np.ndarray]:
    """The mesh with `face` moved to `neutral`, and its landmarks' blendshapes."""
    space, plate = HeadSpace.of(face), _spline(face[GUIDES], (neutral - face)[GUIDES], 1)

    def warp(points: np.ndarray) -> np.ndarray:
        x, y, z = space(points).T
        on_head = smoothstep(y + 0.8 * z.clip(0), 1.25, 0.8) * smoothstep(abs(x), 0.9, 0.65)
        return points + on_head[:, None] * plate(points)

    def carried(points: np.ndarray, shapes: np.ndarray) -> np.ndarray:
        """Lids and pressed lips go as far as their new size needs, and all else as it did."""
        shapes, fitted = (
            shapes.copy(),
            named("eyeBlink", "eyeSquint", "mouthPress", "mouthRollLower"),
        )
        shapes[fitted] = [warp(points + shape) - warp(points) for shape in shapes[fitted]]
        return shapes

    rest_points, vertices = mesh.rest_points.copy(), warp(mesh.vertices)
    rest_points[lm.FACE] = warp(mesh.rest_points[lm.FACE])
    rest_points[lm.NOSE] = rest_points[lm.NOSE_TIP]
    changed = mesh._replace(
        vertices=vertices,
        pivots=mesh.pivots + vertices - mesh.vertices,
        rest_points=rest_points,
        face_shapes=carried(mesh.vertices[mesh.face_vertices], mesh.face_shapes),
    )
    return changed.as_stored(), carried(face, expressions)
