"""Motion capture as a camera in front of the signer would see it, with a calm face."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.errors import InputError
from signreenactor.media import limits
from signreenactor.media.files import naming
from signreenactor.media.mocap import Recording, read_mocap
from signreenactor.media.mocap.alignment import (
    FACE_CENTRE,
    FACE_HEIGHT,
    HAND,
    OR_A_MODEL,
    PICTURE_AXES,
    Aligned,
    UnknownBody,
    align,
    is_spread,
)
from signreenactor.media.mocap.hands import hand_of
from signreenactor.media.mocap.labels import people
from signreenactor.media.pose.people import signers_among
from signreenactor.motion import landmarks as lm
from signreenactor.motion.actions import ACTIONS, Reading
from signreenactor.motion.alignment import Similarity, axes, procrustes
from signreenactor.motion.calibration import TrackerCalibration
from signreenactor.motion.clip import Evidence, Motion, Part
from signreenactor.motion.curves import chunks, limited, smoothed
from signreenactor.motion.face import face_template
from signreenactor.motion.marker_sets import LEFT, RIGHT

HIGHEST_RATE = 60.5  # frames a second; of a quicker clip, every so many frames are taken
SIDE, PIXELS_A_MM, SHOULDERS_AT = 1024, 0.5, (512, 400, 0)  # of the picture that is imagined
# The camera follows a signer who walks or turns away: seconds, and the most that is left to see.
FOLLOWING, MOST_TRAVEL, MOST_TURN = 2.0, 100, np.radians(35)
JOINTS = {"shoulder": (175, 0, 450), "elbow": (175, 0, 170), "hip": (90, 0, 0)}  # the right ones
MEASURED = TrackerCalibration(trunk_turn=2)  # repair believes only half of a body's depth
NO_HANDS = "has no markers or joints on the hands, so it shows no signs; give a take with hands"
NO_FACE = "Motion capture has no face here, so brows, eyes and mouth say nothing."
NO_FINGERS = "The file has no fingers. The hands are relaxed, so handshapes are lost."
NO_FACING = "The file does not tell which way the palms face, so they face inward."


def read_mocap_signers(path: Path) -> list[Motion]:
    """The one or two people with hands, in the file's order."""
    recording, found, problems = read_mocap(path), [], []
    markers = recording.markers
    step = int(np.ceil(markers.rate / HIGHEST_RATE))
    limits.check_length(path, len(markers) / markers.rate, len(markers) // step)
    with naming(path):
        for owner, columns in people(markers).items():
            try:
                found.append(_signer(recording, owner, columns, step))
            except UnknownBody as error:
                problems.append(error)
        if not found:
            raise InputError(str(problems[0]).removesuffix(OR_A_MODEL))
    for index, motion in enumerate(found):
        motion.points[..., 0] += index * SIDE
    return signers_among([replace(one, size=(len(found) * SIDE, SIDE)) for one in found], 2)


def _signer(recording: Recording, owner: str, columns: np.ndarray, step: int) -> Motion:
    markers = recording.markers
    names = tuple(markers.names[column].removeprefix(owner) for column in columns)
    raw = markers.points[::step, columns]
    clip = align(replace(markers, points=raw, names=names, rate=markers.rate / step))
    frame = clip.frame_markers
    trunk = procrustes(clip.template[frame], clip.points[:, frame])
    points = np.full((len(raw), lm.POINT_COUNT, 3), np.nan, np.float32)
    evidence = np.full((len(raw), len(Part)), Evidence.TRACKED, np.uint8)
    hands = []
    for index, side in enumerate((LEFT, RIGHT)):
        shoulder, elbow, hip = (_joint(clip, part, side, trunk) for part in JOINTS)
        hand = hand_of(clip, names, side, elbow, shoulder)
        points[:, lm.SHOULDERS[index]], points[:, lm.HIPS[index]] = shoulder, hip
        if hand is None:
            evidence[:, index] = Evidence.MISSING
            continue
        hands.append(hand)
        lost = np.isnan(raw[:, clip.of(*HAND, side=side), 0]).mean(1) > 0.5
        points[:, lm.ELBOWS[index]], points[:, lm.WRISTS[index]] = elbow, hand.points[:, lm.WRIST]
        points[~lost, lm.HANDS[index]], evidence[lost, index] = hand.points[~lost], Evidence.MISSING
    if not hands:
        raise UnknownBody(NO_HANDS)
    head = _head(clip, trunk, recording, columns, step)
    face = FACE_CENTRE + FACE_HEIGHT * face_template() @ PICTURE_AXES.T
    for frames in chunks(len(raw)):
        points[frames, lm.FACE] = face @ head.rotation[frames] + head.shift[frames]
    points[:, lm.NOSE] = points[:, lm.NOSE_TIP]
    _film(points, clip.rate)
    notes = [NO_FACE] + [NO_FINGERS] * (not all(hand.has_fingers for hand in hands))
    notes += [NO_FACING] * (not all(hand.has_facing for hand in hands))
    return Motion(
        points,
        evidence,
        np.arange(len(raw)) / clip.rate,
        (SIDE, SIDE),
        notes=tuple(notes),
        readings=np.zeros((len(raw), len(Reading), len(ACTIONS)), np.float32),
        calibration=MEASURED,
    )


def _joint(clip: Aligned, part: str, side: int, trunk: Similarity) -> np.ndarray:
    """(frames, 3): a joint's centre, from its own markers or, with none, from the trunk's."""
    site, own = np.array([JOINTS[part]]) * (side, 1, 1), clip.of(part, side=side)
    if not len(own):
        return trunk(site)[:, 0]
    inward = (site - clip.template[own].mean(0)) * (part != "elbow")
    return clip.points[:, own].mean(1) + (inward @ trunk.rotation)[:, 0]


def _head(
    clip: Aligned, trunk: Similarity, recording: Recording, columns: np.ndarray, step: int
) -> Similarity:
    """From the built-in body's head to this one, at the same size."""
    own, turn = clip.of("head"), trunk.rotation
    if not len(own):
        return replace(trunk, shift=trunk(FACE_CENTRE[None]) - FACE_CENTRE[None] @ turn)
    template, points = clip.template[own], clip.points[:, own]
    if recording.turn:  # a skeleton's joint, whose own axes are found from the trunk's
        to_body = clip.back.T / np.linalg.norm(clip.back[0])
        joint = recording.turn(columns[own[0]])[::step] @ to_body
        turn = Rotation.from_matrix(turn @ joint.swapaxes(1, 2)).mean().as_matrix() @ joint
    elif is_spread(template):
        turn = procrustes(template, points).rotation
    else:  # it leans as the neck does, and faces as the trunk does
        neck = trunk(np.array([[0, 0, JOINTS["shoulder"][2]]]))[:, 0]
        turn = axes(points.mean(1) - neck, turn[:, 0])[:, [1, 2, 0]]
    shift = points.mean(1, keepdims=True) - template.mean(0, keepdims=True) @ turn
    return Similarity(np.ones((len(turn), 1, 1)), turn, shift)


def _film(points: np.ndarray, rate: float) -> None:
    """From the built-in body's axes to the picture's, in place."""
    left, right = points[:, lm.SHOULDERS].swapaxes(0, 1)
    centre, heading = (left + right) / 2, np.unwrap(np.arctan2(*(right - left).T[1::-1]))
    centre = centre - limited(centre - smoothed(centre, FOLLOWING, rate), MOST_TRAVEL)
    heading -= limited(heading - np.median(heading), MOST_TURN)
    view = Rotation.from_euler("z", heading[:, None]).as_matrix() @ PICTURE_AXES * PIXELS_A_MM
    for frames in chunks(len(points)):
        points[frames] = (points[frames] - centre[frames, None]) @ view[frames] + SHOULDERS_AT
