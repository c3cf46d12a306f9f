"""The Trajectories section of a Vicon Nexus CSV export."""

from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

import numpy as np

from signreenactor.errors import InputError
from signreenactor.media.mocap import headings, table
from signreenactor.media.mocap.labels import anonymous_labels, subject_names
from signreenactor.media.mocap.recording import Recording
from signreenactor.motion.markers import Markers

OTHER_SECTIONS = {"devices", "events", "joints", "model outputs", "segments", "trajectories"}


def read(file: BinaryIO) -> Recording:
    rows, separator = table.read_rows(file)
    for row in rows:
        if table.key(row) == "format version":
            raise InputError(_motive_problem(table.next_row(rows, "its column headings")))
        if table.key(row) == "trajectories":
            break
    rate = table.next_row(rows, "a Trajectories section, so it is not a Vicon CSV of markers")
    labels = table.next_row(rows, "the markers' names")
    axes = table.next_row(rows, "the column headings")
    if "X" not in (cell.strip().upper() for cell in axes.cells) or len(labels.cells) < 3:
        raise InputError(
            f"line {axes.line} should hold Frame, Sub Frame and X, Y, Z under each marker's name; "
            "export positions"
        )
    units = table.next_row(rows, "the units")
    frames = table.frames(takewhile(lambda row: table.key(row) not in OTHER_SECTIONS, rows))
    layout = headings.by_axes(labels, axes, frames)
    found = {table.known_unit("".join(units.cells[i : i + 1])) for i in layout.columns}
    if len(found) > 1 or "" in found:
        raise InputError("has no row of one unit, such as mm, under X, Y, Z; export positions only")
    markers = Markers(
        table.points(frames, layout.columns),
        anonymous_labels(layout.labels),
        table.number(rate.cells[0], rate.line),
        found.pop(),
    )
    return Recording(
        markers,
        partial(_write, markers, table.clock(frames), separator),
        layout.notes,
        subject_names(layout.labels),
    )


def _motive_problem(kinds: table.Row) -> str:
    if any("bone" in kind.lower() for kind in kinds.cells):
        return "is an OptiTrack Motive CSV, not a Vicon one; export TRC or BVH from Motive"
    return "is an OptiTrack Motive CSV of rigid bodies, with no person; export a signer's take"


def _write(
    markers: Markers, clock: np.ndarray, separator: str, path: Path, points: np.ndarray
) -> None:
    count = len(markers.names)
    header = [
        ["Trajectories"],
        [f"{markers.rate:.9g}"],
        ["", "", *table.spread(markers.names)],
        ["Frame", "Sub Frame", *"XYZ" * count],
        ["", "", *[markers.unit] * 3 * count],
    ]
    table.write_table(path, header, np.c_[clock, points.reshape(len(points), -1)], separator, "")
