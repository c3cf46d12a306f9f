"""The target's own face, with the source's expression, gaze and head movement."""

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import Similarity, procrustes
from signreenactor.motion.clip import Motion, Part
from signreenactor.motion.curves import excess, length, limited, smoothed, without_habit
from signreenactor.motion.face import face_template
from signreenactor.motion.proportions import Proportions
from signreenactor.retargeting.dither import Dither
from signreenactor.retargeting.expression import held_expression, likely_expressions, set_eyelids
from signreenactor.retargeting.neutral import at_ease, measure
from signreenactor.retargeting.torso import body_scale, idle_frames, shoulder_centre, shoulder_line

HABITUAL_ANGLES = np.radians([8, 5, 4])  # of nod, turn and tilt, from posture or the camera
NECK_TRAVEL = np.array([0.17, 0.14])  # across and up, in shoulder widths
HEADROOM = 0.03  # of the picture
# The face network understates movement; these undo what it loses on rendered faces of known pose.
BROW_GAIN = 1.45
TURN_GAIN = np.array([1.25, 1, 1])  # of nod, turn and tilt
MOUTH_GAIN = 1.12
GAZE_GAIN = np.array([1.1, 1.6])
GAZE_TRAVEL = np.array([0.04, 0.022])  # face heights
BROW_POINTS = np.ravel(lm.BROWS)


def to_template(faces: np.ndarray) -> Similarity:
    """Procrustes on the rigid points: from the picture to the template's anatomical axes."""
    return procrustes(faces[..., lm.RIGID_FACE, :], face_template()[lm.RIGID_FACE])


def place_head(source: Motion, target: Proportions, output: Motion, resting: Dither) -> None:
    turn, neck = _head_pose(source, target, output, resting)
    # A signer who rises, or a camera that dips, must not take the head out of the picture.
    crown = neck[:, 1] - target.neck[1] + target.head_surface[:, 1].min()
    too_high = excess(HEADROOM * target.picture[1] - crown, 5)
    neck[:, 1] += too_high
    output.points[:, lm.SHOULDERS + lm.ELBOWS + lm.HIPS, 1] += too_high[:, None]

    faces = expressive_faces(source, target, resting) - target.neck
    output.face[:] = faces @ np.float32(resting.stretch[:, None] * turn)
    output.face[:] += neck[:, None]
    output.points[:, lm.NOSE] = output.face[:, lm.NOSE_TIP]


def expressive_faces(source: Motion, target: Proportions, resting: Dither) -> np.ndarray:
    """(frames, 478, 3): the target's face, unturned, with each frame's expression and gaze."""
    rest = target.rest_points[lm.FACE]
    rest_fit = to_template(rest)
    shapes = target.expressions @ (rest_fit.scale * rest_fit.rotation)
    faces = to_template(source.face)(source.face)

    seen = source.seen[:, Part.FACE] | ~source.seen[:, Part.FACE].any()
    typical, relaxed = at_ease(faces[seen], idle_frames(source)[seen])
    shown = measure(faces)

    moves = faces - (typical - held_expression(measure(typical), relaxed, shapes))
    moves[:, lm.OUTER_LIPS + lm.INNER_LIPS] *= MOUTH_GAIN
    eyes = moves[:, lm.INNER_EYE_CORNERS].mean(1, keepdims=True)
    moves[:, BROW_POINTS] = eyes + BROW_GAIN * (moves[:, BROW_POINTS] - eyes)
    amounts = likely_expressions(moves, shapes) + resting.amounts
    set_eyelids(amounts, resting.eye_opening * shown.eye_opening / relaxed.eye_opening)

    faces = rest + np.tensordot(amounts.astype(np.float32), target.expressions, 1)
    gaze = limited(GAZE_GAIN * (shown.gaze - relaxed.gaze) + resting.gaze, GAZE_TRAVEL)
    faces[:, np.ravel(lm.IRISES), :2] += (gaze / rest_fit.scale)[:, None]
    return faces


def _head_pose(
    source: Motion, target: Proportions, output: Motion, resting: Dither
) -> tuple[np.ndarray, np.ndarray]:
    """The (frames, 3, 3) turn of the target's head, and where its (frames, 3) pivot goes."""
    pivot = to_template(target.rest_points[lm.FACE])(target.neck[None])
    pose = to_template(source.face).inverse()
    turn = Rotation.from_matrix(pose.rotation)
    angles = without_habit(turn.as_rotvec(), idle_frames(source), HABITUAL_ANGLES)
    turn = Rotation.from_rotvec(TURN_GAIN * angles + resting.head_turn)

    necks = pose(pivot)[:, 0] - shoulder_centre(source.points)
    travel = necks[:, :2] * body_scale(source, output)[:, None]
    width, usual = length(shoulder_line(target.rest_points)), np.median(travel, 0)
    # A shrug shortens the neck and little can stretch it, so at rest it is near its longest.
    usual[1] = min(usual[1], np.percentile(travel[:, 1], 5) + 0.03 * width)
    travel = smoothed(travel - usual, 0.03, source.rate)
    travel = limited(travel, NECK_TRAVEL * width) + resting.neck * width
    neck = target.neck - shoulder_centre(target.rest_points) + shoulder_centre(output.points)
    return turn.as_matrix(), neck + np.pad(travel, ((0, 0), (0, 1)))
