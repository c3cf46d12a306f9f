"""Where each hand is against the body, and how near the camera."""

import numpy as np

from signreenactor.motion.clip import Evidence, Motion
from signreenactor.motion.curves import limited, smoothed
from signreenactor.motion.hand import leading_point, palm_length
from signreenactor.motion.posture import shoulder_centre

NEARER = 0.2  # the most that a hand grows, as a log, when it comes toward the camera


def fit_hands(shot: Motion, shoulder_widths: np.ndarray) -> dict[str, np.ndarray]:
    sizes = np.log(palm_length(shot.hands).clip(1e-3) / shoulder_widths[:, None])
    seen = shot.seen[:, :2]
    nearness = sizes - np.median(sizes[seen | ~seen.any()])
    nearness = smoothed(limited(0.8 * nearness, NEARER), 0.04, shot.rate)
    # A hand that has left the picture hangs by the side, further from the camera.
    resting = smoothed((shot.evidence[:, :2] == Evidence.RESTING) * 1.0, 0.1, shot.rate)
    places = leading_point(shot.hands) - shoulder_centre(shot.points)[:, None, :2]
    return {
        "hand_places": places / shoulder_widths[:, None, None],
        "hand_nearness": nearness - resting * (nearness + NEARER),
    }
