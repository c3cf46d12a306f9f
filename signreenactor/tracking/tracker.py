"""Follow the signer through a stream of frames."""

from collections.abc import Iterable

import numpy as np

from signreenactor.cores import Helpers, cores
from signreenactor.errors import InputError
from signreenactor.motion.clip import Motion
from signreenactor.tracking.cuts import mark_cuts
from signreenactor.tracking.readers import readers
from signreenactor.tracking.shot import Shot
from signreenactor.tracking.stretch import Stretch

Frames = Iterable[tuple[float, np.ndarray]]  # seconds, and an upright RGB picture

MOST_THREADS = 4  # a frame has two hands, a face and a body to read


def track_frames(frames: Frames) -> Motion:
    """The signer's landmarks. Parts that were not found are NaN."""
    stretch = follow_everyone(frames, cores())
    if not stretch.times:
        raise InputError("the video has no frames; check that it plays")
    return stretch.signer()


def follow_everyone(frames: Frames, threads: int) -> Stretch:
    """The result is the same however many threads share the work."""
    stretch, shot = Stretch(), None
    with Helpers(min(threads, MOST_THREADS) - 1) as helpers:
        for number, (seconds, picture, is_cut) in enumerate(mark_cuts(frames)):
            if shot is not None and is_cut:
                stretch.records += shot.close()
                stretch.cuts.append(number)
            if shot is None or is_cut:
                shot = Shot(number, picture, readers(), helpers)
            shot.follow(number, seconds, np.ascontiguousarray(picture))
            stretch.times.append(seconds)
    if shot is not None:
        stretch.records += shot.close()
        stretch.size = picture.shape[1], picture.shape[0]
    return stretch
