"""Where each hand is against the body, and how near the camera."""

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Evidence, Motion
from signreenactor.motion.curves import excess, length, limited, smoothed, smoothstep
from signreenactor.motion.face import face_height
from signreenactor.motion.hand import leading_point, palm_length
from signreenactor.motion.posture import shoulder_centre

NEARER = 0.2  # the most that a hand grows, as a log, when it comes toward the camera
# A palm at the body is seldom longer than so many face heights, unless it is never seen smaller.
LONG_PALM, SMALLEST = 0.52, 3  # the second is a percentile
SIZE_NOISE = 0.03  # as a log
# Shoulder widths, of upper arm and forearm together in the picture, as an arm turns to the camera.
FORESHORTENED = 1.15, 0.65


def fit_hands(shot: Motion, shoulder_widths: np.ndarray) -> dict[str, np.ndarray]:
    places = leading_point(shot.hands) - shoulder_centre(shot.points)[:, None, :2]
    return {
        "hand_places": places / shoulder_widths[:, None, None],
        "hand_nearness": _nearness(shot, shoulder_widths),
    }


def _nearness(shot: Motion, shoulder_widths: np.ndarray) -> np.ndarray:
    """A near camera shows a hand that is held forward larger; a far one, only its arm shorter."""
    sizes = np.log(palm_length(shot.hands).clip(1e-3) / shoulder_widths[:, None])
    seen = shot.seen[:, :2]
    long = np.log(LONG_PALM * np.median(face_height(shot.face) / shoulder_widths))
    growth = sizes - max(long, np.percentile(sizes[seen | ~seen.any()], SMALLEST))
    joints = shot.points[:, [lm.SHOULDERS, lm.ELBOWS, lm.WRISTS], :2]
    arms = length(np.diff(joints, axis=1)).sum(1) / shoulder_widths[:, None]
    nearness = np.maximum(
        limited(excess(growth - SIZE_NOISE, SIZE_NOISE), NEARER),
        0.8 * NEARER * smoothstep(arms, *FORESHORTENED),
    )
    nearness = smoothed(nearness, 0.06, shot.rate)
    # A hand that has left the picture hangs by the side, further from the camera.
    resting = smoothed((shot.evidence[:, :2] == Evidence.RESTING) * 1.0, 0.1, shot.rate)
    return nearness - resting * (nearness + NEARER)


def held_forward(nearness: np.ndarray) -> np.ndarray:
    """From 0 to 1: how sure it is that a hand is too far forward to touch the face."""
    return smoothstep(nearness, 0.045, 0.095)
