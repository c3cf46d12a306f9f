"""From the reader's frame-by-frame readings to steady actions against the signer's own rest."""

import numpy as np

from signreenactor.fitting.neutral import resting_face
from signreenactor.fitting.tongue_and_cheeks import when_sure
from signreenactor.motion.actions import (
    ACTIONS,
    BLINKS,
    BROWS,
    LOWER_FACE,
    RARE,
    SIGNED,
    Reading,
    columns,
    per_action,
)
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import lasting, smoothstep
from signreenactor.motion.face import face_height
from signreenactor.repair.series import fill, relaxing, remove_jitter

JITTER = per_action(
    0.1, brow=0.16, blink=0.14, gaze=0.14, press=0.14, jaw_open=0.04, upper_lip=0.07
)
# Below this an action is the reader's noise, or too slight to mean anything; either way it would
# only say whose face it was.
SLIGHT = per_action(
    0.1,
    jaw_open=0.03,
    upper_lip=0.06,
    lower_lip=0.06,
    blink=0.15,
    brow=0.15,
    inner=0.15,
    smile=0.13,
    gaze=0.07,
)
LOPSIDED = (0.3, 0.55)  # a difference between the sides: from noise, to a wink or one brow up
FURROW = (0.06, -0.07)  # absolute readings of a brow, from surely not lowered to maybe so
PURSED = (-0.04, 0.07)  # and likewise of a pucker
BLINK = ([0.3, 0.65], [0.3, 1])  # as read, and as meant: lids that are read mostly shut are shut
UNSURE = ([45, 75], [2.2, 1])  # a face's height in pixels, and the factor on the reader's errors
JAW, FUNNEL, PUCKER, INNER = columns("jaw_open", "funnel", "pucker", "inner_brows_up")
WORRY_IN_A_RAISE = 0.2  # the share of a plain raise that is also read as raised inner brows
TONGUE_JAW = 0.15
# The reader sees less of a pucker the less the lips are parted: how far they are, and the factor.
CLOSED_PUCKER = ([0.08, 0.25], [1.45, 0.8])
BRIEFEST_FURROW = 0.12  # seconds; a briefer one is a finger that passes the brow


def fit_face(shot: Motion, idle: np.ndarray) -> dict[str, np.ndarray]:
    readings = shot.arrays()["readings"]
    height = np.median(face_height(shot.face))
    unsure = float(np.interp(height, *UNSURE))
    actions = _against_rest(readings, idle, shot.times, unsure)
    actions *= np.where(actions > 0, *shot.calibration.actions)
    actions = remove_jitter(actions[..., None], shot.times, unsure**0.5 * JITTER[:, None])[..., 0]
    closed = np.interp(actions[:, JAW] + actions[:, FUNNEL] / 2, *CLOSED_PUCKER)
    actions[:, PUCKER] *= np.where(actions[:, PUCKER] > 0, closed, 1)
    for pair in (BROWS, BLINKS):
        both = actions[:, pair].mean(1, keepdims=True)
        apart = actions[:, pair] - both
        actions[:, pair] = both + apart * smoothstep(2 * abs(apart), *LOPSIDED)
    furrows = lasting(-actions[:, BROWS].clip(None, 0), BRIEFEST_FURROW, shot.rate)
    actions[:, BROWS] = actions[:, BROWS].clip(0) - furrows
    actions[:, INNER] -= WORRY_IN_A_RAISE * actions[:, BROWS].mean(1).clip(0)
    actions *= smoothstep(abs(actions) / np.where(LOWER_FACE, SLIGHT, unsure * SLIGHT), 0.3, 1.7)
    actions[:, BLINKS] = np.where(
        actions[:, BLINKS] > BLINK[0][0], np.interp(actions[:, BLINKS], *BLINK), actions[:, BLINKS]
    )
    actions = np.where(SIGNED, actions, actions.clip(0))
    changes = actions[:, RARE]
    actions[:, RARE], doubts = when_sure(changes, shot)
    # A tongue parts the jaws. One that is not drawn was, at least, an open mouth.
    actions[:, JAW] += TONGUE_JAW * changes[:, 0] * (actions[:, RARE[0]] == 0)
    return {"actions": actions, "doubts": doubts}


def _against_rest(
    readings: np.ndarray, idle: np.ndarray, times: np.ndarray, unsure: float
) -> np.ndarray:
    """(frames, A), bridged where a hand hides the upper or the lower face."""
    actions = np.zeros((len(readings), len(ACTIONS)), np.float32)
    for region in (LOWER_FACE, ~LOWER_FACE):
        known = np.isfinite(readings[:, Reading.RELATIVE, region]).all(1)
        if known.any():
            moves = readings[:, Reading.RELATIVE] - resting_face(
                readings[known], idle[known], unsure
            )
            # Brows that drop from a raise are not furrowed, nor are lips that leave a smile pursed,
            # unless they also look it.
            looks = readings[:, Reading.ABSOLUTE]
            moves[:, BROWS] *= np.where(
                moves[:, BROWS] < 0, smoothstep(looks[:, BROWS], *FURROW), 1
            )
            moves[:, PUCKER] *= np.where(
                moves[:, PUCKER] > 0, smoothstep(looks[:, PUCKER], *PURSED), 1
            )
            bridged = fill(moves[:, region], known, times)
            actions[:, region] = bridged * (1 - relaxing(known, times))[:, None]
    return actions
