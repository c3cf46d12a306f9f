"""A .pose file's people: keeping each in one slot, and finding who signs."""

from dataclasses import replace

import numpy as np
from scipy.optimize import linear_sum_assignment

from signreenactor.motion import landmarks as lm
from signreenactor.motion.activity import (
    LEFT_OUT,
    SHORTEST_TURN,
    busiest,
    signing_frames,
    who_signs,
)
from signreenactor.motion.clip import Motion, Part
from signreenactor.motion.curves import length
from signreenactor.motion.posture import shoulder_centre, shoulder_line

# In shoulder widths: what it costs to change slots, and to take one that nobody has had.
LOYALTY, NEWCOMER = 0.5, 1.5


def follow(points: np.ndarray, confidence: np.ndarray) -> None:
    """OpenPose lists people in any order. Sorts (frames, people, ...) arrays by place, in place."""
    count, widths = points.shape[1], length(shoulder_line(points)[..., :2])
    if count == 1 or not (widths > 0).any():
        return
    places = shoulder_centre(points)[..., :2] / np.median(widths[widths > 0])
    present = np.isfinite(places).all(-1)
    if (present[:, 1:] > present[:, :-1]).any():  # a slot is kept empty, so each is one person's
        return
    last, slots = np.full((count, 2), np.nan), np.arange(count)
    for frame, now in enumerate(places):
        here = np.flatnonzero(present[frame])
        distances = np.nan_to_num(length(now[here, None] - last), nan=NEWCOMER)
        _, taken = linear_sum_assignment(distances + LOYALTY * (here[:, None] != slots))
        last[taken] = now[here]
        if (taken != here).any():
            for array, empty in ((points, np.nan), (confidence, 0)):
                rows = array[frame, here]
                array[frame] = empty
                array[frame, taken] = rows


def signers_among(people: list[Motion], most: int) -> list[Motion]:
    """At `most` one or two, from the left."""
    if len(people) == 1:
        return people
    rate = people[0].rate
    signing = [signing_frames(one.points, rate, one.size[1]) for one in people]
    order = sorted(range(len(people)), key=lambda i: (-len(signing[i]), -_travel(people[i])))
    signs = who_signs(signing, [one.seen[:, Part.TORSO].sum() for one in people], rate)
    chosen = [order[0], *(index for index in order[1:] if signs[index])][:most]
    left_out = any(busiest(signing[i], rate) >= SHORTEST_TURN for i in order if i not in chosen)
    signers = [
        replace(people[i], notes=people[i].notes + (LEFT_OUT,) * left_out) for i in sorted(chosen)
    ]
    apart = shoulder_centre(signers[0].points)[:, 0] - shoulder_centre(signers[-1].points)[:, 0]
    return signers[::-1] if np.nansum(apart) > 0 else signers


def _travel(motion: Motion) -> float:
    return float(np.nansum(abs(np.diff(motion.points[:, lm.WRISTS, :2], axis=0))))
