"""What a tracker is known to misjudge, for the fit to undo."""

from typing import NamedTuple

import numpy as np

from signreenactor.motion.actions import per_action


class TrackerCalibration(NamedTuple):
    """Each is a factor from what the tracker says to what is true."""

    head_turn: tuple[float, float, float] = (1, 1, 1)  # of nod, turn and tilt
    body_depth: float = 1
    trunk_turn: float = 1
    actions: tuple[np.ndarray | float, np.ndarray | float] = (1, 1)  # when positive, and negative


# The turns were measured on rendered people of known pose. Real furrows and lip shapes are subtler
# than the generated ones that the face reader knows. This also serves .pose files.
MEDIAPIPE = TrackerCalibration(
    head_turn=(1.25, 1, 1),
    body_depth=0.3,
    trunk_turn=0.6,
    actions=(
        per_action(
            1.3,
            jaw_open=1.2,
            smile=1.4,
            brow=1.6,
            inner=1.6,
            sneer=1.9,
            lower_lip=1,
            upper_lip=1.95,
            squint=1.9,
            press=2.55,
            pucker=2.1,
            blink=1.1,
            gaze=1.6,
        ),
        per_action(1.1, brow=3.4, gaze_x=1.6, mouth_left=1.3, pucker=0.8, blink=0.7),
    ),
)
