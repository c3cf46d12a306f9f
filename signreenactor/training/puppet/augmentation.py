"""Augment the footage with brow movements that the actor never made.

An actor mostly keeps their brows level, and a refiner trained on that alone draws them so whatever
is drawn. But brows are grammar. The real face is warped to follow these additions, so the refiner
learns that what is drawn is to be believed.
"""

import numpy as np

from signreenactor.motion.actions import BROWS
from signreenactor.training.puppet.views import PosedFootage

HELD = 8  # frames
SHARE = 0.5  # of the time
MOST = 0.5


def augmented(footage: PosedFootage) -> PosedFootage:
    actions, random = footage.actions.copy(), np.random.default_rng(0)
    holds = np.arange(len(actions)) // HELD
    added = random.uniform(-MOST, MOST, len(holds)) * (random.random(len(holds)) < SHARE)
    actions[:, BROWS] += added[holds, None]
    return footage.acting(actions, footage.proportions)
