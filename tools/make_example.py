"""Rebuild the example video: a computer-generated signer fingerspells A, B, L, Y in ASL.

The handshapes are set as joint angles here, and no signer has checked them.
"""

from dataclasses import replace

import numpy as np
from baking.characters import EXAMPLE
from baking.target import bake
from scipy.interpolate import PchipInterpolator
from scipy.spatial.transform import Rotation

from signreenactor.fitting import fit
from signreenactor.media.video import VideoWriter
from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import per_action
from signreenactor.motion.clip import Evidence, Motion
from signreenactor.motion.hand import RELAXED, hand_points
from signreenactor.motion.performance import Performance
from signreenactor.motion.proportions import Proportions, hand_size
from signreenactor.pipeline import EXAMPLE as FILE
from signreenactor.repair import repair
from signreenactor.retargeting import retarget

RATE = 25
TIMES = np.arange(3 * RATE) / RATE

# Degrees, by motion.hand.Joint.
STRAIGHT, CURLED = [0, 2, 0, 0, 0, 3, 2], [0, 70, 0, 0, 0, 100, 45]
THUMB_BESIDE, THUMB_ACROSS = [0, 12, 12, 0, 0, 22, 0], [15, 42, 10, 20, 0, 48, 30]
THUMB_OUT = [0, -22, 8, 0, 0, -12, -15]
LETTERS = {
    "A": [THUMB_BESIDE, CURLED, CURLED, CURLED, CURLED],
    "B": [
        THUMB_ACROSS,
        [0, 2, 4, 0, 0, 3, 2],
        STRAIGHT,
        [0, 2, -4, 0, 0, 3, 2],
        [0, 2, -10, 0, 0, 3, 2],
    ],
    "L": [THUMB_OUT, STRAIGHT, CURLED, CURLED, CURLED],
    "Y": [THUMB_OUT, CURLED, CURLED, CURLED, [0, 0, 22, 0, 0, 0, 0]],
}
HOLDS = [0.5, 0.8, 1.0, 1.3, 1.5, 1.8, 2.0, 2.4]  # when each letter is reached, and left
FACE = {  # seconds and strengths
    "jaw_open": (
        [0, 0.4, 0.65, 0.95, 1.15, 1.4, 1.65, 1.9, 2.2, 2.5, 3],
        [0, 0, 0.3, 0, 0.15, 0.03, 0.24, 0.03, 0.3, 0, 0],
    ),
    "pucker": ([0, 1.8, 1.95, 2.15, 3], [0, 0, 0.7, 0, 0]),
    "smile": ([0, 2.3, 2.7, 3], [0.1, 0.1, 0.55, 0.55]),
    "brow": ([0, 1.4, 1.7, 2.3, 2.6, 3], [0, 0, 0.6, 0.6, 0, 0]),
    "blink": ([0, 0.16, 0.24, 0.28, 0.4, 3], [0, 0, 1, 1, 0, 0]),
}


def between(times: list[float], keys: object) -> np.ndarray:
    return PchipInterpolator(times, np.array(keys, float))(TIMES)


def performance(body: Proportions) -> Performance:
    rest = body.rest_points
    points = np.repeat(rest[None], len(TIMES), 0)
    width = rest[lm.SHOULDERS[0], 0] - rest[lm.SHOULDERS[1], 0]

    nod = between(
        [0, 0.7, 1.5, 2.2, 3], [[0, 0, 0], [-2, 5, 1], [2, 2, -1], [-4, -3, -3], [0, 0, 0]]
    )
    face = rest[lm.FACE] - body.neck
    points[:, lm.FACE] = face @ Rotation.from_rotvec(nod, degrees=True).as_matrix() + body.neck

    # Each key is the wrist's place from its shoulder, in shoulder widths, then the hand's angles.
    moments = [0, *HOLDS, 3]
    low = [-0.1, 1.3, -0.35, 150, 20, 0]
    raised = [[-0.06 - 0.012 * i, 0.2, -0.7, 8, 10, 4] for i in range(len(HOLDS))]
    letters = np.radians(np.repeat(list(LETTERS.values()), 2, 0))
    performed = [
        (between([0, 3], [low, low]), RELAXED),
        (between(moments, [low, *raised, low]), between(moments, [RELAXED, *letters, RELAXED])),
    ]
    for side, (keys, angles) in enumerate(performed):
        turn = Rotation.from_euler("xyz", keys[:, 3:], degrees=True).inv().as_matrix()
        hand = hand_points(angles) @ turn
        hand *= hand_size(rest[lm.LEFT_HAND]) / hand_size(hand)[:, None, None]
        shoulder, mirror = rest[lm.SHOULDERS[side]], [2 * side - 1, 1, 1]
        points[:, lm.HANDS[side]] = shoulder + (hand + width * keys[:, None, :3]) * mirror
        points[:, lm.ELBOWS[side]] = shoulder + width * np.array([-0.2, 0.72, 0]) * mirror
    evidence = np.full((len(TIMES), 4), Evidence.TRACKED, np.uint8)
    actions = sum(
        np.outer(between(*keys), per_action(0, **{stem: 1})) for stem, keys in FACE.items()
    )
    return replace(fit(repair(Motion(points, evidence, TIMES, body.size))), actions=actions)


def main() -> None:
    puppet = bake(EXAMPLE)
    motion = retarget(performance(puppet.proportions), puppet.proportions)
    with VideoWriter(FILE, motion.size, RATE, {"comment": "Computer-generated."}) as video:
        for time, frame in zip(TIMES, puppet.render(motion), strict=True):
            video.write(time, frame)


if __name__ == "__main__":
    main()
