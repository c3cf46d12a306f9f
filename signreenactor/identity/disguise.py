"""Move a performance away from the signer's own manner, with no corpus.

The small habits of the trunk and head, the carriage of the elbows and the place where hands
rest say who is signing and little about what. They are damped, and a stranger's are added.
Large movements of the trunk and head, which may be grammar, are kept. The face's actions are
only made a little broader. Handshapes and contacts are not touched.
"""

from dataclasses import replace

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion.actions import BLINKS, BROWS, GAZE, LOWER_FACE, RARE, columns
from signreenactor.motion.curves import length, limited, smoothed, smoothstep
from signreenactor.motion.performance import Performance
from signreenactor.motion.posture import raised_share

DEFAULT_STRENGTH = 1.0
MAX_STRENGTH = 3.0

# Lengths are in shoulder widths, across and down.
SWAY = np.array([0.02, 0.008])
TRUNK = np.array([0.072, 0.028])  # radians of turn and roll
HEAD = np.radians([3, 3, 3])  # nod, turn and tilt
NECK = np.array([0.014, 0.016])
ELBOW = np.array([0.07, 0.05])
REST = np.array([0.12, 0.12])
SPACE = np.array([0.08, 0.08])
BREADTH = (-0.05, 0.25)  # the log of a factor on the face's actions
# Actions that drift at rest, and by about how much: far too little to be taken for grammar.
PLAY = [(BROWS, 0.045), (BLINKS, 0.06), (columns("pucker"), 0.06), (columns("jaw_drop"), 0.12)]
HABIT = 1.5  # of those sizes: the signer's own movement is damped up to this
NOD = 0.15  # seconds; quicker movements, as nods and headshakes, are never damped
WANDER = 0.3  # seconds
FINGERS_BELOW = 0.05  # how much lower a hanging hand's place is than its middle
SHOULDERS = np.array([[0.5, 0], [-0.5, 0]])
CHANGED = ("sway", "trunk_angles", "head_angles", "neck", "actions", "upper_arms", "hand_places")


def disguise(performance: Performance, strength: float = DEFAULT_STRENGTH) -> Performance:
    """The same in a stranger's manner. Above the default, the signing space moves too."""
    if not 0 <= strength <= MAX_STRENGTH:
        raise InputError(f"{strength}: not a disguise strength; give 0 to {MAX_STRENGTH:g}")
    if strength == 0:
        return performance
    result = replace(performance, **{name: getattr(performance, name).copy() for name in CHANGED})
    # The same clip always meets the same stranger, whom nobody can work out without the source.
    random = np.random.default_rng([2, performance.seed])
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

    def instead_of(
        self, own: np.ndarray, size: np.ndarray, strength: float, posture: float = 0
    ) -> np.ndarray:
        """The change that damps the small, slow part of (frames, n) `own`, and adds a habit."""
        slow = smoothed(own - np.median(own, 0), NOD, self._rate)
        small = limited(slow, HABIT * size)
        return strength * self.habit(size, posture) - min(strength, 1) * small


def _disguise_shot(shot: Performance, strength: float, random: np.random.Generator) -> None:
    """In place."""
    stranger = _Stranger(shot.hand_places, shot.rate, random)
    for own, size in ((shot.sway, SWAY), (shot.trunk_angles, TRUNK), (shot.neck, NECK)):
        own += stranger.instead_of(own, size, strength)
    shot.head_angles[:] += stranger.instead_of(shot.head_angles, HEAD, strength, posture=1)
    _disguise_face(shot.actions, stranger, strength, random)
    elbows = np.stack([strength * stranger.habit(ELBOW) for _ in SHOULDERS], 1)
    elbows *= smoothed(_clear_of_arm(shot), 0.08, shot.rate)[..., None]
    shifts = _hand_shifts(shot, stranger, strength)
    shot.upper_arms[:] += elbows + shifts / 2
    shot.hand_places[:] += shifts


def _disguise_face(
    actions: np.ndarray, stranger: _Stranger, strength: float, random: np.random.Generator
) -> None:
    """In place: how broadly the face moves is a habit, and so is its play while it says nothing."""
    breadth = np.exp(min(strength, 1) * random.uniform(*BREADTH, 2))
    gains = np.where(LOWER_FACE, *breadth)
    gains[BLINKS + GAZE + RARE] = 1
    actions *= gains
    play = min(strength, 1) * stranger.habit(np.array([size for _, size in PLAY]))
    for (moved, _), habit in zip(PLAY, play.T, strict=True):
        actions[:, moved] += habit[:, None] * smoothstep(abs(actions[:, moved]), 0.6, 0.2)


def _hand_shifts(shot: Performance, stranger: _Stranger, strength: float) -> np.ndarray:
    """(frames, 2, 2): another resting place and, if strong, another signing space."""
    across, down = np.moveaxis(shot.hand_places[..., None], 2, 0)
    raised = raised_share(down - FINGERS_BELOW)
    shifts = strength * (1 - raised) * np.stack([stranger.habit(REST) for _ in SHOULDERS], 1)
    extra = max(strength - DEFAULT_STRENGTH, 0) * stranger.habit(SPACE)[:, None]
    return shifts + raised * smoothstep(abs(across), 0.7, 1.05) * extra


def _clear_of_arm(shot: Performance) -> np.ndarray:
    """(frames, 2): 0 where the other hand is at this elbow or forearm, so that it must stay."""
    elbows, hands = (SHOULDERS + shot.upper_arms)[:, :, None], shot.hand_places[:, :, None]
    forearms = elbows + np.linspace(0, 0.5, 4)[:, None] * (hands - elbows)
    return smoothstep(length(forearms - hands[:, ::-1]).min(2), 0.3, 0.55)
