"""Augment the footage with brow movements and glances that the actor never made.

An actor mostly looks at the camera with level brows, and a refiner trained on that alone draws
them so whatever is drawn. But both are grammar. The real face is warped to follow these additions,
so the refiner learns that what is drawn is to be believed.
"""

from copy import copy

import numpy as np

from signreenactor.motion.actions import BROWS, GAZE
from signreenactor.retargeting.own_footage import as_acted
from signreenactor.training.puppet.views import PosedFootage

HELD = 8  # frames
SHARE = 0.5  # of the time, for brows and for gaze
MOST_BROWS, MOST_GLANCE = 0.5, np.array([0.8, 0.55])


def augmented(footage: PosedFootage) -> PosedFootage:
    actions, random = footage.actions.copy(), np.random.default_rng(0)
    holds = np.arange(len(actions)) // HELD
    for columns, most in ((BROWS, np.array([MOST_BROWS])), (GAZE, MOST_GLANCE)):
        added = most * random.uniform(-1, 1, (len(holds), len(most)))
        actions[:, columns] += (added * (random.random((len(holds), 1)) < SHARE))[holds]
    result = copy(footage)
    result.acted = as_acted(footage.filmed, actions, footage.proportions)
    return result
