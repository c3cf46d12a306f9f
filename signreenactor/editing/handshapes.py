"""The chart of handshapes. They are named by their form, since each language letters them anew."""

from functools import cache
from typing import NamedTuple

import numpy as np

from signreenactor.motion.hand import HIGHEST, LOWEST, RELAXED, Joint, hand_points

# Degrees at a finger's three joints: straight, folded, bent at the knuckle, hooked, curved,
# rounded, tucked, and draped over the thumb.
BENDS = {
    "s": (0, 0, 0),
    "f": (85, 100, 55),
    "b": (70, 8, 4),
    "h": (5, 80, 55),
    "c": (22, 42, 25),
    "r": (42, 58, 32),
    "t": (25, 105, 70),
    "d": (62, 88, 25),
}
# Degrees toward the little finger's side, from the index to that finger.
TOGETHER, APART = (4, 0, -4, -9), (-14, -1, 11, 22)
VEE, CROSSED = (-13, 11, 0, 0), (14, -12, 0, 0)
# Where the thumb's tip goes: a landmark, and an offset from it in palm lengths.
Tip = tuple[int, tuple[float, float, float]]
OUT: Tip = 0, (1.3, -0.55, -0.15)
BESIDE: Tip = 5, (0.24, -0.22, -0.12)
ACROSS: Tip = 13, (0.05, 0.22, -0.27)
OPPOSITE: Tip = 0, (0.3, -0.6, -1.0)
BETWEEN: Tip = 5, (-0.1, -0.25, -0.35)
EFFORT = 0.06  # palm lengths of the tip's error that a radian at a joint is worth


def _on(landmark: int) -> Tip:
    return landmark, (0.03, 0.11, -0.03)


def _over(landmark: int) -> Tip:
    return landmark, (0, -0.08, -0.2)


class Shape(NamedTuple):
    fingers: str  # keys of `BENDS`, from the index to the little finger
    thumb: Tip
    spread: tuple[int, ...] = TOGETHER


HANDSHAPES = {
    "fist": Shape("ffff", _over(11)),
    "fist, thumb beside": Shape("ffff", BESIDE),
    "thumb": Shape("ffff", OUT),
    "thumb under index": Shape("dfff", BETWEEN),
    "tucked": Shape("tttt", ACROSS),
    "index": Shape("sfff", _over(11)),
    "index and thumb": Shape("sfff", OUT),
    "index hooked": Shape("hfff", _over(11)),
    "index bent": Shape("bfff", _over(11)),
    "index and thumb curved": Shape("cfff", OPPOSITE),
    "index and thumb parallel": Shape("bfff", OPPOSITE),
    "pinch": Shape("rfff", _on(8)),
    "index on ring": Shape("srrr", _on(12)),
    "two together": Shape("ssff", _over(15)),
    "two together and thumb": Shape("ssff", OUT),
    "two apart": Shape("ssff", _over(15), VEE),
    "two apart and thumb": Shape("ssff", OUT, VEE),
    "two crossed": Shape("ssff", _over(15), CROSSED),
    "two hooked": Shape("hhff", _over(15), VEE),
    "two hooked and thumb": Shape("hhff", OUT, VEE),
    "two bent": Shape("bbff", _over(15)),
    "two on thumb": Shape("bbff", _on(8)),
    "middle forward": Shape("sbff", _on(10)),
    "three": Shape("sssd", _on(20), APART),
    "three together": Shape("sssd", _on(20)),
    "four": Shape("ssss", ACROSS, APART),
    "five": Shape("ssss", OUT, APART),
    "claw": Shape("hhhh", OUT, APART),
    "five curved": Shape("cccc", OPPOSITE, APART),
    "flat": Shape("ssss", BESIDE),
    "flat, thumb out": Shape("ssss", OUT),
    "flat, thumb in": Shape("ssss", ACROSS),
    "bent": Shape("bbbb", BESIDE),
    "curved": Shape("cccc", OPPOSITE),
    "round": Shape("rrrr", _on(8)),
    "beak": Shape("bbbb", _on(12)),
    "index ring": Shape("rsss", _on(8), APART),
    "middle ring": Shape("srss", _on(12), APART),
    "third ring": Shape("ssrs", _on(16), APART),
    "middle bent": Shape("sbss", OUT, APART),
    "little": Shape("fffs", _over(11)),
    "little and thumb": Shape("fffs", OUT, APART),
    "horns": Shape("sffs", _over(15), APART),
    "horns and thumb": Shape("sffs", OUT, APART),
}


@cache
def handshape_angles(name: str) -> np.ndarray:
    """(5, 7), as `motion.hand` takes them."""
    from scipy.optimize import least_squares  # slow to import, and most runs have no edits

    shape, angles = HANDSHAPES[name], np.zeros((5, 7))
    bends = np.radians([BENDS[finger] for finger in shape.fingers])
    angles[1:, [Joint.BASE, Joint.MIDDLE, Joint.TIP]] = bends
    angles[1:, Joint.SPREAD] = np.radians(shape.spread) * [f != "f" for f in shape.fingers]
    if shape.spread == CROSSED:
        angles[1:3, Joint.BASE] = np.radians([12, -6])
    landmark, offset = shape.thumb
    wanted = hand_points(angles)[landmark] + offset

    def errors(thumb: np.ndarray) -> np.ndarray:
        angles[0] = thumb
        return np.append(hand_points(angles)[4] - wanted, EFFORT * thumb)

    angles[0] = least_squares(errors, RELAXED[0], bounds=(LOWEST[0], HIGHEST[0])).x
    return np.clip(angles.round(3), LOWEST, HIGHEST).astype(np.float32)
