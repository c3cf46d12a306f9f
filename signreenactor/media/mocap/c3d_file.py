"""C3D from Intel, DEC and MIPS machines, written back as Intel floating point."""

import os
import re
import struct
import warnings
from functools import partial
from pathlib import Path
from typing import BinaryIO

import c3d
import numpy as np

from signreenactor.errors import InputError
from signreenactor.media.mocap import table
from signreenactor.media.mocap.labels import anonymous_labels, subject_names
from signreenactor.media.mocap.recording import Recording
from signreenactor.motion.markers import Markers

MAGIC = b"\x50"
BLOCK = 512  # bytes
MOST_COUNTED = 2**16 - 1
MAX_LABELS = 255  # what one LABELS parameter holds
# Vicon stores these among the points, though they are not places.
MODEL_OUTPUTS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")
DAMAGE = (struct.error, AssertionError, ValueError, KeyError, AttributeError, IndexError, TypeError)


class _Reader(c3d.Reader):
    """Reads on where a writer's 16-bit count of frames has stuck at its top, or wrapped round."""

    def __init__(self, file: BinaryIO) -> None:
        self._held = 0
        super().__init__(file)
        words = 4 * self.point_used + self.analog_used * self.analog_per_frame
        frame = max(int(words), 1) * (4 if self.point_scale < 0 else 2)
        start, end = (int(self.header.data_block) - 1) * BLOCK, file.seek(0, os.SEEK_END)
        file.seek(max(end - BLOCK, 0))
        padding = BLOCK - len(file.read().rstrip(b"\0"))
        self._held = min((end - start) // frame, -((start + padding - end) // frame))

    @property
    def last_frame(self) -> int:
        last = int(self.first_frame) + self._held - 1
        return max(int(super().last_frame), last if last > MOST_COUNTED else 0)


def read(file: BinaryIO) -> Recording:
    if file.read(2)[1:] != MAGIC:
        raise InputError("is not a C3D file; export it again")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _recording(_Reader(file))
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(
            "its parameter section is cut short or breaks the C3D specification; "
            "export it again, or as TRC"
        ) from error


def _recording(reader: c3d.Reader) -> Recording:
    if not 0 < reader.point_used <= MAX_LABELS:
        raise InputError(
            f"has {reader.point_used} markers, not 1 to {MAX_LABELS}; export the signer's markers"
        )
    frames = np.array([points[:, :4] for _, points, _ in reader.read_frames()])
    # Writers that count from 0 announce one frame too many.
    if len(frames) < max(announced := reader.last_frame - reader.first_frame, 1):
        raise InputError(
            f"is cut short, with {len(frames)} of {announced + 1} frames; copy or export it again"
        )
    frames[frames[..., 3] < 0] = np.nan
    labels = (_strings(reader, "LABELS") + [""] * reader.point_used)[: reader.point_used]
    outputs = {label for group in MODEL_OUTPUTS for label in _strings(reader, group)} - {""}
    places = [index for index, label in enumerate(labels) if label not in outputs]
    subjects = [
        name for kind in ("NAMES", "LABEL_PREFIXES") for name in _strings(reader, kind, "SUBJECTS")
    ]
    markers = Markers(
        table.as_points(frames[:, places, :3]),
        anonymous_labels((labels[index] for index in places), subjects),
        float(reader.point_rate),
        table.known_unit(_word(reader, "UNITS")),
    )
    screen = _word(reader, "X_SCREEN"), _word(reader, "Y_SCREEN")
    others = {"analog channels": reader.analog_used, "model outputs": len(labels) - len(places)}
    notes = tuple(f"{kind} left out: {count}" for kind, count in others.items() if count)
    return Recording(
        markers, partial(write, markers, screen=screen), notes, subject_names(labels, subjects)
    )


def _strings(reader: c3d.Reader, name: str, group: str = "POINT") -> list[str]:
    parameter = reader.get(f"{group}:{name}")
    if parameter is None or not parameter.num_elements:
        return []
    return [text.strip(" \0") for text in np.ravel(parameter.string_array)]


def _word(reader: c3d.Reader, name: str) -> str:
    return "".join(_strings(reader, name)[:1])


def write(
    markers: Markers,
    path: Path,
    points: np.ndarray,
    screen: tuple[str, str] = ("", ""),
) -> None:
    """`screen` names the axes that viewers show rightwards and upwards."""
    writer = c3d.Writer(point_rate=markers.rate, point_units=markers.unit.ljust(4))
    # The library pads by characters, so it is given the labels' bytes.
    labels = [name.encode()[:MAX_LABELS] for name in markers.names]
    width = max(map(len, labels))
    padded = b"".join(label.ljust(width) for label in labels)
    writer.point_group.add("LABELS", "", -1, "", padded, width, len(labels))
    writer.set_start_frame(1)
    if all(re.fullmatch("[+-][XYZ]", axis) for axis in screen):
        writer.set_screen_axis(*screen)
    frames = np.zeros((*points.shape[:2], 5), np.float32)
    frames[..., :3] = points
    frames[np.isnan(points).any(-1)] = 0, 0, 0, -1, 0
    pairs = np.empty((len(frames), 2), object)
    for pair, frame in zip(pairs, frames, strict=True):
        pair[0], pair[1] = frame, np.empty((0, 0))
    writer.add_frames(pairs)
    with path.open("wb") as file, warnings.catch_warnings(action="ignore"):
        writer.write(file)
