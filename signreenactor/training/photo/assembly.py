"""From a portrait and a built-in to a puppet."""

import numpy as np

from signreenactor.motion.proportions import Proportions
from signreenactor.rendering.collision_proxies import collision_proxies
from signreenactor.rendering.mesh import RiggedMesh, from_arrays
from signreenactor.training.photo.blank import face_and_body, true_landmarks
from signreenactor.training.photo.body import backdrop, recoloured, top_colour, with_white_teeth
from signreenactor.training.photo.editing import SKIN, Atlas, islands, triangle_materials
from signreenactor.training.photo.expressions import emphasised
from signreenactor.training.photo.eyes import with_eyes
from signreenactor.training.photo.hair import with_hair
from signreenactor.training.photo.matting import Matte
from signreenactor.training.photo.portrait import Portrait
from signreenactor.training.photo.retouching import retouch
from signreenactor.training.photo.shape import HeadSpace, fit_face, reshaped
from signreenactor.training.photo.texturing import (
    LIT_SKIN,
    face_texture,
    hair_texture,
    in_place,
    lit_as_photo,
    magnified,
    on_neck,
)

HEADROOM = 0.05  # of the target's own picture, above the hair


def assemble(
    built_in: RiggedMesh, proportions: Proportions, portrait: Portrait, matte: Matte
) -> tuple[RiggedMesh, Proportions]:
    base = face_and_body(built_in)
    space, face = HeadSpace.of(base.rest_points), true_landmarks(base)
    fit = fit_face(base, face, proportions.expressions, portrait)
    photo = retouch(portrait, matte, fit.smile)
    mesh, expressions = reshaped(base, face, proportions.expressions, fit.neutral)

    places, pieces = space(base.vertices), islands(base)
    mesh, expressions = emphasised(mesh, expressions, places, portrait)
    skin, level = triangle_materials(base) == SKIN, places[base.triangles, 1].mean(1)
    front = pieces == np.bincount(pieces[skin & (level < 0.2)]).argmax()
    across = abs(places[base.triangles, 0].mean(1))
    outside = front | (skin & np.isin(pieces, pieces[skin & (level > 0.8) & (across < 0.3)]))
    albedo = photo.skin / max(LIT_SKIN, photo.skin.max() / 244)  # clipping would grey it
    top = top_colour(portrait, matte, photo.skin)
    atlas = Atlas(recoloured(base, ~outside, skin & (level > 0.8), albedo, top))

    mesh, uvs = lit_as_photo(mesh, outside, places), mesh.uvs.copy()
    for island in (pieces == piece for piece in np.unique(pieces[outside])):
        layout = magnified(base, island, space) if front[island].any() else in_place(base, island)
        picture = face_texture(base, mesh, island, layout, fit, photo)
        uvs[mesh.uv_triangles[island]] = layout + atlas.add(picture)
    on_face = front & (on_neck(places)[base.triangles] < 1).any(1)
    mesh = with_hair(mesh._replace(uvs=uvs), space, on_face, fit, portrait, matte.opacity)
    sheet = np.arange(len(mesh.triangles)) >= len(base.triangles)
    picture, corner = hair_texture(mesh, sheet, photo.hair, matte.opacity)
    mesh.uvs[len(base.uvs) :] += atlas.add(picture) - corner
    mesh = with_eyes(with_white_teeth(mesh, photo.skin), fit.neutral, atlas, portrait, photo.skin)
    mesh = mesh._replace(texture=atlas.texture, background=backdrop(base)).as_stored()
    lower = np.array([0, max(HEADROOM * len(mesh.background) - mesh.vertices[:, 1].min(), 0), 0])
    placed = {name: getattr(mesh, name) + lower for name in ("vertices", "pivots", "rest_points")}
    mesh = mesh._replace(**placed).as_stored()
    own = {"expressions": expressions, "neck": proportions.neck + lower} | collision_proxies(mesh)
    return from_arrays(proportions._asdict() | own | mesh._asdict())
