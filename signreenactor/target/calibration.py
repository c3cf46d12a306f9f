"""Calibrate a target: draw each face action, and read it back as a source's would be read."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.face_reader.network import read_picture
from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import (
    ACTIONS,
    BLINKS,
    BROWS,
    GAZE,
    RARE,
    as_weights,
    columns,
    mirrored,
    per_action,
)
from signreenactor.motion.clip import Animation, Evidence, Part
from signreenactor.motion.face import named
from signreenactor.motion.proportions import UNCALIBRATED, Proportions
from signreenactor.rendering.signer import Signer
from signreenactor.retargeting.face import face_points, face_weights
from signreenactor.tracking.face_mesh import FaceMesh, face_crop

STRENGTH = 0.6  # at which each action is drawn
TURNS = Rotation.from_euler("xy", [[0, 0], [4, 7], [-4, -7]], degrees=True).as_matrix()
FRIENDLY = per_action(0, smile=0.06)  # a wholly slack mouth looks glum
GAINS = (1, 1.4)  # an action may be overstated a little, but is never weakened
MOST_JAW_GAIN = 1.2  # more makes mouthing look like shouting
TOLERANCE, MOST_OFFSET = 0.12, 0.15  # a smaller reading at rest is the reader's own error
# A resting face can be put right in these: their blendshapes do no harm at a small weight.
OFFSET = columns("brow_left", "brow_right", "blink_left", "blink_right", "smile", "pucker")


def calibrate(signer: Signer) -> np.ndarray:
    """`Proportions.calibration`, so that rest reads as rest and each action as itself."""
    target = signer.proportions._replace(calibration=UNCALIBRATED)
    unit = np.eye(len(ACTIONS))
    groups = [
        BROWS,
        BLINKS,
        *([c] for c in range(len(ACTIONS)) if c not in BROWS + BLINKS + GAZE + RARE),
    ]
    drawn = [sign * unit[group].sum(0) for group in groups for sign in (1, -1)]
    drawn = [action for action in drawn if as_weights(action).any()]
    actions = STRENGTH * np.array([np.zeros(len(ACTIONS)), *drawn])
    rest, *read = read_back(signer, target, actions)
    calibration = UNCALIBRATED.copy()
    if np.isnan(rest).any():  # no face can be found in its pictures yet
        return calibration
    offset = np.zeros(len(ACTIONS))
    offset[OFFSET] = (rest.clip(-TOLERANCE, TOLERANCE) - rest)[OFFSET].clip(
        -MOST_OFFSET, MOST_OFFSET
    )
    calibration[0] = as_weights((offset + mirrored(offset)) / 2 + FRIENDLY)
    for action, seen in zip(drawn, read, strict=True):
        shown = np.nan_to_num((seen - rest) @ action / (action @ action), nan=STRENGTH)
        calibration[1, as_weights(action) > 0] = np.clip(STRENGTH / max(shown, 0.1), *GAINS)
    calibration[1, named("jawOpen")] = calibration[1, named("jawOpen")].clip(None, MOST_JAW_GAIN)
    aside = named("mouthLeft", "mouthRight")
    calibration[1, aside] = calibration[1, aside].mean()  # so that a mirrored face is the same
    return calibration


def read_back(signer: Signer, target: Proportions, actions: np.ndarray) -> np.ndarray:
    """(n, A) as read from the target's pictures of (n, A) actions; NaN if no face is found."""
    animation, face_mesh = making_faces(target, actions, TURNS), FaceMesh()

    def readings() -> Iterator[np.ndarray]:
        for picture, points in zip(signer.render(animation), animation.face, strict=True):
            face = face_mesh.settled(picture, face_crop(points))
            yield read_picture(picture, *face)[0] if face else np.full(len(ACTIONS), np.nan)

    return np.reshape(list(readings()), (len(actions), len(TURNS), -1)).mean(1)


def making_faces(target: Proportions, actions: np.ndarray, turns: np.ndarray) -> Animation:
    """The target at rest, making each of (n, A) actions at each of (m, 3, 3) turns of the head."""
    actions, turns = actions.repeat(len(turns), 0), np.tile(turns, (len(actions), 1, 1))
    weights, count = face_weights(actions, target), len(actions)
    points = np.repeat(target.rest_points[None], count, 0)
    points[:, lm.FACE] = (
        face_points(weights, actions[:, GAZE], target) - target.neck
    ) @ turns + target.neck
    evidence, doubts = (
        np.full((count, len(Part)), Evidence.TRACKED, np.uint8),
        np.zeros((count, 2), bool),
    )
    return Animation(
        points, evidence, np.arange(count) / 25, target.size, weights=weights, doubts=doubts
    )
