"""From a video to its signers' landmarks, whichever tracker finds them."""

from dataclasses import replace
from typing import Protocol

from signreenactor.media.video import VideoReader
from signreenactor.motion.clip import Motion
from signreenactor.progress import Progress
from signreenactor.tracking.orientation import sideways_notes
from signreenactor.tracking.tracker import MediaPipeTracker


class Tracker(Protocol):
    def track(
        self, video: VideoReader, frames: range, progress: Progress
    ) -> tuple[list[Motion], float]:
        """One or two upright signers, from the left, and when the last frame stops showing.

        `video` has not been read yet, and only its `frames` are wanted.
        Parts that were not found are NaN.
        """


def track_video(
    video: VideoReader,
    progress: Progress,
    tracker: Tracker | None = None,
    frames: range | None = None,
) -> tuple[list[Motion], float]:
    """As `Tracker.track`. Afterwards, the video's sizes are those of the upright picture."""
    frames = frames or range(video.frame_count)
    people, end = (tracker or MediaPipeTracker()).track(video, frames, progress)
    if people[0].size == video.size[::-1]:
        video.size, video.full_size = people[0].size, video.full_size[::-1]
    return [replace(one, notes=(*one.notes, *sideways_notes(one))) for one in people], end
