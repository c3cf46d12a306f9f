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
MORPHS = {
    "hands/*-hand-fingers-diameter-incr": 0.5,
    "ears/*-ear-flap-decr": 0.4,
    "ears/*-ear-scale-decr": 0.3,
    "arms/*-upperarm-shoulder-muscle-decr": 0.6,
    "arms/*-upperarm-muscle-decr": 0.4,
    "mouth/mouth-angles-up": 0.45,
    "neck/measure-neck-height-incr": 0.1,
    "breast/nipple-point-decr": 1,
    "breast/breast-point-decr": 0.6,
    "head/head-scale-horiz-incr": 0.15,
    "head/head-scale-vert-incr": 0.3,
    "macrodetails/caucasian-female-young": 0.75,
    "macrodetails/asian-female-young": 0.12,
    "macrodetails/african-female-young": 0.13,
    "hands/*-hand-scale-incr": 0.55,
    "head/head-oval": 0.4,
    "eyes/*-eye-scale-incr": 0.25,
    "eyes/*-eye-bag-decr": 0.4,
    "cheek/*-cheek-bones-incr": 0.3,
    "nose/nose-point-width-decr": 0.3,
    "mouth/mouth-scale-horiz-incr": 0.3,
    "chin/chin-width-decr": 0.3,
    "chin/chin-height-decr": 0.3,
    "chin/chin-bones-decr": 0.4,
    "cheek/*-cheek-inner-incr": 0.2,
    "eyebrows/eyebrows-trans-up": 0.2,
    "eyes/*-eye-height2-decr": 0.15,
    "neck/measure-neck-circ-decr": 0.4,
    "torso/measure-shoulder-dist-incr": 0.2,
    "torso/measure-hips-circ-decr": 0.5,
    "torso/measure-bust-circ-decr": 0.3,
}
CHARACTER = replace(
    BUILT_IN["navy"],
    skin=SKIN,
    morphs=MORPHS,
    neckline=(0.008, 0.58),
    detail=0,
    warmth=0,
    brow_drop=0,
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
    puppet = bake(CHARACTER, outside, eased=False)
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
