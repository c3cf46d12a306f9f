"""Edits that change a hand or the face where it is. All work in place."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.editing.blending import mixed_turns, mixed_values, ramp
from signreenactor.editing.edits import Face, HandEdit, Handshape, Reading
from signreenactor.editing.faces import face_actions
from signreenactor.editing.handshapes import handshape_angles
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Part
from signreenactor.motion.curves import length
from signreenactor.motion.hand import leading_point, posed_hands
from signreenactor.motion.performance import Performance

CHANGED = (
    *("hand_angles", "hand_turns", "hand_places", "face_contact_points"),
    *("actions", "doubts", "part_doubts"),
)
BLEND = 0.12  # seconds on either side of a span, which itself shows the edit in full
PALM_LENGTH = 0.27  # shoulder widths
HALF_TURN = np.diag([-1, 1, -1]).astype(np.float32)  # about the hand's length
DOUBTED = ("tongue", "cheeks")  # the columns of `Performance.doubts`


def set_hand(performance: Performance, edit: HandEdit, frames: slice, side: int) -> None:
    angles, turns = performance.hand_angles[:, side], performance.hand_turns[:, side]
    with _palm_kept_in_place(performance, frames, side):
        if isinstance(edit, Handshape | Reading):
            shape = edit.angles if isinstance(edit, Reading) else handshape_angles(edit.shape)
            angles[frames] = shape
            _blend(performance, angles, frames)
            touching = performance.face_contact_points[:, side]
            touching[frames] = _at_fingers_ends(touching[frames], angles[frames.start])
            _blend(performance, touching, frames)
        if isinstance(edit, Reading):
            turns[frames] = Rotation.from_rotvec(edit.turn).as_matrix()
        elif not isinstance(edit, Handshape):
            turns[frames] = HALF_TURN @ turns[frames]
        if not isinstance(edit, Handshape):
            _blend(performance, turns, frames, _steadily)
    performance.part_doubts[_widened(performance, frames), side] = 0


def set_face(performance: Performance, edit: Face, frames: slice) -> None:
    chosen, values = face_actions(edit.part, edit.shape)
    for column, value in zip(np.flatnonzero(chosen), values, strict=True):
        performance.actions[frames, column] = value
        _blend(performance, performance.actions[:, column], frames)
    if edit.part in DOUBTED:
        performance.doubts[_widened(performance, frames), DOUBTED.index(edit.part)] = False
    else:
        performance.part_doubts[_widened(performance, frames), Part.FACE] = 0


def _widened(performance: Performance, frames: slice) -> slice:
    """With the frames that blend, which are in the same shot."""
    count, edges = (
        round(BLEND * performance.rate),
        np.array([0, *performance.cuts, len(performance)]),
    )
    first, stop = edges[edges <= frames.start].max(), edges[edges >= frames.stop].min()
    return slice(max(frames.start - count, first), min(frames.stop + count, stop))


def _blend(
    performance: Performance, values: np.ndarray, frames: slice, mix: Callable = mixed_values
) -> None:
    """Lead into the span's first frame, and out of its last."""
    wide = _widened(performance, frames)
    before, after = values[wide.start : frames.start], values[frames.stop : wide.stop][::-1]
    for margin, edge in ((before, frames.start), (after, frames.stop - 1)):
        if len(margin):
            margin[:] = mix(margin, values[[edge]], ramp(len(margin)))


def _steadily(margin: np.ndarray, edge: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """From one frame: near half a turn, each frame's own shortest way may be another."""
    return mixed_turns(margin[:1], edge, weights)


@contextmanager
def _palm_kept_in_place(performance: Performance, frames: slice, side: int) -> Iterator[None]:
    """A hand's place is that of its outstretched fingers, so another shape would shift it."""
    run = performance[_widened(performance, frames)]

    def lead() -> np.ndarray:
        hand = posed_hands(run.hand_angles, run.hand_turns)[:, side]
        return leading_point(hand) - hand[:, lm.PALM, :2].mean(1)

    before = lead()
    yield
    run.hand_places[:, side] += PALM_LENGTH * (lead() - before)


def _at_fingers_ends(weights: np.ndarray, angles: np.ndarray) -> np.ndarray:
    """(frames, 21): the same fingers touch, each with what is now its farthest point."""
    reach, moved = length(posed_hands(angles, np.eye(3))[1]), weights.copy()
    for finger in lm.FINGERS:
        moved[:, finger] = 0
        moved[:, finger[reach[finger].argmax()]] = weights[:, finger].sum(1)
    return moved
