"""TRC, as Motion Analysis, OpenSim and MotionBuilder write it."""

import re
from functools import partial
from itertools import chain, dropwhile
from pathlib import Path
from typing import BinaryIO

import numpy as np

from signreenactor.errors import InputError
from signreenactor.media.mocap import headings, table
from signreenactor.media.mocap.labels import anonymous_labels, subject_names
from signreenactor.media.mocap.recording import Recording
from signreenactor.motion.markers import Markers

FIELDS = ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"]
FIELDS += ["OrigDataRate", "OrigDataStartFrame", "OrigNumFrames"]


def read(file: BinaryIO) -> Recording:
    rows, separator = table.read_rows(file, spaces=True)
    rows = dropwhile(lambda row: table.key(row) != "datarate", rows)
    keys = table.next_row(rows, "a TRC header, whose second row begins with DataRate")
    values = table.next_row(rows, "the header's values")
    fields = dict(zip((cell.strip().lower() for cell in keys.cells), values.cells, strict=False))
    names = table.next_row(rows, "the markers' names")
    if not table.key(names).startswith("frame") or len(names.cells) < 3:
        raise InputError(
            f"line {names.line} should hold Frame#, Time and the markers' names; export it again"
        )
    axes = table.next_row(rows, "the first frame")
    has_axes = any(re.fullmatch(r"[xX]\d*", cell.strip()) for cell in axes.cells)
    frames = table.frames(rows if has_axes else chain([axes], rows))
    announced = fields.get("numframes", "")
    if keys.width > len(keys.cells) + 2 and frames[-1].is_ended and announced != str(len(frames)):
        # Padded rows come from a spreadsheet, where frames are deleted on purpose.
        notes: tuple[str, ...] = (f"its NumFrames is wrong, and its {len(frames)} frames are kept",)
    else:
        notes = table.check_count(len(frames), announced, "NumFrames")
    count = fields.get("nummarkers", "").strip()
    layout = headings.by_axes(
        names, axes if has_axes else None, frames, int(count) if count.isdecimal() else None
    )
    markers = Markers(
        table.points(frames, layout.columns),
        anonymous_labels(layout.labels),
        table.number(fields["datarate"], values.line),
        table.known_unit(fields.get("units", "")),
    )
    writer = partial(write, markers, clock=table.clock(frames), separator=separator)
    return Recording(markers, writer, notes + layout.notes, subject_names(layout.labels))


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
