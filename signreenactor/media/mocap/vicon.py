"""The Trajectories section of a Vicon Nexus CSV export."""

from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

import numpy as np

from signreenactor.errors import InputError
from signreenactor.media.mocap import table
from signreenactor.media.mocap.labels import anonymous_labels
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
    names = anonymous_labels(cell for cell in labels.cells if cell.strip())
    _check_axes(table.next_row(rows, "the column headings"), len(names))
    unit = table.known_unit("".join(table.next_row(rows, "the units").cells[2:3]))
    if not unit:
        raise InputError("has no row of units, such as mm, under X, Y, Z; export it again")
    frames = takewhile(lambda row: table.key(row) not in OTHER_SECTIONS, rows)
    columns = table.numbers(frames, 2 + 3 * len(names))
    points = table.as_points(columns[:, 2:])
    markers = Markers(points, names, table.number(rate.cells[0], rate.line), unit)
    return Recording(markers, partial(_write, markers, columns[:, :2], separator))


def _motive_problem(kinds: table.Row) -> str:
    if any("bone" in kind.lower() for kind in kinds.cells):
        return "is an OptiTrack Motive CSV, not a Vicon one; export TRC or BVH from Motive"
    return "is an OptiTrack Motive CSV of rigid bodies, with no person; export a signer's take"


def _check_axes(row: table.Row, count: int) -> None:
    axes = [cell.strip().upper() for cell in row.cells[2 : 2 + 3 * count]]
    if axes != ["X", "Y", "Z"] * count:
        raise InputError(
            f"line {row.line} should hold Frame, Sub Frame and X, Y, Z for each of {count} "
            "markers; export positions only"
        )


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
