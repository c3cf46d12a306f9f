"""Qualisys Track Manager's 3D TSV export, with or without its header and time columns."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from signreenactor.errors import InputError
from signreenactor.media.mocap import table
from signreenactor.media.mocap.labels import anonymous_labels
from signreenactor.media.mocap.recording import Recording
from signreenactor.motion.markers import Markers

ASSUMED_RATE = 100.0  # QTM's default, for an export with neither header nor times
NUMERIC = re.compile(r"[-+\N{MINUS SIGN}]?[\d.,]+(e[-+]?\d+)?|null|nan")


def read(file: BinaryIO) -> Recording:
    rows, separator = table.read_rows(file)
    header, headings, frames = _sections(rows)
    kind = "".join(header["data_included"].cells[1:2]) if "data_included" in header else "3D"
    if kind.strip().upper() != "3D":
        raise InputError(f"holds {kind[:20]!r} data, not 3D markers; export the 3D data")
    if "marker_names" in header:
        labels = header["marker_names"].cells[1:]
    else:
        labels = [cell.strip()[:-2] for cell in headings if cell.strip().upper().endswith(" X")]
    widest = max(frames, key=lambda row: len(row.cells))
    width = max(len(widest.cells), 3 * len(labels))
    counts_frames = table.key(frames[0]).isdigit() and width % 3 == 2
    timed = headings[0].strip().lower() == "frame" if headings else counts_frames
    labels = labels or [f"marker_{index + 1}" for index in range(width // 3)]
    if not labels or (not headings and width != 3 * len(labels) + 2 * timed):
        raise InputError(
            f"line {widest.line} has {width} columns, not x, y, z for each marker; "
            "export it again with its header"
        )
    columns = table.numbers(frames, 3 * len(labels) + 2 * timed)
    clock, points = columns[:, : 2 * timed], table.as_points(columns[:, 2 * timed :])
    markers = Markers(points, anonymous_labels(labels), _rate(header, clock), "mm")
    lines = _header(markers) if "marker_names" in header else []
    if headings:
        axes = [f"{name} {axis}" for name in markers.names for axis in "XYZ"]
        lines.append(["Frame", "Time"][: 2 * timed] + axes)
    return Recording(markers, partial(_write, lines, clock, separator))


def _sections(rows: Iterator[table.Row]) -> tuple[dict[str, table.Row], list[str], list[table.Row]]:
    """The header's rows by keyword, the column headings if any, and the frames."""
    header, headings = {}, []
    while not _is_frame(row := table.next_row(rows, "the first frame")):
        if table.key(row) == "frame" or table.key(row).endswith(" x"):
            headings = row.cells
        else:
            header[table.key(row)] = row
    return header, headings, list(chain([row], rows))


def _is_frame(row: table.Row) -> bool:
    cells = [cell.strip().lower() for cell in row.cells[:12] if cell.strip()]
    return sum(bool(NUMERIC.fullmatch(cell)) for cell in cells) > 0.7 * len(cells)


def _rate(header: dict[str, table.Row], clock: np.ndarray) -> float:
    if "frequency" in header:
        line, cells = header["frequency"]
        return table.number("".join(cells[1:2]), line)
    if clock.size > 2 and clock[-1, 1] > clock[0, 1]:
        return round((len(clock) - 1) / (clock[-1, 1] - clock[0, 1]), 1)
    return ASSUMED_RATE


def _header(markers: Markers) -> list[list]:
    return [
        ["NO_OF_FRAMES", len(markers)],
        ["NO_OF_CAMERAS", 0],
        ["NO_OF_MARKERS", len(markers.names)],
        ["FREQUENCY", f"{markers.rate:.9g}"],
        ["NO_OF_ANALOG", 0],
        ["ANALOG_FREQUENCY", 0],
        ["DESCRIPTION", "--"],
        ["TIME_STAMP", "--"],
        ["DATA_INCLUDED", "3D"],
        ["MARKER_NAMES", *markers.names],
    ]


def _write(
    header: list[list], clock: np.ndarray, separator: str, path: Path, points: np.ndarray
) -> None:
    values = np.c_[clock, points.reshape(len(points), -1)]
    table.write_table(path, header, values, separator, gap="0.000")
