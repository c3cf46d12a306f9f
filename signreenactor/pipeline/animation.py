"""Between the two passes: from the source's landmarks to the target's movement."""

from copy import deepcopy
from typing import NamedTuple

from signreenactor.identity.disguise import disguise
from signreenactor.motion.clip import Motion
from signreenactor.motion.proportions import Proportions
from signreenactor.repair import repair
from signreenactor.retargeting import retarget


class Animation(NamedTuple):
    motion: Motion  # the target's, in the target's picture
    repaired: Motion | None  # the source's, if it was asked for


def animate(
    tracked: Motion,
    target: Proportions,
    strength: float,
    method: str,
    mirror: bool,
    keep_repaired: bool = False,
) -> Animation:
    """Uses up `tracked`. `strength` is the disguise's, and `method` the retargeting's."""
    motion = repair(tracked, in_place=True)
    repaired = deepcopy(motion) if keep_repaired else None
    motion = disguise(motion, strength, in_place=True)
    return Animation(retarget(motion, target, method, mirror, in_place=True), repaired)
