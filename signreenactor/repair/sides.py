"""Make sure that each tracked hand is the hand it is said to be."""

import numpy as np

from signreenactor.motion.clip import Evidence, Motion, Quality
from signreenactor.motion.hand import in_line
from signreenactor.repair.covered_hand import borrowed_readings
from signreenactor.repair.series import cheapest_path, runs, seconds_to_known
from signreenactor.repair.torso import ELBOWS, WRISTS, Torso

_SWAP_DOUBT = 0.25  # shoulder widths that a swap must save in every frame
_OFF_ARM, _POOR = 0.6, 0.17  # shoulder widths, and palm lengths
_IN_LINE = 0.25  # shoulder widths that a straight wrist is worth


def sort_hands(motion: Motion, torso: Torso) -> None:
    """In place: undo swaps, and drop mistakes."""
    hands, evidence, times = motion.hands, motion.evidence[:, :2], motion.times
    _drop(hands, evidence, ~np.isfinite(hands).all((2, 3)) | (_extent(hands) < 0.02 * torso.span))
    _drop(hands, evidence, _doubles(hands, torso))
    swapped = _swaps(hands, torso, times)
    hands[swapped], evidence[swapped] = hands[swapped, ::-1], evidence[swapped, ::-1]
    if (quality := motion.hand_quality) is not None:
        quality[swapped] = quality[swapped, ::-1]
        _drop(hands, evidence, _phantoms(hands, quality[..., Quality.ERROR], torso, times))
    else:  # with no picture to check them against, wavering readings can only be dropped
        _drop(hands, evidence, borrowed_readings(hands, evidence, times))
    for side in (0, 1):
        _drop(hands[:, side], evidence[:, side], _misreadings(hands[:, side, :, :2], times))
        _drop(hands[:, side], evidence[:, side], _strays(hands[:, side], torso, side, times))


def _drop(hands: np.ndarray, evidence: np.ndarray, wrong: np.ndarray) -> None:
    hands[wrong], evidence[wrong] = np.nan, Evidence.MISSING


def _extent(hands: np.ndarray) -> np.ndarray:
    return np.linalg.norm(np.ptp(hands[..., :2], axis=-2), axis=-1)


def _apart(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.linalg.norm(one[..., :2] - other[..., :2], axis=-1).mean(-1)


def _from_arms(hands: np.ndarray, torso: Torso) -> np.ndarray:
    """(frames, 2) shoulder widths from each hand to its arm's wrist; NaN if either is unknown."""
    gaps = _apart(hands[:, :, :1], torso.points[:, WRISTS, None]) / torso.span
    return np.where(torso.has_wrists, gaps, np.nan)


def _doubles(hands: np.ndarray, torso: Torso) -> np.ndarray:
    """Where one hand was reported as both, the copy that is farther from its arm."""
    same = _apart(hands[:, 0], hands[:, 1]) < 0.07 * _extent(hands).max(1)
    gaps = np.nan_to_num(_from_arms(hands, torso), nan=np.inf)
    return same[:, None] & (gaps.argmax(1)[:, None] == [0, 1])


def _phantoms(hands: np.ndarray, errors: np.ndarray, torso: Torso, times: np.ndarray) -> np.ndarray:
    """Poor readings that stay far from their arm, as on a top of the skin's colour."""
    wrong = (_from_arms(hands, torso) > _OFF_ARM) & (errors > _POOR)
    for own in wrong.T:
        for run in runs(own):
            own[run] = np.ptp(times[run]) > 0.1  # the body's wrist may lag for less
    return wrong


def _swaps(hands: np.ndarray, torso: Torso, times: np.ndarray) -> np.ndarray:
    """The frames to swap, so that hands stay on their own arms and on their own paths."""
    options = [hands, hands[:, ::-1]]
    costs = np.stack([np.nansum(_from_arms(option, torso).clip(0, 1), 1) for option in options], 1)
    for index, option in enumerate(options):
        costs[:, index] -= _IN_LINE * np.nansum(
            in_line(option, torso.points[:, ELBOWS], torso.span), 1
        )
    costs[:, 1] += _SWAP_DOUBT
    moves = np.empty((len(hands) - 1, 2, 2))
    for change, option in enumerate(options):
        jumps = (_apart(hands[:-1], option[1:]) / torso.span).clip(0, 1)
        # A hand that appears on one side just as one vanishes on the other costs as a long jump.
        mismatched = np.isnan(hands[:-1, :, 0, 0]) != np.isnan(option[1:, :, 0, 0])
        cost = np.nansum(jumps, 1) + 0.3 * mismatched.sum(1)
        moves[:, 0, change] = moves[:, 1, 1 - change] = 0.06 * cost / np.diff(times).clip(0.03)
    return cheapest_path(costs, moves) == 1


def _misreadings(hand: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Single frames whose shape is unlike both neighbours, though those are like each other."""
    wrong = np.zeros(len(hand), bool)
    shapes = hand - hand.mean(1, keepdims=True)
    before, now, after = shapes[:-2], shapes[1:-1], shapes[2:]
    odd = np.minimum(_apart(now, before), _apart(now, after))
    wrong[1:-1] = (odd > 0.2 * _extent(before)) & (odd > 2.5 * _apart(before, after))
    wrong[1:-1] &= times[2:] - times[:-2] < 0.1  # at a lower rate, one frame can be a real flick
    return wrong


def _strays(hand: np.ndarray, torso: Torso, side: int, times: np.ndarray) -> np.ndarray:
    """Lone glimpses far from the end of the arm, which would make a hand dart out and back."""
    seen = np.isfinite(hand[:, 0, 0])
    wrong = np.zeros(len(hand), bool)
    since, until = seconds_to_known(seen, times)
    off_arm = _apart(hand[:, :1], torso.points[:, [WRISTS[side]]]) > _OFF_ARM * torso.span
    for run in runs(seen):
        if run.start > 0 and run.stop < len(hand) and np.ptp(times[run]) < 0.09:
            alone = min(since[run.start - 1], until[run.stop]) > 0.2
            wrong[run] = alone and (off_arm & torso.has_wrists[:, side])[run].all()
    return wrong
