"""The first pass: from a video, a .pose file or motion capture to landmarks, keeping no picture."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pose_format import Pose

from signreenactor.cores import Helpers, cores
from signreenactor.media.files import naming
from signreenactor.media.mocap import FORMATS
from signreenactor.media.mocap.signers import read_mocap_signers
from signreenactor.media.pose import read_signers, write_pose
from signreenactor.media.video import VideoReader
from signreenactor.media.video.container import is_video
from signreenactor.motion.clip import Motion
from signreenactor.pipeline.conversation import absences, repaired_beside
from signreenactor.pipeline.edits import WHOLE, Interval, check_intervals, cut_to, within
from signreenactor.pipeline.own_results import is_own_result
from signreenactor.pipeline.reporting import report_of
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.task import Clip, Task
from signreenactor.progress import Progress
from signreenactor.pseudonyms import Pseudonyms
from signreenactor.repair.hand_fit import load_solver

POSE = ".pose"


@dataclass
class Tracked:
    """Landmarks, when their last frame stops showing, and the source's own width and height.

    If two people sign, `partner` is the one on the right. If only a part was tracked, `whole` is
    when the source begins and ends.
    """

    motion: Motion
    end: float
    full_size: tuple[int, int]
    partner: Motion | None = None
    whole: Interval | None = None

    @property
    def people(self) -> list[Motion]:
        return [self.motion] if self.partner is None else [self.motion, self.partner]


def is_pose(source: Path | Pose) -> bool:
    return isinstance(source, Pose) or source.suffix.lower() == POSE


def is_markers(source: Path | Pose) -> bool:
    """Motion capture, by its suffix."""
    return not is_pose(source) and isinstance(source, Path) and source.suffix.lower() in FORMATS


def is_filmed(source: Path | Pose) -> bool:
    return not (is_pose(source) or is_markers(source))


def read_motion(
    source: Path | Pose,
    progress: Progress,
    on_tracking: Callable[[], object] = lambda: None,
    trim: Interval = WHOLE,
) -> Tracked:
    """`on_tracking` is called when a video has opened, and the long wait begins.

    A video is tracked only within `trim`, if its frames can be found by their times.
    """
    if isinstance(source, Pose) or not is_filmed(source):
        motion, *partner = (read_mocap_signers if is_markers(source) else read_signers)(source)
        return Tracked(motion, len(motion) / motion.rate, motion.size, next(iter(partner), None))
    with VideoReader(source) as video, Helpers(min(cores() - 1, 1)) as helpers:
        # Imported late: .pose input needs no tracker, and a bad file is refused sooner.
        from signreenactor.tracking.video import track_video

        helpers.start(load_solver)
        on_tracking()
        timeline, frames, until = video.timeline, None, np.inf
        if trim != WHOLE and timeline.stamps.size:
            times = (timeline.stamps - timeline.origin).clip(0)
            with naming(source):
                check_intervals(trim, (), (0, timeline.end))
                kept, until = within(times, timeline.end, trim)
            frames = range(kept.start, kept.stop)
        (motion, *partner), end = track_video(video, progress, frames=frames)
        whole = (0, timeline.end) if frames else None
        return Tracked(motion, min(end, until), video.full_size, next(iter(partner), None), whole)


class Tracking(Task):
    """Writing a video's landmarks as they were seen, with nothing filled in."""

    def accepts(self, path: Path) -> bool:
        return is_video(path)

    def suffix(self, source: Path) -> str:
        return POSE

    def settings(self, pseudonyms: Pseudonyms) -> str:
        return "track"

    def is_result(self, path: Path) -> bool:
        return is_pose(path) and is_own_result(path)

    def __call__(self, clip: Clip, output: Path, overwrite: bool, progress: Progress) -> Result:
        tracked = read_motion(clip.source, progress)
        kept = cut_to(tracked.motion.times, tracked.end)
        people = [kept.of(motion) for motion in tracked.people]
        scale = np.float32(max(tracked.full_size) / max(tracked.motion.size))
        seen = [
            replace(
                one, points=one.points * scale, evidence=one.evidence.copy(), size=tracked.full_size
            )
            for one in people
        ]
        with naming(clip.source):
            repaired = list(map(repaired_beside, people, absences(people)))
        write_pose(output, seen, overwrite)
        caution = "A .pose file keeps the signer's own face shape, build and movement."
        return Result(output, report_of(repaired, kept.duration, cautions=[caution]))
