"""A Motion in the layout that pose-format gives Holistic, so that its own tools read it."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
from pose_format import Pose
from pose_format.numpy import NumPyPoseBody
from pose_format.pose_header import VERSION, PoseHeader, PoseHeaderComponent, PoseHeaderDimensions

from signreenactor.media.files import Location, new_file
from signreenactor.media.pose.names import HOLISTIC, HOLISTIC_BODY, openpose
from signreenactor.motion import landmarks
from signreenactor.motion.clip import PART_POINTS, Motion
from signreenactor.motion.face_lines import FACE_LINES


def write_pose(path: Location, people: Motion | Sequence[Motion], overwrite: bool = False) -> None:
    """Parts that were not seen get confidence 0."""
    people = [people] if isinstance(people, Motion) else people
    known = [np.isfinite(motion.points).all(-1) for motion in people]
    for motion, own in zip(people, known, strict=True):
        for part, where in enumerate(PART_POINTS):
            own[~motion.seen[:, part], where] = False
    with new_file(path, overwrite, unnamed=True) as partial:
        _write(partial, people, known)


def write_drawn_pose(path: Path, people: Sequence[Motion], hidden: np.ndarray) -> None:
    """Every point of a target's motion has confidence 1, except in the `hidden` frames."""
    _write(path, people, [np.isfinite(one.points).all(-1) & ~hidden[:, None] for one in people])


def has_our_header(head: bytes) -> bool:
    """Other tools draw other limbs between the body's points."""
    body = BytesIO()
    _components()[0].write(body)
    return body.getvalue() in head


def _write(path: Path, people: Sequence[Motion], known: Sequence[np.ndarray]) -> None:
    """Points not `known` (frames, 529), and the 24 of the body that we lack, are all zero."""
    (rate, frames), size = _steady(people[0]), people[0].size
    components = _components()
    places = np.array([HOLISTIC[c.name].get(name, -1) for c in components for name in c.points])
    wanted = np.ix_(frames, places)
    confidence = np.stack([own[wanted] & (places >= 0) for own in known], 1)
    points = np.stack([motion.points[wanted] for motion in people], 1)
    points[..., 2] /= size[0]
    points[~confidence] = 0
    header = PoseHeader(VERSION, PoseHeaderDimensions(*size), components)
    body = NumPyPoseBody(rate, points, confidence.astype(np.float32))
    with path.open("wb") as file:
        Pose(header, body).write(file)


def _steady(motion: Motion) -> tuple[float, np.ndarray]:
    """The format has one rate: that rate, and the frame to show at each of its ticks."""
    times, frames = motion.times - motion.times[0], np.arange(len(motion))
    rate = frames[-1] / times[-1] if len(motion) > 1 else motion.rate
    if np.abs(times * rate - frames).max() < 1:
        return rate, frames
    ticks = np.arange(round(times[-1] * motion.rate) + 1) / motion.rate
    return motion.rate, np.interp(ticks, times, frames).round().astype(int)


def _components() -> list[PoseHeaderComponent]:
    body = {index: HOLISTIC_BODY.index(name) for name, index in HOLISTIC["POSE_LANDMARKS"].items()}
    torso_bones = [(body[start], body[end]) for start, end in landmarks.TORSO_BONES]
    face = list(HOLISTIC["FACE_LANDMARKS"])
    return [
        PoseHeaderComponent("POSE_LANDMARKS", HOLISTIC_BODY, torso_bones, [(255, 0, 0)], "XYZC"),
        PoseHeaderComponent("FACE_LANDMARKS", face, FACE_LINES, [(128, 0, 0)], "XYZC"),
        *(
            PoseHeaderComponent(
                hand, list(HOLISTIC[hand]), landmarks.HAND_BONES, openpose.hand_colors, "XYZC"
            )
            for hand in ("LEFT_HAND_LANDMARKS", "RIGHT_HAND_LANDMARKS")
        ),
    ]
