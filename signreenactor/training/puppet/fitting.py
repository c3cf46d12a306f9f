"""Fit an avatar to the actor's footage: shape, billboard, light and texture. No network."""

from functools import partial

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import length
from signreenactor.motion.posture import HANGING, hand_drops
from signreenactor.progress import Progress
from signreenactor.rendering.avatar import Avatar
from signreenactor.rendering.collision_proxies import collision_proxies
from signreenactor.rendering.dynamics import FILMED
from signreenactor.rendering.mesh import RiggedMesh
from signreenactor.training.frame_choice import best_spread, face_faults, hand_faults, unrest
from signreenactor.training.puppet.attributes import known_changes, known_weights, vertex_attributes
from signreenactor.training.puppet.billboard import cut_billboard
from signreenactor.training.puppet.eyes_and_teeth import match_eyes_and_teeth
from signreenactor.training.puppet.lighting import evenly_lit
from signreenactor.training.puppet.retouching import relaxed, retouched
from signreenactor.training.puppet.silhouette import fit_silhouette
from signreenactor.training.puppet.texturing import TextureBaker
from signreenactor.training.puppet.views import PosedFootage


def fit_puppet(mesh: RiggedMesh, footage: PosedFootage, views: int, progress: Progress) -> Avatar:
    """`mesh` has the actor's build. Each stage looks at some multiple of `views` frames."""
    motion = footage.filmed
    restless, blurred = unrest(motion, mesh.rest_points), hand_faults(motion)
    reference = int((restless + _hands_before_trunk(footage)).argmin())
    body_frames = best_spread(restless, views)
    limb_frames = np.concatenate([best_spread(faults, views) for faults in blurred.T])
    limb_frames = np.union1d(limb_frames, [reference]).astype(int)
    arms_out = _arms_out(footage, views // 3)
    outlined = np.unique(np.r_[limb_frames[::3], body_frames[::2], arms_out[::2]])

    mesh = evenly_lit(mesh._replace(background=footage.cache.plate))
    mesh = fit_silhouette(mesh, footage, outlined)
    billboard = cut_billboard(next(footage.views(mesh, np.array([reference]))))
    baker = TextureBaker(mesh, footage, billboard)
    passes = [
        partial(baker.initialise, reference, limb_frames[::2]),
        partial(baker.fit_light, limb_frames[::2]),
        partial(baker.reshape_hands, limb_frames),
        partial(baker.add_sides, _turned(footage, views // 8 + 1)),
        partial(baker.add_body, np.union1d(body_frames, arms_out)),
        partial(baker.add_limbs, limb_frames),
        partial(baker.fill_back),
        partial(baker.extend_below),
        partial(baker.enlarge, billboard.zoom),
        partial(baker.add_detail, reference),
        partial(baker.clean_cuffs),
    ]
    for bake in progress(passes, "Fitting", len(passes)):
        bake()
    proportions = footage.proportions._replace(**collision_proxies(mesh))
    mesh = baker.mesh
    attributes = vertex_attributes(mesh, baker.cuffs)
    return Avatar(
        mesh,
        proportions,
        billboard,
        attributes,
        known_changes(mesh, footage),
        known_weights(footage),
        FILMED,
    )


def made_legible(avatar: Avatar, footage: PosedFootage, views: int) -> Avatar:
    """With a face that is at rest, evenly lit, and has clear eyes and teeth."""
    frames = best_spread(unrest(footage.filmed, avatar.mesh.rest_points), views // 3 + 1)
    mesh, proportions = relaxed(avatar.mesh, avatar.proportions)
    mesh = match_eyes_and_teeth(retouched(mesh), footage.views(mesh, frames))
    return avatar._replace(mesh=mesh, proportions=proportions)


def _hands_before_trunk(footage: PosedFootage) -> np.ndarray:
    """(frames,): 0 with both hands down, and more the higher they are."""
    return np.maximum(HANGING - hand_drops(footage.filmed), 0).sum(1)


def _turned(footage: PosedFootage, count: int) -> np.ndarray:
    """Frames in which the head is turned far to each side, and uncovered."""
    face, faults = footage.filmed.face, face_faults(footage.filmed)
    across = unit(face[:, lm.OUTER_EYE_CORNERS[0]] - face[:, lm.OUTER_EYE_CORNERS[1]])
    sides = [faults + 5 * sign * across[:, 2] for sign in (1, -1)]
    spread = [(side, best_spread(side, 8 * count)) for side in sides]
    return np.concatenate([frames[side[frames].argsort()[:count]] for side, frames in spread])


def _arms_out(footage: PosedFootage, count: int) -> np.ndarray:
    """Frames in which an arm is far from the trunk, and uncovers its side."""
    points = footage.filmed.points
    arms = np.stack([points[:, lm.ELBOWS], points[:, lm.WRISTS]])
    apart = length((arms - points[:, lm.HIPS])[..., :2]).min(0)
    return np.concatenate([best_spread(-side, count) for side in apart.T])
