"""Both hands in every frame of a shot, on the ends of the torso's arms."""

import numpy as np

from signreenactor.motion import landmarks
from signreenactor.motion.clip import Evidence, Repaired
from signreenactor.motion.hand import MIRRORS, palm_length
from signreenactor.motion.posture import is_raised
from signreenactor.repair.consensus import consensus
from signreenactor.repair.depth_order import order_hands
from signreenactor.repair.doubt import hand_doubts
from signreenactor.repair.hand_fit import fit_hand, lone_flips
from signreenactor.repair.hand_gaps import Arm, complete_hand
from signreenactor.repair.sides import sort_hands
from signreenactor.repair.torso import ELBOWS, SHOULDERS, WRISTS, Torso
from signreenactor.repair.touch import keep_touch


def repair_hands(motion: Repaired, torso: Torso) -> None:
    """In place: the hands of `motion`, and the elbows and wrists of `torso` to match."""
    hands, evidence = motion.hands, motion.evidence[:, :2]
    hands[~motion.seen[:, :2]] = np.nan
    sort_hands(motion, torso)
    errors = np.stack([_agree(motion, side) for side in (0, 1)], 1)
    tracked, least_palm = hands[..., :2].copy(), _least_palm(motion, torso)
    for side in (0, 1):
        _repair_hand(motion, torso, side, least_palm)
    keep_touch(hands, tracked, motion.times)
    order_hands(hands, evidence, motion.times)
    torso.points[:, WRISTS] = hands[:, :, landmarks.WRIST]
    motion.part_doubts[:, :2] = hand_doubts(motion, errors, torso.spans)


def _agree(motion: Repaired, side: int) -> np.ndarray:
    """In place. Returns each frame's `Consensus.error`, or 0."""
    seen, errors = motion.seen[:, side], np.zeros(len(motion))
    if motion.hand_quality is not None and seen.any():
        quality = motion.hand_quality[seen, side]
        motion.hands[seen, side], errors[seen] = consensus(
            motion.hands[seen, side], quality, motion.times[seen]
        )
    return errors


def _least_palm(motion: Repaired, torso: Torso) -> np.ndarray:
    """(frames,): a hand may come near the camera and grow, but cannot get far behind the body."""
    palms = (palm_length(motion.hands) / torso.spans[:, None])[motion.seen[:, :2]]
    usual = np.percentile(palms, 65) if len(palms) else 0
    return min(0.8 * usual, 0.28) * torso.spans


def _repair_hand(motion: Repaired, torso: Torso, side: int, least_palm: np.ndarray) -> None:
    """A left hand is repaired as a right one, in the mirror."""
    points, evidence, seen = motion.hands[:, side], motion.evidence[:, side], motion.seen[:, side]
    fitted = None
    if seen.any():
        doubtful = evidence[seen] == Evidence.RECOVERED
        fitted = fit_hand(
            points[seen] * MIRRORS[side], motion.times[seen], doubtful, least_palm[seen]
        )
        kept = ~(doubtful & lone_flips(fitted.rotation, motion.times[seen]))
        fitted, seen[np.flatnonzero(seen)] = fitted[kept], kept
    arm = _arm(torso, side, motion.size)
    pose, guessed, elbow = complete_hand(fitted, seen, arm, motion.times)
    points[:] = pose.points() * MIRRORS[side]
    motion.hand_angles[:, side], motion.hand_turns[:, side] = pose.angles, pose.rotation
    evidence[~seen] = np.where(guessed, Evidence.GUESSED, Evidence.RESTING)[~seen]
    torso.points[:, ELBOWS[side]] = elbow * MIRRORS[side]


def _arm(torso: Torso, side: int, size: tuple[int, int]) -> Arm:
    wrist, known = torso.points[:, WRISTS[side], :2], torso.has_wrists[:, side]
    above_bottom = known & (wrist[:, 1] < size[1] - 0.08 * torso.span)
    drop = wrist[:, 1] - torso.points[:, SHOULDERS, 1].mean(1)
    return Arm(
        elbow=torso.points[:, ELBOWS[side]] * MIRRORS[side],
        wrist=torso.points[:, WRISTS[side]] * MIRRORS[side],
        resting_elbow=torso.standing[:, ELBOWS[side]] * MIRRORS[side],
        resting_wrist=torso.standing[:, WRISTS[side]] * MIRRORS[side],
        in_picture=above_bottom & (wrist > 0).all(1) & (wrist[:, 0] < size[0]),
        raised=above_bottom & is_raised(drop / torso.span),
        span=torso.span,
    )
