"""The first pass: from a video or a .pose file to landmarks, keeping no picture."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from pose_format import Pose

from signreenactor.media.files import naming
from signreenactor.media.pose import read_pose, write_pose
from signreenactor.media.video import VideoReader
from signreenactor.media.video.container import is_video
from signreenactor.motion.clip import Motion
from signreenactor.pipeline.edits import cut_to
from signreenactor.pipeline.own_results import is_own_result
from signreenactor.pipeline.result import Result
from signreenactor.pipeline.task import Clip, Task
from signreenactor.progress import Progress
from signreenactor.pseudonyms import Pseudonyms
from signreenactor.repair import repair
from signreenactor.review.report import Report, guessed_spans

POSE = ".pose"


@dataclass
class Tracked:
    """Landmarks, when their last frame stops showing, and the source's own width and height."""

    motion: Motion
    end: float
    full_size: tuple[int, int]


def is_pose(source: Path | Pose) -> bool:
    return isinstance(source, Pose) or source.suffix.lower() == POSE


def read_motion(
    source: Path | Pose, progress: Progress, on_tracking: Callable[[], object] = lambda: None
) -> Tracked:
    """`on_tracking` is called when a video has opened, and the long wait begins."""
    if isinstance(source, Pose) or is_pose(source):
        motion = read_pose(source)
        return Tracked(motion, len(motion) / motion.rate, motion.size)
    with VideoReader(source) as video:
        # Imported late: .pose input needs no tracker, and a bad file is refused sooner.
        from signreenactor.tracking.video import track_video

        on_tracking()
        return Tracked(*track_video(video, progress), video.full_size)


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
        motion = kept.of(tracked.motion)
        points = motion.points * np.float32(max(tracked.full_size) / max(motion.size))
        with naming(clip.source):
            repaired = repair(motion)
        write_pose(output, replace(motion, points=points, size=tracked.full_size), overwrite)
        caution = "A .pose file keeps the signer's own face shape, build and movement."
        spans = guessed_spans(repaired, kept.duration)
        return Result(output, Report(kept.duration, spans, repaired.notes, (caution,)))
