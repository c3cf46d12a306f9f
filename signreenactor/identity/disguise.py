"""Move tracked signing away from the signer's own manner, with no corpus.

The small habits of the trunk and head, the carriage of the elbows and the place where hands
rest say who is signing and little about what. They are damped, and a stranger's are added.
Large movements of the trunk and head, which may be grammar, are kept. Hands and the face are
only ever shifted, and a hand that is near something is shifted with it.
"""

from dataclasses import replace

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Motion
from signreenactor.motion.curves import length, limited, smoothed, smoothstep
from signreenactor.motion.seeding import seeded_by

DEFAULT_STRENGTH = 1.0
MAX_STRENGTH = 3.0

# Lengths are in shoulder widths, across and down.
SWAY = np.array([0.02, 0.008])
SHOULDER_TILT = np.array([0.008, 0.014, 0.06])  # across, down and in depth
NECK = np.array([0.014, 0.016])
ELBOW = np.array([0.07, 0.05])
REST = np.array([0.12, 0.12])
SPACE = np.array([0.08, 0.08])
HABIT = 1.5  # of those sizes: the signer's own movement is damped up to this
NOD = 0.15  # seconds; quicker movements, as nods and headshakes, are never damped
WANDER = 0.3  # seconds
SIGNING, RESTING = 1.1, 1.5  # how far below the shoulders a hand is surely one or the other


def disguise(motion: Motion, strength: float = DEFAULT_STRENGTH, in_place: bool = False) -> Motion:
    """Repaired `motion` in a stranger's manner. Above the default, the signing space moves too."""
    if not 0 <= strength <= MAX_STRENGTH:
        raise InputError(f"{strength}: not a disguise strength; give 0 to {MAX_STRENGTH:g}")
    if strength == 0:
        return motion
    result = motion if in_place else replace(motion, points=motion.points.copy())
    # The same clip always meets the same stranger, whom nobody can work out without the source.
    random = seeded_by(motion.points[-1])
    for shot in result.shots():
        _disguise_shot(result[shot], strength, random)
    return result


class _Stranger:
    """Draws habits: a posture, a slow wander, and a way of following the hands."""

    def __init__(self, hands: np.ndarray, rate: float, random: np.random.Generator) -> None:
        moves = smoothed(hands - np.median(hands, 0), 0.08, rate).reshape(len(hands), -1)
        self._moves, self._rate, self._random = limited(moves, 1.5), rate, random

    def habit(self, size: np.ndarray, posture: float = 1.0) -> np.ndarray:
        """(frames, len(size)), of about `size`; `posture` scales the constant part."""
        normal, frames, margin = self._random.standard_normal, len(self._moves), round(self._rate)
        pace = WANDER * np.exp(0.4 * np.clip(normal(), -2, 2))
        noise = smoothed(normal((frames + 2 * margin, len(size))), pace, self._rate)
        wander = noise[margin : margin + frames] * np.sqrt(3.5 * pace * self._rate)
        following = self._moves @ normal((self._moves.shape[1], len(size)))
        liveliness = 0.7 * np.exp(0.6 * normal(len(size)))
        return size * limited(posture * normal(len(size)) + liveliness * (wander + following), 2.5)

    def instead_of(self, own: np.ndarray, size: np.ndarray, strength: float) -> np.ndarray:
        """The change that damps the small, slow part of (frames, n) `own`, and adds a habit."""
        slow = smoothed(own - np.median(own, 0), NOD, self._rate)
        small = limited(slow, HABIT * size)
        return strength * self.habit(size, posture=0) - min(strength, 1) * small


def _disguise_shot(shot: Motion, strength: float, random: np.random.Generator) -> None:
    """In place."""
    points, rate = shot.points, shot.rate
    line = points[:, lm.SHOULDERS[0]] - points[:, lm.SHOULDERS[1]]
    width = smoothed(length(line[:, :2]).clip(1e-3), 2.0, rate)[:, None]
    centre = points[:, lm.SHOULDERS, :2].mean(1)
    hands = (shot.hands[..., :2] - centre[:, None, None]) / width[..., None, None]
    face = (shot.face[:, lm.FACE_OUTLINE, :2] - centre[:, None]) / width[..., None]
    stranger = _Stranger(hands.mean(2), rate, random)

    sway = stranger.instead_of((centre - np.median(centre, 0)) / width, SWAY, strength)
    tilt = stranger.instead_of(line / width / 2, SHOULDER_TILT, strength)
    neck = stranger.instead_of(face.mean(1), NECK, strength)
    shifts = _hand_shifts(hands, face, neck, stranger, strength, rate)
    arms = (points[:, lm.ELBOWS, :2] - centre[:, None]) / width[..., None]
    elbows = np.stack([strength * stranger.habit(ELBOW) for _ in lm.ELBOWS], 1)
    elbows *= smoothed(_clear_of_arm(hands, arms), 0.08, rate)[..., None]

    points[..., :2] += (sway * width)[:, None]
    points[:, lm.SHOULDERS] += (tilt * width)[:, None] * np.array([[1], [-1]])
    shot.face[..., :2] += (neck * width)[:, None]
    points[:, lm.NOSE, :2] += neck * width
    shot.hands[..., :2] += (shifts * width[..., None])[:, :, None]
    points[:, lm.WRISTS, :2] += shifts * width[..., None]
    points[:, lm.ELBOWS, :2] += (elbows + shifts / 2) * width[..., None]


def _hand_shifts(
    hands: np.ndarray,
    face: np.ndarray,
    neck: np.ndarray,
    stranger: _Stranger,
    strength: float,
    rate: float,
) -> np.ndarray:
    """(frames, 2, 2): another resting place, and the head's shift for a hand at the face."""
    centres, tips = hands.mean(2), hands[:, :, [lm.WRIST, *lm.FINGERTIPS, *lm.KNUCKLES]]
    resting = smoothstep(centres[..., 1], SIGNING, RESTING)[..., None]
    shifts = strength * resting * np.stack([stranger.habit(REST) for _ in range(2)], 1)
    beside_body = smoothstep(np.abs(hands[..., 0]).min(-1, keepdims=True), 0.55, 0.9)
    extra = max(strength - DEFAULT_STRENGTH, 0) * stranger.habit(SPACE)[:, None]
    shifts += (1 - resting) * beside_body * extra
    from_face = length(tips[:, :, :, None] - face[:, None, None, ::4]).min((2, 3))
    at_face = smoothstep(from_face, 0.7, 0.35)[..., None]
    apart = length(tips[:, 0, :, None] - tips[:, 1, None]).min((1, 2))
    together = smoothstep(apart, 0.6, 0.2)[:, None, None]
    shifts += together * (shifts.mean(1, keepdims=True) - shifts)
    at_face += together * (at_face.max(1, keepdims=True) - at_face)
    return shifts + at_face * (neck[:, None] - shifts)


def _clear_of_arm(hands: np.ndarray, elbows: np.ndarray) -> np.ndarray:
    """(frames, 2): 0 where the other hand is at this elbow or forearm, so that it must stay."""
    along = np.linspace(0, 0.6, 4)[:, None]
    forearms = elbows[:, :, None] + along * (hands[:, :, [lm.WRIST]] - elbows[:, :, None])
    others = hands[:, ::-1, lm.PALM + lm.FINGERTIPS]
    return smoothstep(length(forearms[:, :, :, None] - others[:, :, None]).min((2, 3)), 0.2, 0.45)
