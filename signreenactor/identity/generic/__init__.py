"""Anonymisation with no corpus: the built-in body, and a manner that is nobody's.

The clip's own statistics tell what is habit: its usual posture, its small movements and its
noise. Those are removed, which no number of clips can average back, and a stranger's are drawn.
"""

from dataclasses import replace

import numpy as np

from signreenactor.identity.generic.arms import pose_arms
from signreenactor.identity.generic.habits import Habits
from signreenactor.identity.generic.limbs import pose_chain, pose_limb_markers
from signreenactor.identity.generic.trunk import pose_trunk, trunk_frames
from signreenactor.media.mocap.alignment import Aligned, align
from signreenactor.motion.marker_sets import HIP_HEIGHT, LEFT, RIGHT
from signreenactor.motion.markers import Markers

LEG = "hip", "knee", "ankle", "foot"
ON_THE_FLOOR = 10  # the percentile of the lowest foot's height


def on_generic_body(markers: Markers, strength: float = 1.0) -> Markers:
    """One person's clip, anonymised. Markers whose place on the body is unknown become gaps."""
    clip = align(markers)
    habits = Habits(clip, strength)
    source, target, turn = trunk_frames(clip, habits)
    local, posed = source.to_local(clip.points), np.full_like(clip.points, np.nan)
    pose_trunk(clip, local, posed, habits)
    pose_arms(clip, local, posed, habits)
    points, room = target.to_room(posed), replace(clip, points=clip.points @ turn)
    for side in (LEFT, RIGHT):
        pose_chain(clip, room.points, points, LEG, side)
    pose_limb_markers(
        room, points, np.flatnonzero(np.isin(clip.parts, ("", "limb")) & markers.seen)
    )
    if not clip.is_flat:
        points[..., 2] += HIP_HEIGHT - _above_floor(clip, points)
    points = points @ clip.back + clip.origin
    points[np.isnan(markers.points)] = np.nan
    return replace(markers, points=points)


def _above_floor(clip: Aligned, points: np.ndarray) -> float:
    if not len(feet := clip.of("ankle", "foot")):
        return 0
    heights = points[:, feet, 2] - clip.template[feet, 2]
    return float(np.nanpercentile(np.nanmin(heights, 1), ON_THE_FLOOR))
