"""`.pose` as markers in the picture's plane, whatever its components.

Each component measures depth from its own origin. The face's and the hands' relief is read in
pixels. The body's depth is too rough for that, so the writer keeps only the arms' reach.
"""

from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody

from signreenactor.media.mocap.recording import Recording
from signreenactor.media.pose.reader import LEAST_CONFIDENCE, parse_pose
from signreenactor.motion.curves import length, smoothed
from signreenactor.motion.marker_sets import LEFT, RIGHT, sites
from signreenactor.motion.markers import FACE_PREFIX, PIXELS, Markers

FACE_DEPTH = 0.4  # a face's spread in depth, over its spread in the picture
SMALL_DEPTH = 8  # depths below this are in picture widths
DOUBTFUL = LEAST_CONFIDENCE / 2  # written for every point below that
REACH_SMOOTHING = 0.1  # seconds


def read(file: BinaryIO) -> Recording:
    pose = parse_pose(Path(file.name))
    names, places = [], []
    listed = [(part.name, point) for part in pose.header.components for point in part.points]
    for index, (component, point) in enumerate(listed):
        if "world" not in component.lower():  # a second copy of the body, in metres
            is_face = component.lower().startswith("face")
            names.append(FACE_PREFIX + point if is_face else f"{component}/{point}")
            places.append(index)
    signer = pose.body.confidence.sum((0, 2)).argmax()
    given = np.ma.getdata(pose.body.data)[:, signer, places, :3]
    values = np.zeros((*given.shape[:2], 3))
    values[..., : given.shape[-1]] = given
    values[~(pose.body.confidence[:, signer, places] > 0) | ~np.isfinite(values).all(-1)] = np.nan
    components = np.array([name.partition("/")[0].lower() for name in names])
    depth = _depth_unit(values, components == "face", pose.header.dimensions.width)
    points = values * [1, 1, 0]
    for component in {name for name in components if name == "face" or "hand" in name}:
        relief = np.ma.masked_invalid(values[:, components == component, 2])
        origin = relief.mean(1, keepdims=True) if component == "face" else relief[:, :1].filled(0)
        points[:, components == component, 2] = (relief - origin).filled(np.nan) / depth
    markers = Markers(points, tuple(names), float(pose.body.fps), PIXELS)
    others = int(pose.body.confidence.any((0, 2)).sum()) - 1
    notes = (f"other people left out: {others}",) * (others > 0)
    return Recording(markers, partial(_write, pose, signer, places, markers, values, depth), notes)


def _depth_unit(values: np.ndarray, is_face: np.ndarray, width: int) -> float:
    """The file's depth for each pixel."""
    faces = np.ma.masked_invalid(values[:, is_face])
    if faces.count() and (spread := faces.var(1).mean(0))[2] > 0:
        return float(np.sqrt(spread[2] / spread[:2].sum()) / FACE_DEPTH)
    sizes = np.abs(np.nan_to_num(values)).max((0, 1))
    return 1 / width if width and sizes[2] < SMALL_DEPTH < sizes[0] else 1


def _write(
    source: Pose,
    signer: int,
    places: list[int],
    markers: Markers,
    before: np.ndarray,
    depth: float,
    path: Path,
    points: np.ndarray,
) -> None:
    """Other people, world landmarks and confidences are left out, as they are the source's."""
    components = np.array([name.partition("/")[0].lower() for name in markers.names])
    moved = points * [1, 1, 0]
    for component in set(components):
        here = components == component
        if component == "face" or "hand" in component:
            relief = np.ma.masked_invalid(points[:, here, 2])
            origin = relief.mean(1, keepdims=True) if component == "face" else relief[:, :1]
            moved[:, here, 2] = (relief - origin.filled(0)).filled(np.nan) * depth
        else:
            names = tuple(np.array(markers.names)[here].tolist())
            moved[:, here, 2] = _reach(names, before[:, here], points[:, here], markers.rate)
    seen = np.isfinite(moved).all(-1)
    values = np.zeros((len(points), 1, *source.body.data.shape[2:]), np.float32)
    confidence = np.zeros(values.shape[:3], np.float32)
    values[:, 0, places, :3] = np.where(seen[..., None], moved, 0)[..., : values.shape[-1]]
    is_sure = source.body.confidence[:, signer, places] >= LEAST_CONFIDENCE
    confidence[:, 0, places] = seen * np.where(is_sure, 1, DOUBTFUL)
    with path.open("wb") as file:
        Pose(source.header, NumPyPoseBody(source.body.fps, values, confidence)).write(file)


def _reach(
    names: tuple[str, ...], before: np.ndarray, after: np.ndarray, rate: float
) -> np.ndarray:
    """(frames, points) depth: each arm's from its shoulder, at its new size; the rest's is zero."""
    found = [site[:2] if site else None for site in sites(names)]
    depths = np.zeros(after.shape[:2])
    for side in (LEFT, RIGHT):
        arm = [
            i for i, at in enumerate(found) if at in {(p, side) for p in ("elbow", "wrist", "hand")}
        ]
        if arm and ("shoulder", side) in found:
            shoulder = [found.index(("shoulder", side))]
            old, new = (np.nan_to_num(each[:, arm] - each[:, shoulder]) for each in (before, after))
            growth = length(new[..., :2]).sum(0) / (length(old[..., :2]).sum(0) + 1e-9)
            depths[:, arm] = growth * smoothed(old[..., 2], REACH_SMOOTHING, rate)
    return depths
