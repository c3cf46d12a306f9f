"""What the actor shows, frame by frame, from their landmarks alone."""

from typing import NamedTuple

import numpy as np

from signreenactor.footage.framing import HAIR, stance
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Evidence, Motion, Part
from signreenactor.motion.curves import length
from signreenactor.motion.face import to_template
from signreenactor.motion.face_measures import Measures, measure
from signreenactor.motion.hand import palm_length
from signreenactor.motion.posture import hand_drops, is_raised, shoulder_centre

FRONTAL = 15  # degrees
# Index to little finger: 1 straight, 0 folded. Then the thumb: 1 out, 0 in, . either.
HANDSHAPES = {
    "an open hand": "1111.",
    "a fist": "00000",
    "a thumbs-up": "00001",
    "one finger": "10000",
    "thumb and index (L)": "10001",
    "two fingers (V)": "1100.",
    "the little finger (I or Y)": "0001.",
}


class Observations(NamedTuple):
    """Each array has a row for each frame; those about hands have a column for each hand."""

    seconds: np.ndarray  # how long the frame shows
    raised: np.ndarray
    hand_seen: np.ndarray
    face_seen: np.ndarray
    cut_off: np.ndarray  # the hair, or a raised hand, passes the top or a side
    room_below: np.ndarray  # shoulder widths from the shoulders to the picture's lower edge
    face_height: np.ndarray  # pixels
    sway: np.ndarray  # face heights a second that the shoulders move in the picture
    turn: np.ndarray  # degrees, toward the actor's left
    face: Measures
    hands: dict[str, np.ndarray]  # whether a raised hand is seen with this shape or side


def raised_hands(motion: Motion) -> np.ndarray:
    """(frames, 2) bool."""
    return is_raised(hand_drops(motion)) & (motion.evidence[:, :2] != Evidence.RESTING)


def observe(motions: list[Motion]) -> Observations:
    chunks = [_observe_chunk(motion) for motion in motions]
    *arrays, faces, hands = zip(*chunks, strict=True)
    return Observations._make(
        [
            *map(np.concatenate, arrays),
            Measures(*map(np.concatenate, zip(*faces, strict=True))),
            {name: np.concatenate([chunk[name] for chunk in hands]) for name in hands[0]},
        ]
    )


def usable(shown: Observations) -> np.ndarray:
    """(frames,) bool: the face and every raised hand were seen."""
    return shown.face_seen & (shown.hand_seen | ~shown.raised).all(1)


def expressions(shown: Observations) -> dict[str, np.ndarray]:
    """(frames,) bool for each. They are judged against the actor's own typical face."""
    face, facing = shown.face, _facing(shown)
    usual = _typical_face(shown)
    return {
        "an open mouth": facing & (face.mouth_gap > 0.05),
        "a smile": facing & (face.mouth_width > usual.mouth_width + 0.025),
        "round lips": facing & (face.mouth_width < usual.mouth_width - 0.025),
        "raised brows": facing & (face.brow_height > usual.brow_height + 0.012),
        "a frown": facing & (face.brow_height < usual.brow_height - 0.008),
        "closed eyes": facing & (face.eye_opening < 0.5 * usual.eye_opening).all(1),
        "a turn to the left": shown.face_seen & (shown.turn > FRONTAL),
        "a turn to the right": shown.face_seen & (shown.turn < -FRONTAL),
    }


def pauses(shown: Observations) -> np.ndarray:
    """(frames,) bool: hands down, facing the camera, lips closed, eyes open and brows at rest."""
    face, usual = shown.face, _typical_face(shown)
    return (
        _facing(shown)
        & ~shown.raised.any(1)
        & (face.mouth_gap < 0.015)
        & (face.eye_opening > 0.7 * usual.eye_opening).all(1)
        & (abs(face.brow_height - usual.brow_height) < 0.012)
    )


def _facing(shown: Observations) -> np.ndarray:
    return shown.face_seen & (abs(shown.turn) < FRONTAL)


def _typical_face(shown: Observations) -> Measures:
    chosen = shown.face_seen | ~shown.face_seen.any()
    return Measures(*(np.median(values[chosen], 0) for values in shown.face))


def _observe_chunk(motion: Motion) -> Observations:
    raised, seen, fit = raised_hands(motion), motion.seen, to_template(motion.face)
    _, shoulders, width = stance(motion)
    centre, height = shoulder_centre(motion.points)[:, :2], 1 / fit.scale.ravel()
    return Observations(
        seconds=np.full(len(motion), 1 / motion.rate),
        raised=raised,
        hand_seen=seen[:, :2],
        face_seen=seen[:, Part.FACE],
        cut_off=_cut_off(motion, raised),
        room_below=np.full(len(motion), (motion.size[1] - shoulders) / width),
        face_height=height,
        sway=length(np.diff(centre, axis=0, prepend=centre[:1])) * motion.rate / height,
        turn=-np.degrees(np.arcsin(fit.rotation[:, 0, 2].clip(-1, 1))),
        face=measure(fit(motion.face)),
        hands={name: found & raised & seen[:, :2] for name, found in _shapes(motion.hands).items()},
    )


def _cut_off(motion: Motion, raised: np.ndarray) -> np.ndarray:
    x, y = motion.hands[..., 0], motion.hands[..., 1]
    outside = ((x < 0) | (x > motion.size[0]) | (y < 0)).any(2) & raised
    forehead, chin = motion.face[:, lm.FOREHEAD, 1], motion.face[:, lm.CHIN, 1]
    return outside.any(1) | (forehead < HAIR / 2 * (chin - forehead))


def _shapes(hands: np.ndarray) -> dict[str, np.ndarray]:
    """(frames, 2) bool for each shape, and for each side of the hand."""
    palm, wrist = palm_length(hands), hands[:, :, [lm.WRIST]]
    knuckles, tips = hands[:, :, lm.KNUCKLES], hands[:, :, lm.FINGERTIPS]
    reach = length(tips[:, :, 1:] - wrist) / length(knuckles - wrist)
    thumb = length(tips[:, :, :1] - hands[:, :, [lm.FINGERS[2][1]]]) / palm[..., None]
    out = np.concatenate([reach > 1.55, thumb > 0.75], 2)
    folded = np.concatenate([reach < 1.3, thumb < 0.6], 2)
    states = {"1": out, "0": folded, ".": np.ones_like(out)}
    shapes = {
        name: np.all([states[state][..., i] for i, state in enumerate(code)], 0)
        for name, code in HANDSHAPES.items()
    }
    shapes["a pinch (O or F)"] = (length(tips[:, :, 0] - tips[:, :, 1]) < 0.3 * palm) & (
        reach[..., 0] > 1.05
    )
    normal = np.cross(*(knuckles[:, :, i] - wrist[:, :, 0] for i in (0, -1)))
    facing = normal[..., 2] / length(normal).clip(1e-9) * [1, -1]
    return shapes | {"the palm": facing > 0.7, "the back of the hand": facing < -0.7}
