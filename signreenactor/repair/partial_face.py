"""Fill in the points that a pose file leaves out of a face: the nose, cheeks, irises or depth."""

import numpy as np
from scipy.interpolate import RBFInterpolator

from signreenactor.motion import landmarks
from signreenactor.motion.alignment import Similarity, axes, procrustes
from signreenactor.motion.face import face_template

_FEWEST_POINTS = 20


class FaceCompleter:
    """Poses the template on the points that a clip has, and bends it to meet them."""

    def __init__(self, sample: np.ndarray):
        """`sample` is (frames, 478, 3) of the clip's faces, with NaN for the points they lack."""
        has = np.isfinite(sample).all(-1).mean(0) > 0.3
        self.known, self._unknown = np.flatnonzero(has), np.flatnonzero(~has)
        self.usable = len(self.known) >= _FEWEST_POINTS
        if not self.usable or not len(self._unknown):
            return
        # The mouth and jaw move too much to pose a head by.
        upper = face_template()[self.known, 1] < face_template()[landmarks.UPPER_LIP, 1] - 0.05
        self._steady = self.known[upper] if upper.sum() >= _FEWEST_POINTS / 2 else self.known
        self._spread = _spread(self.known, self._unknown).astype(np.float32)
        self._depth_unit = self._find_depth_unit(sample)

    def __call__(self, faces: np.ndarray) -> np.ndarray:
        """All 478 points of faces that have all the `known` ones, which keep their x and y."""
        if not len(self._unknown):
            return faces
        template, faces = face_template(), faces.copy()
        if self._depth_unit:
            faces[..., 2] -= faces[:, self.known, 2].mean(1, keepdims=True)
            faces[..., 2] *= self._depth_unit
        else:
            faces[..., 2] = self._flat_pose(faces)(template)[..., 2]
        posed = procrustes(template[self._steady], faces[:, self._steady])(template)
        bends = (faces - posed)[:, self.known].astype(np.float32)
        faces[:, self._unknown] = posed[:, self._unknown] + self._spread @ bends
        return faces

    def _flat_pose(self, faces: np.ndarray) -> Similarity:
        """The template's pose, from x and y alone."""
        template, flat = face_template()[self._steady], faces[:, self._steady, :2]
        centre = flat.mean(1, keepdims=True)
        across, down = np.moveaxis(
            np.linalg.pinv(template - template.mean(0)) @ (flat - centre), 2, 0
        )
        rotation = axes(across, down).swapaxes(1, 2)
        depth = template @ rotation[..., 2:] * np.linalg.norm(across, axis=-1)[:, None, None]
        return procrustes(template, np.concatenate([flat, depth], -1))

    def _find_depth_unit(self, sample: np.ndarray) -> float:
        """What a file's z must be multiplied by to be in pixels; 0 if it is no guide to depth."""
        sample = sample[np.isfinite(sample[:, self.known]).all((1, 2))].astype(float)
        if not len(sample):
            return 0.0
        expected = self._flat_pose(sample)(face_template()[self.known])[..., 2]
        expected, given = (
            z - z.mean(1, keepdims=True) for z in (expected, sample[:, self.known, 2])
        )
        if (expected * given).sum() <= 0.7 * np.linalg.norm(expected) * np.linalg.norm(given):
            return 0.0
        ratio = float(np.linalg.norm(expected) / np.linalg.norm(given))
        return 1.0 if 0.7 < ratio < 1.4 else ratio


def _spread(known: np.ndarray, unknown: np.ndarray) -> np.ndarray:
    """(unknown, known): how much each missing point follows each known one."""
    places = _with_lips_apart(face_template())
    spread = np.zeros((len(places), len(known)))
    follow = RBFInterpolator(places[known], np.eye(len(known)), kernel="linear", smoothing=1e-3)
    spread[unknown] = follow(places[unknown])
    spread[known] = np.eye(len(known))
    # An iris goes with its pupil, or else the eye's corners: never with the lids.
    corners = zip(landmarks.INNER_EYE_CORNERS, landmarks.OUTER_EYE_CORNERS, strict=True)
    for iris, pair in zip(landmarks.IRISES, corners, strict=True):
        spread[iris] = spread[[iris[0]] if iris[0] in known else list(pair)].mean(0)
    return spread[unknown]


def _with_lips_apart(face: np.ndarray) -> np.ndarray:
    """(478, 4): lips touch but move apart, so a fourth axis keeps each from dragging the other."""
    upper, lower = landmarks.INNER_LIPS[1:10], landmarks.INNER_LIPS[:10:-1]
    seam = (face[upper] + face[lower]) / 2
    below = face[:, 1] - np.interp(face[:, 0], seam[:, 0], seam[:, 1])
    lip = np.sign(below)
    lip[upper], lip[lower] = -1, 1
    half_width = face[landmarks.INNER_LIPS[10], 0]
    taper = (1 - (face[:, 0] / half_width) ** 2).clip(0) * np.exp(-((below / 0.1) ** 2))
    return np.column_stack([face, 0.15 * lip * taper])
