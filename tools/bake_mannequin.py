"""Rebuild the plain mesh that `train` fits to an actor. Needs the `bake` extra."""

from dataclasses import replace
from functools import partial

import numpy as np
from baking import garment, makehuman, skin
from baking.atlas import Piece
from baking.body import Body
from baking.characters import BUILT_IN
from baking.patterns import sample
from baking.surface import Texels
from baking.target import bake

from signreenactor.motion import landmarks as lm
from signreenactor.motion.proportions import UNCALIBRATED
from signreenactor.training.mannequin import FILE, SKIN, Material

WRIST_SHIFT = 0.08  # toward the thumb, in knuckle spans: where MediaPipe marks a sleeved wrist
NAVY = BUILT_IN["navy"]
CHARACTER = replace(
    NAVY, skin=SKIN, morphs=NAVY.morphs | {"hands/*-hand-fingers-diameter-incr": 0.5}
)


def paint(body: Body, texels: Texels) -> np.ndarray:
    """Only the face, for finding its landmarks, and the hands' lines and nails."""
    colours = skin.paint_skin(body, texels)
    plain = garment.from_opening(body, texels.position) > -0.03
    colours[plain] = [*SKIN, 0, 0]
    colours[:, :3] = 2 * (colours[:, :3] / 2).round()  # a smaller file
    colours[:, 3] = colours[:, 3].round(1)
    return colours


def outside(body: Body) -> list[Piece]:
    plain = garment.make_plain_body(body)
    fine = body.share(plain, "head", "hand", "palm")[plain.triangles].mean(1)
    return [Piece(plain, partial(paint, body), "skin", 700 + 250 * fine)]


def main() -> None:
    puppet = bake(CHARACTER, outside)
    mesh = puppet.mesh
    plain = garment.make_plain_body(Body(CHARACTER))
    in_mouth = sample(makehuman.mask("inside-mouth", 2048), plain.corner_uvs.mean(1)) > 0.5
    on_lips = np.unique(plain.triangles[~in_mouth])
    throat = np.setdiff1d(plain.triangles[in_mouth], on_lips)
    mesh.materials[len(mesh.vertices) - len(plain.vertices) + throat] = Material.THROAT
    for hand, wrist in zip(lm.HANDS, lm.WRISTS, strict=True):
        marks = mesh.rest_points[hand]
        mesh.rest_points[[hand.start, wrist]] += WRIST_SHIFT * (marks[5] - marks[17])
    arrays = mesh._asdict() | puppet.proportions._asdict() | {"calibration": UNCALIBRATED}
    arrays["rest_points"] = mesh.rest_points
    arrays["background"] = np.zeros_like(mesh.background)
    for name in ("face_shapes", "face_creases", "expressions", "light_maps", "exposure"):
        arrays[name] = ((arrays[name] * 256).round() / 256).astype(np.float16)
    np.savez_compressed(FILE, **arrays)


if __name__ == "__main__":
    main()
