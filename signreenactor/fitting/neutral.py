"""Tell a signer's resting face from the expression that they hold."""

import numpy as np
from scipy.special import softmax

from signreenactor.motion.actions import SIGNED, Reading, per_action

# The most of each action that a clip's calmest frames may show and be put down to the person's
# build. What is held beyond it is meant. A face in a pause is likelier to be at ease.
BUILD = per_action(0.06, brow=0.2, blink=0.2, gaze_y=0.4)
BUILD_IN_A_PAUSE = per_action(0.08, brow=0.3, smile=0.15, blink=0.3, gaze_x=0.1, gaze_y=0.6)
LOW_BROWS = per_action(1, brow=0.4)  # a furrow reads smaller than a raise, and so do low brows
BELIEF, CALM = 0.7, 0.06
IDLE_ODDS = 1.5  # the log odds by which a frame in a pause counts for more


def resting_face(readings: np.ndarray, idle: np.ndarray, unsure: float = 1) -> np.ndarray:
    """(A,): the relative reading of this person at rest, from (frames, len(Reading), A).

    `unsure` is how many times its usual error the reader makes on this face. The less
    that it can be believed, the more a pause is.
    """
    relative = readings[:, Reading.RELATIVE]
    # The reader plays down whatever might be build, so its idea of the build is taken from the
    # frames that it finds calmest, and only partly believed.
    absolute, pauses = readings[:, Reading.ABSOLUTE], IDLE_ODDS * unsure**2 * idle[:, None]
    guess = BELIEF * (softmax(pauses - abs(absolute) / CALM, 0) * (relative - absolute)).sum(0)
    most, calm = unsure * BUILD_IN_A_PAUSE if idle.any() else BUILD, guess
    for width in (most, most / 2, most / 2):  # mean shift, to the commonest level near the guess
        odds = softmax(pauses - np.square((relative - calm) / width) / 2, 0)
        calm = (odds * relative).sum(0)
    least = np.where(SIGNED, calm, np.minimum(calm, np.percentile(relative, 20, axis=0)))
    calm += (least - calm) / (unsure**2 if idle.any() else 1)
    return guess + (calm - guess).clip(-most * np.minimum(LOW_BROWS * unsure, 1), most)
