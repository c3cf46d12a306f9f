"""Between the two passes: from a capture to the targets' movement."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

from signreenactor.disguise import disguise
from signreenactor.motion.clip import Motion, Repaired
from signreenactor.motion.mirror import mirrored
from signreenactor.motion.proportions import Proportions
from signreenactor.pipeline.assembly import Assembly
from signreenactor.pipeline.capture import Capture, fitted
from signreenactor.pipeline.concealment import hold_echoes
from signreenactor.repair import repair
from signreenactor.retargeting import retarget, retarget_as_paper


class Animated(NamedTuple):
    motion: Motion  # the target's, in the target's picture
    repaired: Repaired | None = None  # the source's, if it was asked for


def animations(
    capture: Capture,
    assembly: Assembly,
    targets: Sequence[Proportions],
    *,
    method: str,
    keep_repaired: bool = False,
) -> list[Animated]:
    """One for each signer. The paper's `method` may use up the capture's points."""
    made, performances = [], assembly.performances.values()
    for index, (performance, target) in enumerate(zip(performances, targets, strict=True)):
        repaired = assembly.cut.of(capture.repaired[index]) if capture.repaired else None
        if method == "paper":
            assert repaired is not None
            hold_echoes(repaired, assembly.hidden)
            points = deepcopy(repaired) if keep_repaired else repaired
            motion = retarget_as_paper(mirrored(points) if capture.mirror else points, target)
        else:
            motion = retarget(performance, target)
        made.append(Animated(motion, repaired if keep_repaired else None))
    return made


def animate(
    tracked: Motion, target: Proportions, strength: float, method: str, mirror: bool
) -> Animated:
    """Every stage, for one signer's whole clip. Uses up `tracked`."""
    performance, repaired = fitted(repair(tracked, in_place=True), mirror, method == "paper")
    if repaired is not None:
        return Animated(retarget_as_paper(mirrored(repaired) if mirror else repaired, target))
    return Animated(retarget(disguise(performance, strength), target))
