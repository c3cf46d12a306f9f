"""Hands and feet of the built-in size and proportions. Every bone keeps its direction."""

from itertools import combinations

import numpy as np

from signreenactor.media.mocap.alignment import STATIONS, Aligned, from_the_wrist
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.curves import length
from signreenactor.motion.marker_sets import FINGERS

NEARER = 1.2  # how much larger hands look in a picture, being nearer to the camera
STRETCHED = 90  # the percentile of a distance at which a finger counts as straight
MOST_FLAT_GROWTH = 1.25  # with no depth, a short bone may only be foreshortened


def cluster(clip: Aligned, markers: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(frames, markers, 3) the built-in shape of a few markers about their centre, turned alike."""
    shape = clip.template[markers] - clip.template[markers].mean(0)
    own = points[:, markers] - points[:, markers].mean(1, keepdims=True)
    if len(markers) < 2 or not shape.any():
        return 0 * own
    return shape @ procrustes(shape, own).rotation


def extremity(
    clip: Aligned, points: np.ndarray, joint: np.ndarray, part: str, side: int
) -> dict[int, np.ndarray]:
    """Each marker's (frames, 3) offset from `joint`, the markers of a wrist or an ankle."""
    centre = points[:, joint].mean(1)
    offsets = dict(zip(joint, cluster(clip, joint, points).swapaxes(0, 1), strict=True))
    if len(markers := clip.of(part, side=side)):
        bone = points[:, markers].mean(1) - centre
        wanted = length(clip.template[markers].mean(0) - clip.template[joint].mean(0))
        if clip.is_flat:  # a body tracker's rough points of a hand or a foot
            shaped = resized(points[:, markers] - centre[:, None], wanted, False)
        else:
            shaped = resized(bone, wanted, True)[:, None] + cluster(clip, markers, points)
        offsets |= dict(zip(markers, shaped.swapaxes(0, 1), strict=True))
    if part == "hand":
        offsets |= _fingers(clip, points, joint, side)
    return offsets


def _fingers(
    clip: Aligned, points: np.ndarray, wrist: np.ndarray, side: int
) -> dict[int, np.ndarray]:
    base = points[:, wrist[-1:] if clip.is_flat else wrist].mean(1, keepdims=True)
    chains = {}
    for finger, name in enumerate(FINGERS):
        markers = clip.of(name, side=side)
        if len(markers):
            markers = from_the_wrist(markers, points[:, markers] - base)[
                : STATIONS.shape[1] - clip.is_flat
            ]
            bones = np.diff(np.concatenate([base, points[:, markers]], 1), axis=1)
            chains[finger] = markers, bones, np.percentile(length(bones), STRETCHED, 0)
    stations = STATIONS * (NEARER if clip.is_flat else 1)
    whole = [stations[f, 4] / own[:4].sum() for f, (_, _, own) in chains.items() if len(own) > 3]
    growth = float(np.median(whole)) if whole else 1.0
    offsets: dict[int, np.ndarray] = {}
    for finger, (markers, bones, own) in chains.items():
        if clip.is_flat:  # a tracker's hand has every joint
            factors = np.diff(stations[finger, 1 : len(own) + 1], prepend=0) / (own + 1e-6)
            factors = factors.clip(growth / MOST_FLAT_GROWTH, growth * MOST_FLAT_GROWTH)
        else:
            choices = np.diff(list(combinations(stations[finger], len(own))), axis=1, prepend=0)
            factors = choices[np.square(choices - own).sum(1).argmin()] / (own + 1e-6)
        offsets |= dict(
            zip(markers, (bones * factors[:, None]).cumsum(1).swapaxes(0, 1), strict=True)
        )
    return offsets


def resized(bones: np.ndarray, wanted: np.ndarray, is_rigid: bool) -> np.ndarray:
    """(frames, ..., 3) at the length `wanted`. One that bends or is foreshortened only nears it."""
    own = np.percentile(length(bones), 50 if is_rigid else STRETCHED, 0)
    most = np.inf if is_rigid else MOST_FLAT_GROWTH
    return bones * np.clip(wanted / (own + 1e-6), 1 / most, most)[..., None]
