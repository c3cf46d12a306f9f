"""Full Holistic, its reduced 178 points and OpenPose, as a Motion."""

import struct
from dataclasses import replace
from pathlib import Path

import numpy as np
from pose_format import Pose

from signreenactor.errors import InputError
from signreenactor.media import limits
from signreenactor.media.files import Location, open_input
from signreenactor.media.pose.names import HOLISTIC, OPENPOSE
from signreenactor.media.pose.people import follow, signers_among
from signreenactor.motion import landmarks
from signreenactor.motion.clip import PART_POINTS, Evidence, Motion, Part

LEAST_CONFIDENCE = 0.2  # OpenPose reports hands that it does not see, with less than this
FACE_DEPTH = 0.3  # the spread of a face's outline in depth, over its spread in the picture
FARTHEST = 1e6  # pixels; anything beyond is damage
SMALLEST_SHOULDERS = 8  # pixels; narrower ones mean that the file was normalised
MOST_JITTER = 0.5  # shoulder widths, by which one shoulder moves against the other in most frames
IN_MEMORY = Path("pose")  # what messages call a Pose that came from no file


def read_pose(source: Location | Pose) -> Motion:
    """Whoever signs most."""
    return read_signers(source, most=1)[0]


def read_signers(source: Location | Pose, most: int = 2) -> list[Motion]:
    """The one or two who sign, from the left.

    Points that the file lacks are NaN, even within a seen part; z is 0 in a 2D file.
    """
    path = IN_MEMORY if isinstance(source, Pose) else Path(source)
    pose = _checked(path, source) if isinstance(source, Pose) else parse_pose(path)
    points, confidence = _by_name(path, pose)
    frames, rate = len(points), pose.body.fps
    follow(points, confidence)
    # One person's frames after another's, so that all are put right alike.
    points, evidence = _judged(
        *(a.swapaxes(0, 1).reshape(-1, *a.shape[2:]) for a in (points, confidence))
    )
    if not evidence[:, Part.TORSO].any():
        raise InputError(f"{path}: no frame has a person's shoulders; give a pose with a body")
    size = pose.header.dimensions.width, pose.header.dimensions.height
    times = np.tile(np.arange(frames) / rate, len(points) // frames)
    everyone = _in_pixels(Motion(points, evidence, times, size))
    points[..., 2] *= _depth_unit(everyone)
    everyone = _upright(everyone)
    people = [everyone[start : start + frames] for start in range(0, len(points), frames)]
    people = [one for one in people if one.seen[:, Part.TORSO].any() and not _is_noise(one.points)]
    if not people:
        raise InputError(f"{path}: its points jump about as no person does; export it again")
    return signers_among(people, most)


def parse_pose(path: Path) -> Pose:
    with open_input(path) as file:
        try:
            pose = Pose.read(file.read())
        except (struct.error, ValueError, TypeError, NotImplementedError, OverflowError) as error:
            raise InputError(
                f"{path}: not a .pose file, or truncated; copy or export it again"
            ) from error
    return _checked(path, pose)


def _checked(path: Path, pose: Pose) -> Pose:
    frames, people = pose.body.data.shape[:2]
    if not frames or not people or not pose.body.fps > 0:
        raise InputError(f"{path}: has no frames, no person or no frame rate; export it again")
    limits.check_rate(path, pose.body.fps)
    limits.check_length(path, frames / pose.body.fps, frames)
    return pose


def _by_name(path: Path, pose: Pose) -> tuple[np.ndarray, np.ndarray]:
    """Points (frames, people, 529, 3), NaN where absent, and their confidence."""
    known = HOLISTIC | OPENPOSE
    places = np.array(
        [known.get(c.name, {}).get(name, -1) for c in pose.header.components for name in c.points]
    )
    wanted = places >= 0
    if not wanted.any():
        raise InputError(f"{path}: its points are neither Holistic's nor OpenPose's; convert it")
    if not isinstance(pose.body.data, np.ndarray) or pose.body.data.shape[2:3] != wanted.shape:
        raise InputError(
            f"{path}: its body is not a NumPyPoseBody that fits its header; convert it"
        )
    coordinates = np.ma.filled(pose.body.data[:, :, wanted, :3].astype(np.float32), np.nan)
    points = np.zeros((*coordinates.shape[:2], landmarks.POINT_COUNT, 3), np.float32)
    confidence = np.zeros(points.shape[:3], np.float32)
    points[:, :, places[wanted], : coordinates.shape[-1]] = coordinates
    confidence[:, :, places[wanted]] = pose.body.confidence[:, :, wanted]
    absent = ~(confidence > 0) | ~(np.abs(points) < FARTHEST).all(-1)
    points[absent], confidence[absent] = np.nan, 0
    return points, confidence


def _judged(points: np.ndarray, confidence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The points without the parts that were not really seen, and the evidence."""
    seen = np.zeros((len(points), len(Part)), bool)
    seen[:, Part.TORSO] = _shoulder_widths(points) > 0
    for part in (Part.LEFT_HAND, Part.RIGHT_HAND, Part.FACE):
        sure = confidence[:, PART_POINTS[part]]
        if part == Part.FACE:  # reduced files have only some of its points
            sure = sure[:, sure.any(0)]
        if sure.size:
            seen[:, part] = sure.all(1) & (sure.mean(1) >= LEAST_CONFIDENCE)
    for part, where in zip(Part, PART_POINTS, strict=True):
        seen[:, part] &= np.nan_to_num(points[:, where, :2]).any((1, 2))  # zeros stand for a gap
        points[~seen[:, part], where] = np.nan
    return points, np.where(seen, Evidence.TRACKED, Evidence.MISSING).astype(np.uint8)


def _shoulder_widths(points: np.ndarray) -> np.ndarray:
    return np.linalg.norm(np.diff(points[:, landmarks.SHOULDERS, :2], axis=1)[:, 0], axis=-1)


def _is_noise(points: np.ndarray) -> bool:
    across = np.diff(points[:, landmarks.SHOULDERS, :2], axis=1)[:, 0]
    across = across[np.isfinite(across).all(1)]
    changes = np.linalg.norm(np.diff(across, axis=0), axis=-1)
    width = np.median(np.linalg.norm(across, axis=-1))
    return len(changes) > 2 and bool(np.median(changes) > MOST_JITTER * width)


def _in_pixels(motion: Motion) -> Motion:
    """Give a normalised pose a picture to stand in, changing its points in place."""
    shoulders = motion.points[motion.seen[:, Part.TORSO]][:, landmarks.SHOULDERS, :2]
    width = np.nanmedian(_shoulder_widths(motion.points))
    if width >= SMALLEST_SHOULDERS and min(*motion.size, *shoulders.mean((0, 1))) > 0:
        return motion
    motion.points[..., :2] = (motion.points[..., :2] - shoulders.mean((0, 1))) * 256 / width + 512
    return replace(motion, size=(1024, 1024))


def _depth_unit(motion: Motion) -> float:
    """Pixels for each unit of z: the picture's width, unless the face's depth says otherwise."""
    outlines = motion.points[:, landmarks.FACE_OUTLINE]
    spread = outlines[np.isfinite(outlines).all((1, 2))].var(1)
    if not len(spread) or not np.median(spread[:, 2]):
        depths = np.abs(np.nan_to_num(motion.points[:, landmarks.TORSO, 2]))
        return motion.size[0] if depths.max() < SMALLEST_SHOULDERS else 1
    unit = FACE_DEPTH * float(np.sqrt(np.median(spread[:, :2].sum(1)) / np.median(spread[:, 2])))
    return motion.size[0] if 2 / 3 < unit / motion.size[0] < 3 / 2 else unit


def _upright(motion: Motion) -> Motion:
    """Undo the quarter turns of sideways phone video, and axes that point the other way."""
    head = np.ma.masked_invalid(motion.points[:, [landmarks.NOSE, landmarks.UPPER_LIP], :2])
    shoulders = np.ma.masked_invalid(motion.points[:, landmarks.SHOULDERS, :2])
    right, down = (head.mean(1) - shoulders.mean(1)).mean(0).filled(0)
    turns = round(np.arctan2(right, -down) / (np.pi / 2)) % 4 if right or down else 0
    for _ in range(turns):
        width, height = motion.size
        x, y, z = np.moveaxis(motion.points, -1, 0)
        motion = replace(motion, points=np.stack([y, width - x, z], -1), size=(height, width))
    points = np.ma.masked_invalid(motion.points, copy=False)
    left, right = np.ma.median(points[:, landmarks.SHOULDERS, 0], 0)
    if left < right:  # y pointed up, or x left: a turn alone leaves the mirror image
        motion.points[..., 0] = motion.size[0] - motion.points[..., 0]
    depths = points[..., 2]
    if (depths[:, landmarks.OUTER_LIPS].mean() - depths[:, landmarks.FACE_OUTLINE].mean()) > 0:
        motion.points[..., 2] *= -1  # z pointed at the camera
    return motion
