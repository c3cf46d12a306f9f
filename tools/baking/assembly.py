"""Dress, paint, rig and light a body, and stand it in the picture."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from baking import (
    atlas,
    expressions,
    eyes,
    garment,
    hair,
    makehuman,
    mouth,
    skin,
    studio,
    trousers,
    wisps,
)
from baking.atlas import Piece
from baking.body import Body
from baking.joints import skinning
from baking.wrinkles import wrinkle_weights
from signreenactor.motion.face import EXPRESSIONS
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.rendering.rig import BONES, LIMBS
from signreenactor.rendering.skinning import vertex_normals

SIZE = 512
HEADROOM = 0.07  # of the picture, above the skull


def into_picture(body: Body) -> tuple[float, np.ndarray]:
    """The scale and shift that frame the body from above the head to the hips."""
    top, bottom = body.skin.vertices[:, 1].min(), body.joint("pelvis")[1]
    scale = SIZE * (1 - HEADROOM) / (bottom - top)
    return scale, np.array([SIZE / 2, SIZE - bottom * scale, -body.joint("l-shoulder")[2] * scale])


def eyes_and_mouth(body: Body) -> list[Piece]:
    return [
        *(
            Piece(eyes.make_eyeball(body, s), partial(eyes.paint_eyeball, body), "eye", 1500, 20)
            for s in "lr"
        ),
        *(
            Piece(mouth.make_teeth(body, jaw), partial(mouth.paint_teeth, jaw), "mouth", 1200)
            for jaw in mouth.GAPS
        ),
        Piece(mouth.make_tongue(body), mouth.paint_tongue, "mouth", 400),
    ]


def dressed(body: Body) -> list[Piece]:
    bare = hair.uncovered(body, garment.bare_skin(body)).refined(0.02)
    on_hand = body.share(bare, *garment.ARM) > 0.5
    top, edges, top_folds = garment.make_top(body)
    legs, leg_folds = trousers.make_trousers(body)
    shell, *lining = hair.make_hair(body)
    lashes = [face for side in "lr" for face in eyes.make_lashes(body, side)]
    large = partial(Piece, margin=4, oversampling=1)
    return [
        large(bare.touching(~on_hand), partial(skin.paint_skin, body), "skin", 1500),
        large(bare.touching(on_hand), partial(skin.paint_skin, body), "hand", 1300),
        large(top, partial(garment.paint_top, body, top_folds), "cloth", 900),
        Piece(edges.with_swatch(), partial(garment.paint_turned_edge, body), "cloth", None),
        large(legs, partial(trousers.paint_trousers, body, leg_folds), "trousers", 600),
        large(shell, partial(hair.paint_shell, body), "hair", 1400),
        *(large(sheet, partial(hair.paint_lining, body), "hair", 500) for sheet in lining),
        Piece(wisps.make_wisps(body), partial(wisps.paint_wisps, body), "hair", None),
        *(
            Piece(face.with_swatch(), partial(eyes.paint_lashes, body), "hair", None)
            for face in lashes
        ),
    ]


def assemble(body: Body, outside: list[Piece], key: np.ndarray = studio.KEY) -> RiggedMesh:
    """The mesh, with its face's landmarks still to be found."""
    pieces = eyes_and_mouth(body) + outside
    surfaces = [piece.surface for piece in pieces]
    counts = [len(surface.vertices) for surface in surfaces]
    starts = np.cumsum([0, *counts[:-1]])
    triangles = np.vstack([s.triangles + start for s, start in zip(surfaces, starts, strict=True)])
    origins = sparse.vstack([surface.origins for surface in surfaces], format="csr")
    materials = np.repeat(
        [list(studio.MATERIALS).index(piece.material) for piece in pieces], counts
    )

    scale, shift = into_picture(body)
    vertices = np.vstack([surface.vertices for surface in surfaces]) * scale + shift
    points = body.points * scale + shift
    shapes = np.array([origins @ expressions.shape(body, name) for name in EXPRESSIONS]) * scale
    in_mouth = materials == list(studio.MATERIALS).index("mouth")
    tongue = origins[:, makehuman.group("helper-tongue")].sum(1) > 0.5
    creases = wrinkle_weights(body, (vertices - shift) / scale, in_mouth & ~tongue, tongue)
    weights = origins @ body.weights
    face_vertices = np.flatnonzero((abs(shapes).max((0, 2)) > 0.05) | (abs(creases).max(0) > 0.05))

    layouts = atlas.lay_out(pieces)
    uvs, uv_triangles = atlas.weld(np.vstack(layouts))
    gaze_shift = np.zeros_like(uvs)
    for side, eyeball in enumerate(surfaces[:2]):
        own = uv_triangles[side * len(eyeball.triangles) :][: len(eyeball.triangles)]
        gaze_shift[own, side] = -np.ptp(uvs[own, 0]) / np.ptp(eyeball.vertices[:, 0] * scale)

    arm_bones = [any(word in bone for word in garment.ARM) for bone in BONES]
    on_arm = weights[:, arm_bones].sum(1)
    exposure = _exposure(vertices, triangles, shapes, materials, on_arm, tongue, key)
    exposure[: starts[2]] *= eyes.lid_shadow(body, (vertices[: starts[2]] - shift) / scale)[:, None]
    return RiggedMesh(
        vertices=vertices,
        triangles=triangles,
        uvs=uvs,
        uv_triangles=uv_triangles,
        rest_points=points,
        **skinning(vertices, points, weights),
        face_vertices=face_vertices,
        face_shapes=shapes[:, face_vertices],
        face_creases=creases[:, face_vertices],
        gaze_shift=gaze_shift,
        texture=atlas.paint(pieces, layouts),
        materials=materials,
        exposure=exposure,
        key_direction=key,
        light_maps=studio.light_maps(),
        shadow_tints=studio.shadow_tints(),
        limb_radii=_limb_radii(vertices, points),
        background=studio.backdrop(body.character.backdrop, SIZE),
    ).as_stored()


def _limb_radii(vertices: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Each capsule just fits inside the skin."""
    return KDTree(vertices).query(points[np.array(LIMBS)].mean(1))[0]


def _exposure(
    vertices: np.ndarray,
    triangles: np.ndarray,
    shapes: np.ndarray,
    materials: np.ndarray,
    on_arm: np.ndarray,
    tongue: np.ndarray,
    key: np.ndarray,
) -> np.ndarray:
    """Shadows that do not move: those of the head and torso. The arms cast their own."""

    def with_face(**expression: float) -> np.ndarray:
        posed = vertices + sum(
            amount * shapes[EXPRESSIONS.index(name)] for name, amount in expression.items()
        )
        return studio.exposure(
            posed, vertex_normals(posed, triangles), triangles[on_arm[triangles].max(1) < 0.5], key
        )

    at_rest = with_face()
    talking = with_face(
        jawOpen=0.4, mouthUpperUpLeft=0.5, mouthUpperUpRight=0.5, eyeBlinkLeft=1, eyeBlinkRight=1
    )
    staring = with_face(eyeWideLeft=1, eyeWideRight=1)
    # Skin that an expression uncovers must not come out black.
    uncovered = np.maximum(talking - at_rest, 0)
    on_lids = abs(shapes[[name.startswith("eyeBlink") for name in EXPRESSIONS]]).max((0, 2)) > 0.1
    exposure = at_rest**1.3 + uncovered * np.where(on_lids, 0.85, 0.4)[:, None]
    material = np.array(list(studio.MATERIALS))[materials]
    depth = vertices[material == "mouth", 2:]
    exposure[material == "mouth"] = 0.08 + 0.8 * np.exp((depth.min() - depth) / 7)
    exposure[tongue] = np.minimum(exposure[tongue], 0.13)  # its blendshape lights it
    exposure[material == "eye"] = 0.2 + 0.8 * staring[material == "eye"] ** 1.3
    exposure[material == "hair"] = 0.25 + 0.75 * exposure[material == "hair"]  # light gets through
    links = sparse.csr_array(
        (np.ones(triangles.size), (triangles.ravel(), np.roll(triangles, 1, 1).ravel()))
    )
    exposure = 0.5 * exposure + 0.5 * (links @ exposure) / links.sum(1)[:, None]
    return exposure + (1 - exposure) * on_arm[:, None]
