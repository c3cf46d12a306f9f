"""Rebuild the face template: the mean tracked face of MakeHuman's six basic adults."""

from dataclasses import replace

import numpy as np
from baking.assembly import assemble, dressed
from baking.binding import PARTED_LIPS, track_face
from baking.body import Body
from baking.characters import BUILT_IN
from scipy.optimize import linear_sum_assignment

from signreenactor.motion import landmarks as lm
from signreenactor.motion.face import TEMPLATE_FILE, opposite_points

MIRROR = np.array([-1, 1, 1])


def mean_face(faces: list[np.ndarray]) -> np.ndarray:
    sized = [face / np.linalg.norm(face[lm.FOREHEAD] - face[lm.CHIN]) for face in faces]
    return np.mean([face - face.mean(0) for face in sized], 0)


def main() -> None:
    bodies = [
        Body(replace(look, morphs={f"macrodetails/{origin}-{sex}-young": 1}))
        for sex, look in (("female", BUILT_IN["navy"]), ("male", BUILT_IN["sky"]))
        for origin in ("african", "asian", "caucasian")
    ]
    figures = [assemble(body, dressed(body)) for body in bodies]
    parted = mean_face([track_face(mesh, PARTED_LIPS) for mesh in figures])
    _, twins = linear_sum_assignment(np.square(parted[:, None] - parted * MIRROR).sum(-1))
    neutral = mean_face([track_face(mesh, {}) for mesh in figures])
    template = mean_face([neutral + neutral[twins] * MIRROR])
    assert (opposite_points(template) == twins).all()
    np.save(TEMPLATE_FILE, template.astype(np.float32))


if __name__ == "__main__":
    main()
