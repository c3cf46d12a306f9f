"""The target format's version and checksum, and how earlier formats become today's."""

import zlib

import numpy as np

from signreenactor.motion.face import EXPRESSIONS, FIRST_EXPRESSIONS, blendshape_weights, named
from signreenactor.motion.proportions import UNCALIBRATED

Arrays = dict[str, np.ndarray]

FORMAT = 3
BLENDSHAPE_ARRAYS = ("expressions", "face_shapes", "face_creases")
FORMAT_2_RAISE = 0.76  # its refiners were trained on, and drew, this much of a full brow raise


def checksum(arrays: Arrays) -> str:
    """A CRC-32 of every array's bytes, in the order of their names."""
    running = 0
    for name in sorted(arrays):
        running = zlib.crc32(np.ascontiguousarray(arrays[name]).data, running)
    return f"{running:08x}"


def upgraded(arrays: Arrays) -> Arrays:
    """Formats 1 and 2 make a squint from their other blendshapes, and have no tongue or cheeks."""
    if "calibration" in arrays:
        return arrays
    mixes = np.eye(len(EXPRESSIONS), dtype=np.float32)
    for side in ("Left", "Right"):
        parts = {f"cheekSquint{side}": 1.0, f"eyeBlink{side}": 0.4}
        mixes[named(f"eyeSquint{side}")] = blendshape_weights(**parts)
    mixes = mixes[:, :FIRST_EXPRESSIONS]
    mixed = {k: np.tensordot(mixes, arrays[k], 1) for k in BLENDSHAPE_ARRAYS if k in arrays}
    if "known_changes" in arrays:
        mixed["face_shapes"][named("browInnerUp", "browOuterUp")] *= FORMAT_2_RAISE
        mixed["known_weights"] = np.full(len(EXPRESSIONS), 2, np.float32)  # it repaints them all
    return arrays | mixed | {"calibration": UNCALIBRATED * mixes.any(1)}
