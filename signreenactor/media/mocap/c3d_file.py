"""C3D from Intel, DEC and MIPS machines, written back as Intel floating point."""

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
from signreenactor.media.mocap.labels import anonymous_labels
from signreenactor.media.mocap.recording import Recording
from signreenactor.motion.markers import Markers

MAGIC = b"\x50"
MAX_LABELS = 255  # what one LABELS parameter holds
# Vicon stores these among the points, though they are not places.
MODEL_OUTPUTS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")
DAMAGE = (struct.error, AssertionError, ValueError, KeyError, AttributeError, IndexError, TypeError)


def read(file: BinaryIO) -> Recording:
    if file.read(2)[1:] != MAGIC:
        raise InputError("is not a C3D file; export it again")
    try:
        with warnings.catch_warnings(action="ignore"):
            return _recording(c3d.Reader(file))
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
    markers = Markers(
        table.as_points(frames[:, places, :3]),
        anonymous_labels(labels[index] for index in places),
        float(reader.point_rate),
        table.known_unit(_word(reader, "UNITS")),
    )
    screen = _word(reader, "X_SCREEN"), _word(reader, "Y_SCREEN")
    return Recording(markers, partial(write, markers, first=reader.first_frame, screen=screen))


def _strings(reader: c3d.Reader, name: str) -> list[str]:
    parameter = reader.get(f"POINT:{name}")
    if parameter is None or not parameter.num_elements:
        return []
    return [text.strip(" \0") for text in np.ravel(parameter.string_array)]


def _word(reader: c3d.Reader, name: str) -> str:
    return "".join(_strings(reader, name)[:1])


def write(
    markers: Markers,
    path: Path,
    points: np.ndarray,
    first: int = 1,
    screen: tuple[str, str] = ("", ""),
) -> None:
    """`screen` names the axes that viewers show rightwards and upwards."""
    writer = c3d.Writer(point_rate=markers.rate, point_units=markers.unit.ljust(4))
    # The library pads by characters, so it is given the labels' bytes.
    labels = [name.encode()[:MAX_LABELS] for name in markers.names]
    width = max(map(len, labels))
    padded = b"".join(label.ljust(width) for label in labels)
    writer.point_group.add("LABELS", "", -1, "", padded, width, len(labels))
    writer.set_start_frame(first if first + len(points) < 2**16 else 1)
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
