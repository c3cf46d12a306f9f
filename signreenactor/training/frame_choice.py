"""Which frames of the footage show a part well."""

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.clip import Evidence, Motion, Part
from signreenactor.motion.curves import chunks, length
from signreenactor.motion.face import to_template
from signreenactor.motion.face_measures import measure
from signreenactor.motion.posture import hand_drops, is_raised, shoulder_centre, shoulder_line
from signreenactor.motion.proportions import hand_size


def face_clearance(motion: Motion) -> np.ndarray:
    """(frames,) face heights from the face to the nearest point of a hand."""
    clearance = np.empty(len(motion))
    for frames in chunks(len(motion)):
        face, hands = motion.face[frames, :, :2], motion.hands[frames, ..., :2].reshape(-1, 42, 2)
        height = length(face[:, lm.FOREHEAD] - face[:, lm.CHIN]).clip(1e-3)
        centre = face[:, lm.FACE_OUTLINE].mean(1, keepdims=True)
        clearance[frames] = length(hands - centre).min(1) / height - 0.5
    return clearance


def speeds(motion: Motion, points: np.ndarray) -> np.ndarray:
    """Pixels a second for (frames, ..., n, 3) points: the mean over n, in the faster neighbour."""
    steps = length(np.diff(points[..., :2], axis=0)).mean(-1)
    steps = (steps.T / np.diff(motion.times)).T
    steps[np.array(motion.cuts, int) - 1] = 0
    still = np.zeros((1, *steps.shape[1:]))
    return np.maximum(np.concatenate([still, steps]), np.concatenate([steps, still]))


def hand_faults(motion: Motion) -> np.ndarray:
    """(frames, 2): lower for a hand that is still, and so sharp; infinite if it was not seen."""
    hands = motion.hands
    inside = ((hands[..., :2] > 0) & (hands[..., :2] < motion.size)).all((2, 3))
    pace = speeds(motion, hands) / np.median(hand_size(hands))
    hanging = ~is_raised(hand_drops(motion))
    faults = pace + 0.3 * hanging + 0.1 * (motion.evidence[:, :2] == Evidence.RECOVERED)
    return np.where(motion.seen[:, :2] & inside, faults, np.inf)


def face_faults(motion: Motion) -> np.ndarray:
    """(frames,): lower for a face that is still and uncovered; infinite if it was not seen."""
    faults = speeds(motion, motion.face[:, lm.RIGID_FACE[:8]]) / 200
    faults += 10 * np.maximum(0.2 - face_clearance(motion), 0)
    return np.where(motion.seen[:, Part.FACE], faults, np.inf)


def unrest(motion: Motion, rest: np.ndarray) -> np.ndarray:
    """(frames,): how far the head and trunk are from the rest pose, with a relaxed face."""
    relaxed = measure(to_template(rest[lm.FACE])(rest[lm.FACE]))
    width, found = length(shoulder_line(rest)), np.minimum(face_faults(motion), 100)
    for frames in chunks(len(motion)):
        points, faces = motion.points[frames], motion.face[frames]
        fit = procrustes(rest[lm.RIGID_FACE], faces[:, lm.RIGID_FACE])
        shown = measure(to_template(faces)(faces))
        stance = (points - shoulder_centre(points)[:, None] - rest + shoulder_centre(rest))[..., :2]
        found[frames] += (
            4 * Rotation.from_matrix(fit.rotation).magnitude()
            + 40 * np.maximum(shown.mouth_gap - relaxed.mouth_gap, 0)
            + 15 * abs(shown.mouth_width - relaxed.mouth_width)
            + 25 * abs(shown.brow_height - relaxed.brow_height)
            + 30 * abs(shown.eye_opening - relaxed.eye_opening).mean(1)
            + 8 * length(stance[:, [*lm.SHOULDERS, lm.NOSE]]).mean(1) / width
        )
    return found


def best_spread(faults: np.ndarray, count: int) -> np.ndarray:
    """The best frame in each of `count` equal parts of the footage, if it is usable."""
    parts = np.array_split(np.arange(len(faults)), min(count, len(faults)))
    best = np.array([frames[faults[frames].argmin()] for frames in parts])
    return best[np.isfinite(faults[best])]
