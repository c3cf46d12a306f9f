"""Replace the hands' rest, the elbows' carriage, and the size and height of the signing space."""

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.disguise.stranger import Stranger
from signreenactor.motion.alignment import axes
from signreenactor.motion.curves import length, limited, smoothed, smoothstep
from signreenactor.motion.hand import RELAXED
from signreenactor.motion.performance import Performance
from signreenactor.motion.posture import raised_share

# Lengths are in shoulder widths, outward and down.
OUTWARD = np.array([[1, 1], [-1, 1]])
SHOULDERS = OUTWARD * [0.5, 0]
FINGERS_BELOW = 0.05  # how much lower a hanging hand's place is than its middle
HANGING, HANGING_ELBOW = np.array([0.52, 1.84]), np.array([0.12, 0.78])
HANGING_TURN = axes(np.array([0, -1, 0.25]), np.array([-1, 0, -0.6]))[[2, 0, 1]]
HANGING_NEARNESS = -0.1
STILL = (0.4, 1.2)  # a second: the speeds between which a lowered hand stops being at rest
ELBOW_HABIT = np.array([0.17, 0.15])  # an elbow that strays further from the usual is meant to

# The size of a stranger's habits.
REST, ELBOW, SPACE = np.array([0.08, 0.08]), np.array([0.06, 0.05]), np.array([0.025, 0.035])
SPACE_SCALE = 0.05  # as a log
# The standard signing space, to which a long clip's own is moved by at most so much.
MIDDLE, SPREAD = np.array([0, 0.15]), np.array([0.42, 0.42])
MOST_SHIFT, MOST_SCALE = 0.08, 0.12
ENOUGH_SIGNING = (4, 20)  # seconds; in less, the space that is used is that of the signs


def disguise_arms(shot: Performance, stranger: Stranger) -> None:
    """In place."""
    raised = raised_share(shot.hand_places[..., 1] - FINGERS_BELOW)
    free = smoothed(_clear_of_arm(shot), 0.08, shot.rate)
    straying = shot.upper_arms - _usual_elbows(shot.hand_places)
    touching = np.maximum(shot.face_contact, 1 - free.min(1, keepdims=True))
    shot.hand_places[:] += (raised * (1 - touching))[..., None] * _space(shot, raised, stranger)
    resting = _rest(shot, 1 - raised, stranger)

    habit = limited(straying, ELBOW_HABIT * max(stranger.strength, 1) ** 0.5)
    habit += resting[..., None] * (straying - habit)
    other = np.stack([stranger.strength**0.5 * stranger.habit(ELBOW) for _ in SHOULDERS], 1)
    change = free[..., None] * (other - stranger.removal * habit)
    shot.upper_arms[:] = _usual_elbows(shot.hand_places) + straying + change


def _usual_elbows(places: np.ndarray) -> np.ndarray:
    """(frames, 2, 2), from the shoulders: they swing out as the hands rise, and lift with them."""
    out, down = np.moveaxis((places - SHOULDERS) * OUTWARD, -1, 0)
    swing = (0.18 + 0.12 * out) * smoothstep(down, 1.6, 0.5)
    return (HANGING_ELBOW + np.stack([swing, 0.5 * down.clip(None, 0)], -1)) * OUTWARD


def _space(shot: Performance, raised: np.ndarray, stranger: Stranger) -> np.ndarray:
    """(frames, 2, 2) shifts that bring the signing space to the standard one, and vary that."""
    places, weights = shot.hand_places, raised[..., None] / (raised.sum() + 1e-6)
    known = stranger.removal * smoothstep(raised.max(1).sum() / shot.rate, *ENOUGH_SIGNING)
    middle = (weights * places).sum((0, 1)) * [0, 1]  # across, a signer's side is their handedness
    spread = np.sqrt((weights * np.square(places - middle)).sum((0, 1))) + 1e-3
    shift = known * limited(MIDDLE - middle, MOST_SHIFT)
    scale = known * limited(np.log(SPREAD / spread), MOST_SCALE)
    shift += stranger.strength * SPACE * stranger.trait(2)
    scale += stranger.strength * SPACE_SCALE * stranger.trait(2)
    return shift + np.expm1(scale) * (places - MIDDLE)


def _rest(shot: Performance, lowered: np.ndarray, stranger: Stranger) -> np.ndarray:
    """Hang the hands that are low and still, in place. Returns how far each does, (frames, 2).

    A low hand that moves may be signing at the hip, so it keeps its path and shape.
    """
    places, rate = shot.hand_places, shot.rate
    steps = np.diff(smoothed(places, 0.04, rate), axis=0, prepend=places[:1])
    still = smoothstep(smoothed(length(steps) * rate, 0.08, rate), *STILL[::-1])
    resting = stranger.removal * lowered * still
    weights = resting[..., None] + 1e-9
    own = smoothed(weights * places, 1, rate) / smoothed(weights, 1, rate)
    other = np.stack([stranger.habit(REST) for _ in SHOULDERS], 1) + HANGING * OUTWARD
    rests = smoothstep(smoothed(weights, 1, rate), 0, 0.02)
    # The way to and from rest is stretched to end at the new place.
    way = stranger.removal * rests * lowered[..., None] * (other - own)
    places += smoothed(way, 0.04, rate) + resting[..., None] * (own - places)

    shot.hand_angles[:] += resting[..., None, None] * (RELAXED - shot.hand_angles)
    to_hanging = Rotation.from_matrix(
        (shot.hand_turns.swapaxes(-1, -2) @ HANGING_TURN).reshape(-1, 3, 3)
    )
    turned = Rotation.from_rotvec(to_hanging.as_rotvec() * resting.reshape(-1, 1)).as_matrix()
    shot.hand_turns[:] = shot.hand_turns @ turned.reshape(shot.hand_turns.shape)
    shot.hand_nearness[:] += resting * (HANGING_NEARNESS - shot.hand_nearness)
    shot.hand_contact[:] *= 1 - stranger.removal * (rests[..., 0] * lowered).min(1)
    return resting


def _clear_of_arm(shot: Performance) -> np.ndarray:
    """(frames, 2): 0 where the other hand is at this elbow or forearm, so that it must stay."""
    elbows, hands = (SHOULDERS + shot.upper_arms)[:, :, None], shot.hand_places[:, :, None]
    forearms = elbows + np.linspace(0, 0.5, 4)[:, None] * (hands - elbows)
    return smoothstep(length(forearms - hands[:, ::-1]).min(2), 0.3, 0.55)
