"""`.pose` as markers in the picture's plane, whatever its components.

Each component measures depth from its own origin, so only the face's is used; the rest is
written back as it was.
"""

from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody

from signreenactor.media.mocap.recording import Recording
from signreenactor.media.pose.reader import parse_pose as parse_pose
from signreenactor.motion.markers import FACE_PREFIX, PIXELS, Markers

FACE_DEPTH = 0.4  # a face's spread in depth, over its spread in the picture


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
    values = np.ma.getdata(pose.body.data)[:, signer, places, :3].astype(float)
    confidence = pose.body.confidence[:, signer, places]
    values[~(confidence > 0) | ~np.isfinite(values).all(-1)] = np.nan
    is_face = np.char.startswith(names, FACE_PREFIX)
    points, depth = _flattened(values, is_face)
    markers = Markers(points, tuple(names), float(pose.body.fps), PIXELS)
    return Recording(markers, partial(_write, pose, signer, places, points, depth))


def _flattened(values: np.ndarray, is_face: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points in pixels, and (points,) the file's depth for each pixel of theirs, or 0."""
    points, depth = np.dstack([values[..., :2], 0 * values[..., :1]]), np.zeros(len(is_face))
    faces = np.ma.masked_invalid(values[:, is_face])
    if values.shape[-1] == 3 and faces.count() and (spread := faces.var(1).mean(0))[2] > 0:
        depth[is_face] = np.sqrt(spread[2] / spread[:2].sum()) / FACE_DEPTH
        relief = faces[..., 2] - faces[..., 2].mean(1, keepdims=True)
        points[:, is_face, 2] = relief.filled(np.nan) / depth[is_face]
    return points, depth


def _write(
    source: Pose,
    signer: int,
    places: list[int],
    before: np.ndarray,
    depth: np.ndarray,
    path: Path,
    points: np.ndarray,
) -> None:
    """Other people and world landmarks are left out, since they would still be the source's."""
    moved = np.ma.getdata(source.body.data)[:, signer, places, :3].astype(float)
    moved[..., :2] = points[..., :2]
    moved[..., 2:] += ((points - before)[..., 2] * depth)[..., None]
    seen = np.isfinite(moved).all(-1)
    values = np.zeros((len(points), 1, *source.body.data.shape[2:]), np.float32)
    confidence = np.zeros(values.shape[:3], np.float32)
    values[:, 0, places, :3] = np.where(seen[..., None], moved, 0)
    confidence[:, 0, places] = np.where(seen, source.body.confidence[:, signer, places], 0)
    with path.open("wb") as file:
        Pose(source.header, NumPyPoseBody(source.body.fps, values, confidence)).write(file)
