"""A whole, steady face in every frame of a shot."""

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.face_reader.network import read_landmarks
from signreenactor.motion import landmarks
from signreenactor.motion.actions import LOWER_FACE
from signreenactor.motion.alignment import Similarity, procrustes
from signreenactor.motion.clip import Evidence, Motion, Part, Repaired
from signreenactor.motion.curves import chunks
from signreenactor.motion.face import face_template, head_pose
from signreenactor.repair.covered_face import cover, steady_covered
from signreenactor.repair.partial_face import FaceCompleter
from signreenactor.repair.series import (
    bridge,
    fill,
    mix,
    relaxing,
    remove_jitter,
    runs,
)
from signreenactor.repair.torso import NOSE, Torso

_OVERLAP = 32  # frames, so that chunks join without a seam
_JITTER = 0.0015  # face heights
_COVERED = 0.6  # of the mouth or an eye, beyond which it is guessed
_HEIGHT = 0.55  # shoulder widths, for a face that is never seen


def repair_face(motion: Repaired, torso: Torso) -> None:
    """In place, once the hands are repaired."""
    seen = _complete(motion)
    motion.evidence[~seen, Part.FACE] = Evidence.GUESSED
    unread = np.flatnonzero(seen & np.isnan(motion.readings[:, 0, 0]))
    for part in chunks(len(unread)):
        motion.readings[unread[part]] = read_landmarks(motion.face[unread[part]])
    _fill_gaps(motion.face, seen, torso, motion.times)
    _steady(motion, seen)


def _complete(motion: Motion) -> np.ndarray:
    """Give every seen face all its points. Returns the frames that then have one."""
    faces, seen = motion.face, motion.seen[:, Part.FACE]
    frames = np.flatnonzero(seen)
    if not len(frames):
        return seen
    completer = FaceCompleter(faces[frames[:: 1 + len(frames) // 200]])
    if not completer.usable:
        return np.zeros_like(seen)
    for part in chunks(len(frames)):
        some, times = faces[frames[part]], motion.times[frames[part]]
        finite = np.isfinite(some[:, completer.known]).all(-1)
        whole = finite.all(1)
        # A few points missing from a frame are taken from the frames around it.
        patched = (finite.mean(1) > 0.7) & whole.any()
        if (patched & ~whole).any():
            known = some[:, completer.known]
            some[:, completer.known] = np.where(finite[..., None], known, fill(known, whole, times))
        usable = patched & (np.ptp(some[:, completer.known, :2], axis=1) > 0).all(1)
        seen[frames[part]] = usable
        faces[frames[part][usable]] = completer(some[usable])
    return seen


def _fill_gaps(faces: np.ndarray, seen: np.ndarray, torso: Torso, times: np.ndarray) -> None:
    """A lost face rides on the torso's nose; in time it turns to the front and relaxes."""
    if seen.all():
        return
    frames = np.flatnonzero(seen)
    sample = frames[:: 1 + len(frames) // 200]
    usual, height, offset = face_template(), _HEIGHT * torso.span, np.zeros(3)
    nose = torso.points[:, NOSE] * [1, 1, 0]
    if len(sample):
        poses = head_pose(faces[sample])
        usual, height = np.median(poses.inverse()(faces[sample]), 0), np.median(poses.scale)
        offset = np.median(poses.shift[:, 0] - nose[sample], 0)
    else:
        offset = -height * usual[landmarks.NOSE_TIP]
    default = _pack(
        Similarity(np.full((1, 1, 1), height), np.eye(3)[None], offset[None, None]), usual[None]
    )
    relaxed = relaxing(seen, times)
    for gap in runs(~seen):
        after = np.searchsorted(frames, gap.start)
        ends = frames[max(after - 1, 0) : after + 1]
        keys = default
        if len(ends):
            on_nose = faces[ends] - nose[ends, None]
            poses = head_pose(on_nose)
            keys = _pack(poses, poses.inverse()(on_nose))
        for part in chunks(gap.stop - gap.start):
            lost = np.arange(gap.start, gap.stop)[part]
            states = mix(bridge(times[ends], keys, times[lost]), default, relaxed[lost])
            faces[lost] = _unpack(states) + nose[lost, None]


def _pack(poses: Similarity, shapes: np.ndarray) -> np.ndarray:
    """(frames, 481, 3) that can be blended: the turn, the shift, the scale, then the shape."""
    turns = Rotation.from_matrix(poses.rotation).as_rotvec()[:, None]
    return np.concatenate([turns, poses.shift, poses.scale.repeat(3, -1), shapes], 1)


def _unpack(states: np.ndarray) -> np.ndarray:
    rotation = Rotation.from_rotvec(states[:, 0]).as_matrix()
    return Similarity(states[:, 2:3, :1], rotation, states[:, 1:2])(states[:, 3:])


def _steady(motion: Repaired, seen: np.ndarray) -> None:
    """Steady the head and the expression apart, so that a moving head keeps a calm face."""
    unwritten: list[tuple[slice, np.ndarray]] = []
    for write in chunks(len(motion)):
        read = slice(max(write.start - _OVERLAP, 0), write.stop + _OVERLAP)
        inner = slice(write.start - read.start, write.stop - read.start)
        faces, times = motion.face[read].copy(), motion.times[read]
        poses = head_pose(faces)
        shapes = poses.inverse()(faces).astype(np.float32)
        hidden = cover(faces, motion.hands[read], poses.scale[:, 0, 0]) * seen[read, None]
        shapes = remove_jitter(steady_covered(shapes, hidden, times), times, _JITTER)
        markers = poses(face_template()[landmarks.RIGID_FACE[::6]])
        noise = _JITTER * poses.scale * (1 + 10 * hidden.max(1))[:, None, None]
        poses = procrustes(
            face_template()[landmarks.RIGID_FACE[::6]], remove_jitter(markers, times, noise)
        )
        covered = hidden[inner] > _COVERED
        motion.evidence[write, Part.FACE][covered.any(1)] = Evidence.GUESSED
        unreadable = np.where(LOWER_FACE, covered[:, :1], covered[:, 1:].all(1, keepdims=True))
        np.copyto(motion.readings[write], np.nan, where=unreadable[:, None])
        for frames, steadied in unwritten:  # held back until its last frames have been read
            motion.face[frames] = steadied
        unwritten = [(write, poses(shapes)[inner])]
    for frames, steadied in unwritten:
        motion.face[frames] = steadied
