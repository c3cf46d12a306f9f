"""The one head that every generated person is made from, with all that is slow worked out."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from baking import atlas, expressions, eyes, garment, hair, makehuman, skin
from baking.assembly import assemble, dressed, eyes_and_mouth, into_picture
from baking.atlas import Piece
from baking.binding import bind_face
from baking.body import Body
from baking.characters import BUILT_IN
from baking.patterns import noise, sample
from scipy import ndimage, sparse
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from signreenactor.motion import hand
from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import unit
from signreenactor.motion.face import EXPRESSIONS, face_template
from signreenactor.motion.proportions import hand_size
from signreenactor.rendering.drawing import Posed, draw
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.rig import BONES, pose_bones
from signreenactor.rendering.skinning import skin as pose_mesh

CHARACTER = replace(BUILT_IN["navy"], morphs={"mouth/mouth-angles-up": 0.2}, hairstyle="cropped")
KEYS = unit(np.array([[0, -0.25, -1], [-0.4, -0.5, -0.8], [0.9, -0.3, -0.7], [0.1, -1, -0.55]]))
SPRITE, SPRITES = 160, 96  # a hand's picture: its side in pixels, and how many there are


@dataclass
class Template:
    """Lengths are head millimetres, from between the eyes."""

    mesh: RiggedMesh
    origins: sparse.csr_array  # (V, base vertices)
    parts: np.ndarray  # (V,) each vertex's piece: two eyes, two rows of teeth, the tongue, ...
    millimetre: float  # in MakeHuman's metres
    pixels_a_millimetre: float  # in the picture that the mesh's `gaze_shift` was made for
    mouth_height: float
    terms: list[np.ndarray]  # for each blendshape, (n, V, 3) offsets that add up to it
    exposures: np.ndarray  # (len(KEYS), V, 2)
    nearest: np.ndarray  # (478,) the vertex under each landmark
    texels: np.ndarray  # (n, 3) the skin's texels
    masks: dict[str, np.ndarray]  # (n,) each
    noises: np.ndarray  # (grain, copy, n): fine, medium and coarse
    spread: np.ndarray  # (H, W) the skin texel that fills each place in the texture, or -1
    sprites: np.ndarray  # (SPRITES, SPRITE, SPRITE, 4) hands, at two millimetres a pixel


def make_template() -> Template:
    body = Body(CHARACTER)
    bare = garment.bare_skin(body)
    head = bare.touching(body.share(bare, *garment.ARM) < 0.5)
    lashes = [face for side in "lr" for face in eyes.make_lashes(body, side)]
    outside = [Piece(head, partial(skin.paint_skin, body), "skin", 620)]
    outside += [Piece(face, partial(eyes.paint_lashes, body), "cloth", 600) for face in lashes]
    meshes = [assemble(body, outside, key) for key in KEYS]
    pieces = eyes_and_mouth(body) + outside
    origins = sparse.vstack([piece.surface.origins for piece in pieces], format="csr")
    mesh, marks = meshes[0], bind_face(meshes[0])[0]

    where, texels = atlas.texels_of(head, atlas.lay_out(pieces)[5])
    index = np.full(mesh.texture.shape[:2], -1)
    index[where] = np.arange(len(texels.uv))
    distance, nearest = ndimage.distance_transform_edt(index < 0, return_indices=True)
    at = body.on_head(texels.position)
    masks = {n: sample(makehuman.mask(n, 2048), texels.uv) for n in ("lips", "inside-mouth")}
    masks |= {
        "ears": hair.on_ear(texels.uv),
        "hairline": hair.above_hairline(body, texels.position),
    }
    off_eye = np.linalg.norm(np.c_[abs(at[:, 0]) - 30, at[:, 1:]], axis=1)
    masks["off eye"] = off_eye - eyes.eyeball_radius(body) / body.millimetre
    scale, shift = into_picture(body)
    return Template(
        mesh=mesh._replace(vertices=np.float32(body.on_head((mesh.vertices - shift) / scale))),
        origins=origins,
        parts=np.repeat(np.arange(len(pieces)), [len(p.surface.vertices) for p in pieces]),
        millimetre=body.millimetre,
        pixels_a_millimetre=scale * body.millimetre,
        mouth_height=body.mouth_height,
        terms=[
            np.float32([origins @ term / body.millimetre for term in expressions.terms(body, name)])
            for name in EXPRESSIONS
        ],
        exposures=np.array([each.exposure for each in meshes]),
        nearest=KDTree(mesh.vertices).query(marks)[1],
        texels=np.float32(at),
        masks={name: np.float32(mask) for name, mask in masks.items()},
        noises=np.float32([[noise(at + 37 * k, g) for k in range(6)] for g in (2.5, 9, 35)]),
        spread=np.where(distance < 3, index[tuple(nearest)], -1),
        sprites=_hands(body),
    )


def _hands(body: Body) -> np.ndarray:
    """Right hands and forearms in random shapes and turns, with their opacity."""
    mesh, random = assemble(body, dressed(body)), np.random.default_rng(0)
    mesh.rest_points[lm.FACE] = face_template()
    rest, zoom = mesh.rest_points, 0.5 / into_picture(body)[0] / body.millimetre
    on_hand = np.array(
        [name.startswith(("right_hand", "right_palm", "right_cuff")) for name in BONES]
    )
    kept = on_hand[mesh.bones[mesh.triangles, 0]].all(1)
    mesh = mesh._replace(triangles=mesh.triangles[kept], uv_triangles=mesh.uv_triangles[kept])
    mesh = mesh._replace(background=np.zeros((SPRITE, SPRITE, 3), np.uint8))
    sprites = []
    for _ in range(SPRITES):
        bends = random.choice([0.15, 0.3, 0.9], (5, 1), p=[0.45, 0.15, 0.4])
        angles = hand.RELAXED.copy()
        bent = [hand.Joint.BASE, hand.Joint.MIDDLE, hand.Joint.TIP]
        angles[:, bent] = (hand.LOWEST + bends * (hand.HIGHEST - hand.LOWEST))[:, bent]
        turn = Rotation.from_euler("yx", [random.uniform(0, 7), random.normal(0, 0.5)])
        shape, points = turn.apply(hand.hand_points(angles)), rest.copy()
        shape *= hand_size(rest[lm.RIGHT_HAND]) / hand_size(shape)
        points[lm.RIGHT_HAND] = shape + rest[lm.ELBOWS[1]] - [0, 130, 0]
        bones = pose_bones(points[None], rest)[0]
        posed = pose_mesh(mesh.vertices, mesh.pivots, mesh.bones, mesh.bone_weights, bones)
        top = points[lm.RIGHT_HAND][points[lm.RIGHT_HAND, 1].argmin()]
        drawn = draw(
            mesh, Posed.still(mesh, np.float32((posed - top) * zoom + [SPRITE / 2, 12, 0]))
        )
        opacity = (drawn.owner >= 0).reshape(SPRITE, SPRITE, 4).mean(-1)
        sprites.append(np.dstack([drawn.picture, np.uint8(255 * opacity)]))
    return np.array(sprites)
