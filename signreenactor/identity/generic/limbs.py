"""Limbs whose bones keep their directions, and the markers that ride between two joints."""

import numpy as np

from signreenactor.identity.generic.hands import cluster, extremity, resized
from signreenactor.media.mocap.alignment import Aligned
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import length
from signreenactor.motion.marker_sets import LEFT, RIGHT

LIMB_RADIUS = 50  # mm
STEADY = 15  # mm; about how well a marker on a limb keeps its distance from both joints
END_OF_TRUNK = 110  # mm; a limb with no first joint hangs from the trunk's markers within this


def pose_chain(
    clip: Aligned, source: np.ndarray, posed: np.ndarray, parts: tuple[str, ...], side: int
) -> None:
    """A leg, or an arm that lacks a joint: bones keep their directions, at built-in lengths."""
    previous = clip.of(parts[0], side=side)
    if not len(previous):
        trunk = clip.frame_markers
        heights = clip.template[trunk, 2] * (1 if parts[0] == "shoulder" else -1)
        previous = trunk[heights > heights.max() - END_OF_TRUNK]
    for part in parts[1:]:
        if not len(markers := clip.of(part, side=side)):
            continue
        bone = source[:, markers].mean(1) - source[:, previous].mean(1)
        wanted = length(clip.template[markers].mean(0) - clip.template[previous].mean(0))
        is_rigid = clip.parts[previous[0]] == parts[parts.index(part) - 1] and not clip.is_flat
        centre = posed[:, previous].mean(1) + resized(bone, wanted, is_rigid)
        if part == parts[2]:
            for marker, offset in extremity(clip, source, markers, parts[3], side).items():
                posed[:, marker] = centre + offset
            return
        posed[:, markers] = centre[:, None] + cluster(clip, markers, source)
        previous = markers


def pose_limb_markers(clip: Aligned, posed: np.ndarray, free: np.ndarray) -> None:
    """Those of the `free` markers that ride on a limb go evenly along it, each on its own side."""
    pairs = ("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle")
    bones = []
    for side in (LEFT, RIGHT):
        for pair in pairs:
            ends = [clip.of(part, side=side) for part in pair]
            if pair[0] == "hip" and not len(ends[0]):
                ends[0] = clip.of("pelvis", side=side)
            if all(map(len, ends)):
                bones.append(ends)
    if not bones or not len(free):
        return
    step = len(posed) // 64 + 1
    riding = [_riding(clip.points[::step], free, *ends) for ends in bones]
    distances = np.array([distance for distance, _ in riding])
    for index, (start, end) in enumerate(bones):
        here = (distances.argmin(0) == index) & np.isfinite(distances[index])
        markers = free[here][np.argsort(riding[index][1][here])]
        first, last = (posed[:, ends].mean(1, keepdims=True) for ends in (start, end))
        own = [clip.points[:, ends].mean(1, keepdims=True) for ends in (start, end)]
        out = across(clip.points[:, markers] - own[0], unit(own[1] - own[0]))
        radii = LIMB_RADIUS * (np.median(length(out), 0) > STEADY)  # a rig's twist joint has none
        along = np.linspace(0, 1, len(markers) + 2)[1:-1, None]
        out = radii[:, None] * unit(across(out, unit(last - first)))
        posed[:, markers] = first + along * (last - first) + out


def _riding(
    points: np.ndarray, markers: np.ndarray, start: np.ndarray, end: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each marker's distance from the bone, infinite if it is not on it, and how far along."""
    first, last = (points[:, ends].mean(1, keepdims=True) for ends in (start, end))
    offsets = points[:, markers] - first
    along = np.median((offsets * unit(last - first)).sum(-1) / (length(last - first) + 1e-6), 0)
    distance = np.median(length(across(offsets, unit(last - first))), 0)
    sway = np.maximum(length(offsets).std(0), length(points[:, markers] - last).std(0))
    rides = (along > 0.02) & (along < 0.98) & (distance < 3 * LIMB_RADIUS) & (sway < 2 * STEADY)
    return np.where(rides, distance, np.inf), along


def across(vectors: np.ndarray, direction: np.ndarray) -> np.ndarray:
    return vectors - (vectors * direction).sum(-1, keepdims=True) * direction
