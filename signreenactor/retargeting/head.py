"""Put the target's face on their neck, turned as the source's is."""

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import GAZE
from signreenactor.motion.clip import Animation
from signreenactor.motion.curves import chunks, excess, limited
from signreenactor.motion.performance import Performance
from signreenactor.motion.posture import shoulder_centre
from signreenactor.motion.proportions import Proportions
from signreenactor.retargeting.dither import Dither
from signreenactor.retargeting.face import face_points

NECK_TRAVEL = np.array([0.17, 0.14])  # across and up, in shoulder widths
HEADROOM = 0.03  # of the picture


def place_head(given: Performance, target: Proportions, output: Animation, resting: Dither) -> None:
    neck = target.neck - shoulder_centre(target.rest_points) + shoulder_centre(output.points)
    neck[:, :2] += (limited(given.neck, NECK_TRAVEL) + resting.neck) * target.shoulder_width
    # A signer who rises, or a camera that dips, must not take the head out of the picture.
    crown = neck[:, 1] - target.neck[1] + target.head_surface[:, 1].min()
    too_high = excess(HEADROOM * target.picture[1] - crown, 5)
    neck[:, 1] += too_high
    output.points[:, lm.SHOULDERS + lm.ELBOWS + lm.HIPS, 1] += too_high[:, None]

    turn = Rotation.from_rotvec(given.head_angles + resting.head_turn).as_matrix()
    turn = (resting.stretch[:, None] * turn).astype(np.float32)
    gaze = given.actions[:, GAZE] + resting.gaze
    for frames in chunks(len(given)):
        faces = face_points(output.weights[frames], gaze[frames], target)
        output.face[frames] = (faces - target.neck) @ turn[frames] + neck[frames, None]
    output.points[:, lm.NOSE] = output.face[:, lm.NOSE_TIP]
