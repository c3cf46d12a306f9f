"""From a video to its signer's landmarks, whichever tracker finds them."""

from dataclasses import replace
from typing import Protocol

from signreenactor.media.video import VideoReader
from signreenactor.motion.clip import Motion
from signreenactor.progress import Progress
from signreenactor.tracking.orientation import sideways_notes
from signreenactor.tracking.tracker import MediaPipeTracker


class Tracker(Protocol):
    def track(self, video: VideoReader, progress: Progress) -> tuple[Motion, float]:
        """The upright signer's landmarks, and the time at which the last frame stops showing.

        `video` has not been read yet. Parts that were not found are NaN.
        """


def track_video(
    video: VideoReader, progress: Progress, tracker: Tracker | None = None
) -> tuple[Motion, float]:
    """As `Tracker.track`. Afterwards, the video's sizes are those of the upright picture."""
    motion, end = (tracker or MediaPipeTracker()).track(video, progress)
    if motion.size == video.size[::-1]:
        video.size, video.full_size = motion.size, video.full_size[::-1]
    return replace(motion, notes=(*motion.notes, *sideways_notes(motion))), end
