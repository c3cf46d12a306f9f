"""From a training cache to a puppet that looks like the actor, before any network."""

from functools import partial

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import unit
from signreenactor.motion.curves import length
from signreenactor.progress import Progress
from signreenactor.rendering.figure import Figure
from signreenactor.rendering.fronts import front_surfaces
from signreenactor.rendering.likeness import Likeness
from signreenactor.retargeting.torso import shoulder_centre, shoulder_line
from signreenactor.training.frame_choice import best_spread, face_faults, hand_faults, unrest
from signreenactor.training.puppet.backing import cut_backing
from signreenactor.training.puppet.lighting import evenly_lit
from signreenactor.training.puppet.outline import fit_outline
from signreenactor.training.puppet.texturing import Painter
from signreenactor.training.puppet.traits import known_changes, vertex_traits
from signreenactor.training.puppet.views import Rehearsal


def fit_puppet(figure: Figure, rehearsal: Rehearsal, views: int, progress: Progress) -> Likeness:
    """`figure` has the actor's build. Each stage looks at some multiple of `views` frames."""
    motion = rehearsal.filmed
    restless, blurred = unrest(motion, figure.rest_points), hand_faults(motion)
    reference = int((restless + _hands_before_trunk(rehearsal)).argmin())
    body_frames = best_spread(restless, views)
    limb_frames = np.concatenate([best_spread(faults, views) for faults in blurred.T])
    limb_frames = np.union1d(limb_frames, [reference]).astype(int)
    arms_out = _arms_out(rehearsal, views // 3)

    figure = evenly_lit(figure._replace(background=rehearsal.cache.plate))
    figure = fit_outline(figure, rehearsal, np.union1d(limb_frames[::3], body_frames[::2]))
    backing = cut_backing(next(rehearsal.views(figure, np.array([reference]))))
    painter = Painter(figure, rehearsal, backing)
    coats = [
        partial(painter.begin, reference, limb_frames[::2]),
        partial(painter.light, limb_frames[::2]),
        partial(painter.reshape_hands, limb_frames),
        partial(painter.add_sides, _turned(rehearsal, views // 8 + 1)),
        partial(painter.add_body, np.union1d(body_frames, arms_out)),
        partial(painter.add_limbs, limb_frames),
        partial(painter.paint_back),
        partial(painter.sharpen),
        partial(painter.hem_cuffs),
        partial(painter.match_eyes_and_teeth, body_frames[::3]),
    ]
    for coat in progress(coats, "Fitting", len(coats)):
        coat()
    proportions = rehearsal.proportions._replace(**front_surfaces(figure))
    figure = painter.figure
    traits = vertex_traits(figure, motion, painter.cuffs)
    return Likeness(figure, proportions, backing, traits, known_changes(figure, rehearsal))


def _hands_before_trunk(rehearsal: Rehearsal) -> np.ndarray:
    """(frames,): 0 with both hands down, and more the higher they are."""
    motion, width = rehearsal.filmed, length(shoulder_line(rehearsal.proportions.rest_points))
    drop = motion.hands[:, :, lm.PALM, 1].mean(2) - shoulder_centre(motion.points)[:, 1:2]
    return np.maximum(1.4 - drop / width, 0).sum(1)


def _turned(rehearsal: Rehearsal, count: int) -> np.ndarray:
    """Frames in which the head is turned far to each side, and uncovered."""
    face, faults = rehearsal.filmed.face, face_faults(rehearsal.filmed)
    across = unit(face[:, lm.OUTER_EYE_CORNERS[0]] - face[:, lm.OUTER_EYE_CORNERS[1]])
    sides = [faults + 5 * sign * across[:, 2] for sign in (1, -1)]
    spread = [(side, best_spread(side, 8 * count)) for side in sides]
    return np.concatenate([frames[side[frames].argsort()[:count]] for side, frames in spread])


def _arms_out(rehearsal: Rehearsal, count: int) -> np.ndarray:
    """Frames in which an arm is far from the trunk, and uncovers its side."""
    points = rehearsal.filmed.points
    arms = np.stack([points[:, lm.ELBOWS], points[:, lm.WRISTS]])
    apart = length((arms - points[:, lm.HIPS])[..., :2]).min(0)
    return np.concatenate([best_spread(-side, count) for side in apart.T])
