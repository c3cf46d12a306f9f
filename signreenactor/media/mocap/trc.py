"""TRC, as Motion Analysis, OpenSim and MotionBuilder write it."""

import re
from functools import partial
from itertools import chain, dropwhile
from pathlib import Path
from typing import BinaryIO

import numpy as np

from signreenactor.errors import InputError
from signreenactor.media.mocap import table
from signreenactor.media.mocap.labels import anonymous_labels
from signreenactor.media.mocap.recording import Recording
from signreenactor.motion.markers import Markers

FIELDS = ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"]
FIELDS += ["OrigDataRate", "OrigDataStartFrame", "OrigNumFrames"]


def read(file: BinaryIO) -> Recording:
    rows, separator = table.read_rows(file)
    rows = dropwhile(lambda row: table.key(row) != "datarate", rows)
    keys = table.next_row(rows, "a TRC header, whose second row begins with DataRate")
    values = table.next_row(rows, "the header's values")
    fields = dict(zip((cell.strip().lower() for cell in keys.cells), values.cells, strict=False))
    names = _names(table.next_row(rows, "the markers' names"))
    axes = table.next_row(rows, "the first frame")
    if not re.fullmatch(r"x\d*", "".join(axes.cells[:3]).strip().lower()):
        rows = chain([axes], rows)
    columns = table.numbers(rows, 2 + 3 * len(names))
    rate = table.number(fields["datarate"], values.line)
    unit = table.known_unit(fields.get("units", ""))
    markers = Markers(table.as_points(columns[:, 2:]), names, rate, unit)
    return Recording(markers, partial(write, markers, clock=columns[:, :2], separator=separator))


def _names(row: table.Row) -> tuple[str, ...]:
    names = [cell for cell in row.cells[2:] if cell.strip()]
    if not table.key(row).startswith("frame") or not names:
        raise InputError(
            f"line {row.line} should hold Frame#, Time and the markers' names; export it again"
        )
    return anonymous_labels(names)


def write(
    markers: Markers,
    path: Path,
    points: np.ndarray,
    clock: np.ndarray | None = None,
    separator: str = "\t",
) -> None:
    """`clock` is (frames, 2): each frame's number and time."""
    frames, count, rate = len(points), len(markers.names), f"{markers.rate:.9g}"
    if clock is None:
        clock = np.c_[np.arange(frames) + 1, np.arange(frames) / markers.rate]
    header: list[list] = [
        ["PathFileType", 4, "(X/Y/Z)", "clip.trc"],
        FIELDS,
        [rate, rate, frames, count, markers.unit, rate, 1, frames],
        ["Frame#", "Time", *table.spread(markers.names)],
        ["", "", *(f"{axis}{index + 1}" for index in range(count) for axis in "XYZ")],
        [],
    ]
    table.write_table(path, header, np.c_[clock, points.reshape(frames, -1)], separator, gap="")
