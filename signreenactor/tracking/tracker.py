"""Follow the signer through a stream of frames."""

from collections.abc import Iterable

import numpy as np

from signreenactor.cores import Helpers, cores
from signreenactor.errors import InputError
from signreenactor.motion.clip import Motion
from signreenactor.tracking.cuts import mark_cuts
from signreenactor.tracking.landmarkers import landmarkers
from signreenactor.tracking.shot import Shot
from signreenactor.tracking.tracked_chunk import TrackedChunk

TimedFrames = Iterable[tuple[float, np.ndarray]]  # seconds, and an upright RGB picture

MOST_THREADS = 4  # a frame has two hands, a face and a body to read


def track_frames(frames: TimedFrames) -> Motion:
    """The signer's landmarks. Parts that were not found are NaN."""
    chunk = follow_everyone(frames, cores())
    if not chunk.times:
        raise InputError("the video has no frames; check that it plays")
    return chunk.signer()


def follow_everyone(frames: TimedFrames, threads: int) -> TrackedChunk:
    """The result is the same however many threads share the work."""
    chunk, shot = TrackedChunk(), None
    with Helpers(min(threads, MOST_THREADS) - 1) as helpers:
        for number, (seconds, picture, is_cut) in enumerate(mark_cuts(frames)):
            if shot is not None and is_cut:
                chunk.tracklets += shot.close()
                chunk.cuts.append(number)
            if shot is None or is_cut:
                shot = Shot(number, picture, landmarkers(), helpers)
            shot.follow(number, seconds, np.ascontiguousarray(picture))
            chunk.times.append(seconds)
    if shot is not None:
        chunk.tracklets += shot.close()
        chunk.size = picture.shape[1], picture.shape[0]
    return chunk
