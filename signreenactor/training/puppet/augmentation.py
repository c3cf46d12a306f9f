"""Augment the footage with brow movements and glances that the actor never made.

An actor mostly looks at the camera with level brows, and a refiner trained on that alone draws
them so whatever is drawn. But both are grammar. The real face is warped to follow these additions,
so the refiner learns that what is drawn is to be believed.
"""

from copy import copy
from dataclasses import replace

import numpy as np

from signreenactor.motion import landmarks as lm
from signreenactor.motion.alignment import procrustes
from signreenactor.motion.curves import chunks, length
from signreenactor.retargeting.expression import FROWNS, RAISES
from signreenactor.training.puppet.views import PosedFootage

HELD = 8  # frames
SHARE = 0.5  # of the time, for brows and for gaze
MOST_RAISE, MOST_FROWN = 0.6, 0.6
MOST_GLANCE = np.array([0.032, 0.012])  # face heights, across and down


def augmented(footage: PosedFootage) -> PosedFootage:
    acted, rest = footage.acted, footage.proportions.rest_points[lm.FACE]
    random, holds = np.random.default_rng(0), len(acted) // HELD + 1
    brows = random.uniform(-MOST_FROWN, MOST_RAISE, holds) * (random.random(holds) < SHARE)
    gaze = MOST_GLANCE * random.uniform(-1, 1, (holds, 2)) * (random.random((holds, 1)) < SHARE)
    raised, lowered = (footage.proportions.expressions[way].sum(0) for way in (RAISES, FROWNS))
    result = copy(footage)
    result.acted = replace(acted, points=acted.points.copy())
    for frames in chunks(len(acted)):
        hold = np.arange(len(acted))[frames] // HELD
        amount = brows[hold, None, None]
        moves = np.where(amount > 0, amount * raised, -amount * lowered)
        glance = gaze[hold, None] * length(rest[lm.FOREHEAD] - rest[lm.CHIN])
        moves[:, np.ravel(lm.IRISES), :2] += glance
        pose = procrustes(rest[lm.RIGID_FACE], acted.face[frames][:, lm.RIGID_FACE])
        result.acted.face[frames] += moves @ (pose.scale * pose.rotation)
    return result
