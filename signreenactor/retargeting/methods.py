"""The two retargetings, applied shot by shot."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import chunks, smoothstep
from signreenactor.motion.face import face_template, opposite_points
from signreenactor.motion.proportions import Proportions
from signreenactor.retargeting.arms import place_elbows, settle_depth
from signreenactor.retargeting.contacts import closeness, place_hands
from signreenactor.retargeting.dither import Dither, dither
from signreenactor.retargeting.head import place_head
from signreenactor.retargeting.paper import retarget_as_paper
from signreenactor.retargeting.torso import place_torso

Method = Callable[[Motion, Proportions, Motion], None]
"""Reads a source and a target, and fills in the output's points."""

METHODS = ("contact", "paper")
WINDOW, OVERLAP = 1500, 100  # frames: a long shot is done in pieces that fade into one another


def retarget(
    motion: Motion,
    target: Proportions,
    method: str = "contact",
    mirror: bool = False,
    in_place: bool = False,
) -> Motion:
    """Repaired motion as the target would perform it.

    `mirror` swaps left and right. `in_place` saves memory by writing over the source's points.
    """
    if method not in METHODS:
        raise InputError(f"no retargeting is called {method!r}; choose {' or '.join(METHODS)}")
    apply = retarget_as_paper if method == "paper" else partial(_with_contacts, dither(motion))
    result = motion if in_place else replace(motion, points=motion.points.copy())
    if mirror:
        result = _mirror(result)
    for shot in result.shots():
        _retarget_shot(result[shot], target, apply)
    width, height = target.picture.astype(int).tolist()
    return replace(result, size=(width, height))


def _with_contacts(resting: Dither, source: Motion, target: Proportions, output: Motion) -> None:
    place_torso(source, target, output)
    place_head(source, target, output, resting)
    close = closeness(source)
    place_hands(source, target, output, close)
    settle_depth(source, target, output, close)
    place_elbows(target, output)


def _retarget_shot(shot: Motion, target: Proportions, method: Method) -> None:
    """In place."""
    edges = np.linspace(0, len(shot), -(-len(shot) // WINDOW) + 1).astype(int)
    carried = shot.points[:0]
    for start, stop in pairwise(edges):
        source = shot[start : stop + OVERLAP]
        points = np.empty_like(source.points)
        method(source, target, replace(source, points=points))
        fading = smoothstep(np.arange(len(carried)), OVERLAP, 0)[:, None, None]
        points[: len(carried)] += fading * (carried - points[: len(carried)])
        shot.points[start:stop], carried = np.split(points, [stop - start])


def _mirror(motion: Motion) -> Motion:
    """Changes the points in place."""
    order = np.arange(lm.POINT_COUNT)
    order[lm.FACE] = opposite_points(face_template())
    order[lm.LEFT_HAND], order[lm.RIGHT_HAND] = np.r_[lm.RIGHT_HAND], np.r_[lm.LEFT_HAND]
    for pair in (lm.SHOULDERS, lm.ELBOWS, lm.WRISTS, lm.HIPS):
        order[pair] = pair[::-1]
    for frames in chunks(len(motion)):
        motion.points[frames] = motion.points[frames][:, order] * [-1, 1, 1] + [
            motion.size[0],
            0,
            0,
        ]
    return replace(motion, evidence=motion.evidence[:, [1, 0, 2, 3]])
