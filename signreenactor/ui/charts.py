"""The editor's charts of handshapes and faces, as a built-in signer makes them."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from signreenactor.editing.faces import FACES, face_actions
from signreenactor.editing.handshapes import HANDSHAPES, handshape_angles
from signreenactor.fitting import fit
from signreenactor.motion import landmarks as lm
from signreenactor.motion.clip import Evidence, Motion, Part
from signreenactor.motion.face import face_height
from signreenactor.motion.hand import palm_length
from signreenactor.motion.performance import Performance
from signreenactor.rendering.scene import Camera, Scene
from signreenactor.rendering.signer import Signer
from signreenactor.repair import repair
from signreenactor.retargeting import retarget
from signreenactor.target.store import DEFAULT_TARGET, open_target
from signreenactor.ui.pictures import frame_url

SIDE = 176  # pixels
BACKDROP = np.full((SIDE, SIDE, 3), (47, 66, 94), np.uint8)
BESIDE_THE_BODY = -1.0, -0.1  # shoulder widths
FROM_THE_FRONT, FROM_THE_SIDE = -12, -58  # degrees; a curve shows only from the side
HAND_VIEW = 2.45  # palm lengths
# The landmark in the middle of each part's picture, and that picture's side in face heights.
FACE_VIEWS = {"brows": (168, 0.85), "mouth": (13, 0.72), "tongue": (13, 0.8), "cheeks": (2, 1.15)}


@cache
def charts() -> dict[str, dict[str, str]]:
    """Data URLs, by shape, for the hand and for each part of the face."""
    signer = open_target(DEFAULT_TARGET)
    rest = _at_rest(signer)
    faces = {part: dict(_faces(signer, rest, part)) for part in FACES}
    return {"hand": dict(_hands(signer, rest))} | faces


def _at_rest(signer: Signer) -> Performance:
    target, seen = signer.proportions, np.full((2, len(Part)), Evidence.TRACKED, np.uint8)
    points = np.stack([target.rest_points] * 2)
    rest = fit(repair(Motion(points, seen, np.arange(2) / 25, target.size))).pick(np.array([0]))
    for array in (rest.actions, rest.head_angles, rest.face_contact, rest.hand_contact):
        array[:] = 0
    return rest


def _hands(signer: Signer, rest: Performance) -> Iterator[tuple[str, str]]:
    for name, shape in HANDSHAPES.items():
        posed = rest.pick(np.array([0]))
        degrees = FROM_THE_SIDE if set(shape.fingers) & set("bcrh") else FROM_THE_FRONT
        posed.hand_angles[0, 1], posed.hand_places[0, 1] = handshape_angles(name), BESIDE_THE_BODY
        posed.hand_turns[0, 1] = Rotation.from_euler("y", degrees, degrees=True).as_matrix().T
        motion = retarget(posed, signer.proportions)
        hand = motion.hands[0, 1]
        middle = (hand.min(0) + hand.max(0)) / 2
        yield name, _drawn(signer, motion, middle, HAND_VIEW * palm_length(hand))


def _faces(signer: Signer, rest: Performance, part: str) -> Iterator[tuple[str, str]]:
    landmark, side = FACE_VIEWS[part]
    still = retarget(rest, signer.proportions).points[0, lm.FACE]
    for name in FACES[part]:
        posed, (chosen, values) = rest.pick(np.array([0])), face_actions(part, name)
        posed.actions[0, chosen] = values
        motion = retarget(posed, signer.proportions)
        yield name, _drawn(signer, motion, still[landmark], side * face_height(still))


def _drawn(signer: Signer, motion: Motion, middle: np.ndarray, side: np.ndarray) -> str:
    left, top = (middle[:2] - side / 2).tolist()
    camera = Camera((SIDE, SIDE), float(SIDE / side), (left, top))
    return frame_url(next(signer.render(motion, Scene(camera, BACKDROP))), SIDE)
