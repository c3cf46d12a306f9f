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
from signreenactor.media.pose.reader import parse_pose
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
    scales = _scales(values, np.char.startswith(names, FACE_PREFIX))
    points = np.pad(values * scales, [(0, 0), (0, 0), (0, 3 - values.shape[-1])], "edge")
    points[..., values.shape[-1] :] *= 0
    markers = Markers(points, tuple(names), float(pose.body.fps), PIXELS)
    return Recording(markers, partial(_write, pose, signer, places, scales))


def _scales(values: np.ndarray, is_face: np.ndarray) -> np.ndarray:
    """(points, 2 or 3) from the file's coordinates to pixels; 0 for depth that is not used."""
    scales = np.ones(values.shape[1:])
    scales[:, 2:] = 0
    faces = values[:, is_face]
    faces = faces[np.isfinite(faces).all((1, 2))]
    if faces.size and values.shape[-1] == 3 and (spread := faces.var(1).mean(0))[2] > 0:
        scales[is_face, 2] = FACE_DEPTH * np.sqrt(spread[:2].sum() / spread[2])
    return scales


def _write(
    source: Pose, signer: int, places: list[int], scales: np.ndarray, path: Path, points: np.ndarray
) -> None:
    """Other people and world landmarks are left out, since they would still be the source's."""
    before = np.ma.getdata(source.body.data)[:, signer, places, :3]
    moved = np.divide(
        points[..., : scales.shape[1]], scales, before.astype(float), where=scales > 0
    )
    seen = np.isfinite(moved).all(-1)
    values = np.zeros((len(points), 1, *source.body.data.shape[2:]), np.float32)
    confidence = np.zeros(values.shape[:3], np.float32)
    values[:, 0, places, :3] = np.where(seen[..., None], moved, 0)
    confidence[:, 0, places] = np.where(seen, source.body.confidence[:, signer, places], 0)
    with path.open("wb") as file:
        Pose(source.header, NumPyPoseBody(source.body.fps, values, confidence)).write(file)
