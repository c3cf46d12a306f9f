"""Giving a clip the average body's size and shape, while every bone keeps its direction."""

import numpy as np

from signreenactor.identity.body import Body
from signreenactor.motion.alignment import procrustes

NEIGHBOURS = 4


def on_average_body(clip: np.ndarray, body: Body) -> np.ndarray:
    bones = clip - clip[:, body.parents]
    growth, size = _growth(clip, body), body.size(clip)
    built = np.empty_like(clip)
    travel = clip[:, body.root] - clip[:, body.root].mean(0)
    built[:, body.root] = body.place + travel / size
    for marker in body.order[1:]:
        built[:, marker] = built[:, body.parents[marker]] + growth[marker] * bones[:, marker]
    for wrist in np.unique(body.hands[body.hands >= 0]):
        hand = body.hands == wrist
        built[:, hand] = built[:, [wrist]] + _hand_growth(clip, body, hand, size) * (
            clip[:, hand] - clip[:, [wrist]]
        )
    if len(body.face):
        built[:, body.face] = _average_face(built[:, body.face], body.posture[body.face])
    return built


def with_average_extras(
    clip: np.ndarray, source: np.ndarray, body: Body, extras: np.ndarray
) -> np.ndarray:
    """`clip` with the masked `extras` at their average places among their steadiest neighbours.

    Each keeps the movement that it has among them in `source`, as a marker on a lip does.
    """
    clip, kept, sample = clip.copy(), np.flatnonzero(~extras), source[:: len(source) // 64 + 1]
    for extra in np.flatnonzero(extras):
        distances = np.linalg.norm(sample[:, kept] - sample[:, [extra]], axis=-1)
        near = kept[np.argsort(distances.std(0) + 0.05 * distances.mean(0))[:NEIGHBOURS]]
        moves = procrustes(source[:, near], body.posture[near])(source[:, [extra]])
        place = body.posture[extra] + moves - moves.mean(0)
        clip[:, [extra]] = procrustes(body.posture[near], clip[:, near])(place)
    return clip


def _growth(clip: np.ndarray, body: Body) -> np.ndarray:
    """(markers,) the factor for the bone to each: its own if it is stiff, else the body's."""
    count, size = len(body.names), body.size(clip)
    own = (body.lengths + 1e-9) / (body.own_lengths(clip) + 1e-9) * size
    growth = (np.clip(own, 0.5, 2) ** body.stiffness)[:count] / size
    growth[body.face[1:]] = 1 / size
    return growth


def _hand_growth(clip: np.ndarray, body: Body, hand: np.ndarray, size: float) -> float:
    """One factor for a whole hand, which leaves every handshape as it was."""
    inner = np.flatnonzero(hand & hand[body.parents])
    own = body.own_lengths(clip)[inner].sum()
    return float(np.clip(body.lengths[inner].sum() / own, 0.7 / size, 1.4 / size)) if own else 1


def _average_face(faces: np.ndarray, average: np.ndarray) -> np.ndarray:
    """The head's movement and the changes of expression, on the average face."""
    to_average = procrustes(faces, average)
    aligned = to_average(faces)
    return to_average.inverse()(aligned - aligned.mean(0) + average)
