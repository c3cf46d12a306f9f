"""Between the two passes: from the source's landmarks to the target's movement."""

from copy import deepcopy
from typing import NamedTuple

from signreenactor.fitting import fit
from signreenactor.identity.disguise import disguise
from signreenactor.motion.clip import Motion
from signreenactor.motion.mirror import mirrored
from signreenactor.motion.proportions import Proportions
from signreenactor.repair import repair
from signreenactor.retargeting import retarget, retarget_as_paper


class Animated(NamedTuple):
    motion: Motion  # the target's, in the target's picture
    repaired: Motion | None  # the source's, if it was asked for


def animate(
    tracked: Motion,
    target: Proportions,
    strength: float,
    method: str,
    mirror: bool,
    keep_repaired: bool = False,
) -> Animated:
    """Uses up `tracked`. `strength` is the disguise's, and `method` the retargeting's."""
    motion = repair(tracked, in_place=True)
    repaired = deepcopy(motion) if keep_repaired else None
    motion = mirrored(motion) if mirror else motion
    if method == "paper":
        return Animated(retarget_as_paper(motion, target), repaired)
    return Animated(retarget(disguise(fit(motion), strength), target, motion.points), repaired)
