"""Follow the signer through a stream of frames."""

from collections.abc import Iterable

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion.clip import Motion
from signreenactor.tracking.cuts import mark_cuts
from signreenactor.tracking.detectors import PersonDetector
from signreenactor.tracking.person import Readers
from signreenactor.tracking.record import Record
from signreenactor.tracking.shot import Shot

SEVERAL_PEOPLE = "Several people are in the picture; the one who signs most was followed."


def track_frames(frames: Iterable[tuple[float, np.ndarray]]) -> Motion:
    """Track (seconds, upright RGB picture) pairs. Parts that were not found are NaN."""
    readers, detector = Readers(), PersonDetector()
    record, shot, crowded = Record(), None, False
    times: list[float] = []
    cuts: list[int] = []
    for number, (seconds, picture, is_cut) in enumerate(mark_cuts(frames)):
        if shot is not None and is_cut:
            crowded |= _close(shot, record)
            cuts.append(number)
        if shot is None or is_cut:
            shot = Shot(number, picture, readers, detector)
        shot.follow(number, seconds, np.ascontiguousarray(picture))
        times.append(seconds)
    if shot is None:
        raise InputError("the video has no frames; check that it plays")
    crowded |= _close(shot, record)
    record.pad(len(times))
    notes = (SEVERAL_PEOPLE,) if crowded else ()
    size = picture.shape[1], picture.shape[0]
    return Motion(record.points, record.evidence, np.array(times), size, tuple(cuts), notes)


def _close(shot: Shot, record: Record) -> bool:
    signer, crowded = shot.signer()
    record.absorb(signer)
    return crowded
