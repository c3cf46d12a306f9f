"""Replace the small movements of trunk and head. Leans, shrugs, nods and shakes stay."""

import numpy as np

from signreenactor.disguise.stranger import Stranger
from signreenactor.motion.performance import Performance

# For each array of a performance: the slow and the quick movement that is only habit, and the size
# of a stranger's. Lengths are shoulder widths.
SIZES = {
    "sway": np.array([[0.04, 0.07], [0.02, 0.03], [0.02, 0.012]]),
    "neck": np.array([[0.035, 0.07], [0.015, 0.02], [0.014, 0.018]]),
    "trunk_angles": np.radians([[6.0, 4.0], [2.5, 2.0], [4.0, 1.6]]),
    "head_angles": np.radians([[6.0, 5.0, 4.5], [1.8, 1.8, 1.8], [3.0, 3.5, 2.6]]),
}


def disguise_trunk(shot: Performance, stranger: Stranger) -> None:
    """In place."""
    for name, (slow, quick, size) in SIZES.items():
        own = getattr(shot, name)
        habit = stranger.habit(size, posture=name == "head_angles")
        own[:] = stranger.meant(own, slow, quick) + stranger.strength**0.75 * habit
