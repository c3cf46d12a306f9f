"""What is found in a source once: who signs, and what. It holds no picture."""

from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from pose_format import Pose

from signreenactor.fitting import fit
from signreenactor.media.files import naming
from signreenactor.media.pose.reader import IN_MEMORY
from signreenactor.motion.clip import Repaired
from signreenactor.motion.mirror import mirrored
from signreenactor.motion.performance import Performance
from signreenactor.pipeline.conversation import chosen, repaired_beside
from signreenactor.pipeline.edits import WHOLE, Interval, check_intervals, within
from signreenactor.pipeline.first_pass import Tracked, read_motion
from signreenactor.progress import Progress, silent
from signreenactor.repair.torso import has_shoulders


@dataclass(frozen=True)
class Capture:
    """It can be given to `reenact` and `render` in place of its source, which is not tracked again.

    source        for its sound and annotations; None for a Pose
    performances  one for each signer, from the result's left, on the source's clock
    sides         each one's side in the source's picture; None for a lone signer
    end           when their last frame stops showing
    whole         when the source begins and ends, whatever was trimmed from it
    mirror        whether the performances are mirrored
    repaired      each signer's own landmarks, if they were asked for
    """

    source: Path | None
    performances: tuple[Performance, ...]
    sides: tuple[str | None, ...]
    end: float
    whole: Interval
    mirror: bool = False
    repaired: tuple[Repaired, ...] = ()


def capture(
    source: Path | Pose,
    progress: Progress = silent,
    *,
    trim: Interval = WHOLE,
    mirror: bool = False,
    person: str | None = None,
) -> Capture:
    """Track, repair and fit. What lies outside `trim` has no part in the repair or the fit."""
    return captured(
        source, read_motion(source, progress, trim=trim), trim=trim, mirror=mirror, person=person
    )


def captured(
    source: Path | Pose,
    tracked: Tracked,
    *,
    trim: Interval = WHOLE,
    mirror: bool = False,
    person: str | None = None,
    keep_points: bool = False,
) -> Capture:
    """Uses up `tracked`."""
    whole = tracked.whole or (float(tracked.motion.times[0]), tracked.end)
    path = None if isinstance(source, Pose) else source
    with naming(path or IN_MEMORY):
        check_intervals(trim, (), whole)
        frames, end = within(tracked.motion.times, tracked.end, trim)
        people = {
            side: (motion[frames], away[frames])
            for side, (motion, away) in chosen(tracked.people, person).items()
        }
        present = [side for side, (one, _) in people.items() if has_shoulders(one).any()]
        sides = tuple(present or people)[:: -1 if mirror else 1]
        made = [fitted(repaired_beside(*people[side]), mirror, keep_points) for side in sides]
    performances, repaired = tuple(p for p, _ in made), tuple(r for _, r in made if r)
    return Capture(path, performances, sides, end, whole, mirror, repaired)


def fitted(
    motion: Repaired, mirror: bool, keep_points: bool
) -> tuple[Performance, Repaired | None]:
    """Uses up `motion`, unless its points are kept, which are never mirrored."""
    if not keep_points:
        return fit(mirrored(motion) if mirror else motion), None
    return fit(mirrored(deepcopy(motion)) if mirror else motion), motion
