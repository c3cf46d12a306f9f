"""Between the two passes: from a capture to the targets' movement."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

from signreenactor.identity.disguise import disguise
from signreenactor.media.files import naming
from signreenactor.media.pose.reader import IN_MEMORY
from signreenactor.motion.clip import Motion, Repaired
from signreenactor.motion.mirror import mirrored
from signreenactor.motion.performance import Performance
from signreenactor.motion.proportions import Proportions
from signreenactor.pipeline.capture import Capture, fitted
from signreenactor.pipeline.concealment import filled, hold_echoes, only, without_echoes
from signreenactor.pipeline.edits import WHOLE, Cut, Interval, check_intervals, cut_to
from signreenactor.retargeting import retarget, retarget_as_paper


class Animated(NamedTuple):
    motion: Motion  # the target's, in the target's picture
    repaired: Repaired | None = None  # the source's, if it was asked for


def cut_of(capture: Capture, trim: Interval = WHOLE, redacted: Sequence[Interval] = ()) -> Cut:
    with naming(capture.source or IN_MEMORY):
        check_intervals(trim, redacted, capture.whole)
        return cut_to(capture.performances[0].times, capture.end, trim, redacted)


def shown(performance: Performance, cut: Cut, strength: float) -> Performance:
    """Cut and disguised, on the result's clock, with no trace of the frames that are hidden."""
    hidden = cut.hidden(performance.times - cut.start)
    kept = cut.of(without_echoes(performance, hidden))
    visible = ~cut.hidden(kept.times)
    if visible.all() or not visible.any():
        return disguise(kept, strength)
    return filled(disguise(only(kept, visible), strength), visible, kept)


def animations(
    capture: Capture,
    cut: Cut,
    targets: Sequence[Proportions],
    *,
    strength: float,
    method: str,
    keep_repaired: bool = False,
) -> list[Animated]:
    """One for each signer. The paper's `method` may use up the capture's points."""
    made = []
    for index, (performance, target) in enumerate(zip(capture.performances, targets, strict=True)):
        repaired = cut.of(capture.repaired[index]) if capture.repaired else None
        if method == "paper":
            assert repaired is not None
            hold_echoes(repaired, cut.hidden(repaired.times))
            points = deepcopy(repaired) if keep_repaired else repaired
            motion = retarget_as_paper(mirrored(points) if capture.mirror else points, target)
        else:
            motion = retarget(shown(performance, cut, strength), target)
        made.append(Animated(motion, repaired if keep_repaired else None))
    return made


def animate(
    tracked: Motion, target: Proportions, strength: float, method: str, mirror: bool
) -> Animated:
    """Every stage, for one signer's whole clip. Uses up `tracked`."""
    performance, repaired = fitted(tracked, mirror, keep_points=method == "paper")
    if repaired is not None:
        return Animated(retarget_as_paper(mirrored(repaired) if mirror else repaired, target))
    return Animated(retarget(disguise(performance, strength), target))
