"""The first pass: from a video or a .pose file to landmarks, keeping no picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from signreenactor.media.files import naming
from signreenactor.media.pose import read_pose, write_pose
from signreenactor.media.video import VIDEO_SUFFIXES, VideoReader
from signreenactor.motion.clip import Motion
from signreenactor.pipeline.result import Result
from signreenactor.progress import Progress
from signreenactor.repair import repair
from signreenactor.review.report import Report, guessed_spans


@dataclass
class Tracked:
    """Landmarks, when their last frame stops showing, and the source's own width and height."""

    motion: Motion
    end: float
    full_size: tuple[int, int]


def is_pose(source: Path) -> bool:
    return source.suffix.lower() == ".pose"


def read_motion(source: Path, progress: Progress) -> Tracked:
    if is_pose(source):
        motion = read_pose(source)
        return Tracked(motion, len(motion) / motion.rate, motion.size)
    with VideoReader(source) as video:
        # Imported late: .pose input needs no tracker, and a bad file is refused sooner.
        from signreenactor.tracking.video import track_video

        return Tracked(*track_video(video, progress), video.full_size)


@dataclass
class Tracking:
    """The task of writing a video's landmarks as they were seen, with nothing filled in."""

    accepts = VIDEO_SUFFIXES
    suffix = ".pose"
    mark = ""

    def check(self, sources: Sequence[Path]) -> None:
        pass

    def prepare(self) -> None:
        pass

    def files(self, source: Path, output: Path) -> tuple[list[Path], list[Path]]:
        return [source], [output]

    def __call__(self, source: Path, output: Path, overwrite: bool, progress: Progress) -> Result:
        tracked = read_motion(source, progress)
        motion = tracked.motion
        points = motion.points * np.float32(max(tracked.full_size) / max(motion.size))
        with naming(source):
            repaired = repair(motion)
        write_pose(output, replace(motion, points=points, size=tracked.full_size), overwrite)
        caution = "A .pose file keeps the signer's own face shape, build and movement."
        spans = guessed_spans(repaired, tracked.end)
        return Result(output, Report(tracked.end, spans, repaired.notes, (caution,)))
