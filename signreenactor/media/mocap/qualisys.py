"""Qualisys Track Manager's 3D TSV export, with or without its header and time columns."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

import numpy as np

from signreenactor.errors import InputError
from signreenactor.media.mocap import headings, table
from signreenactor.media.mocap.labels import anonymous_labels, subject_names
from signreenactor.media.mocap.recording import Recording
from signreenactor.motion.markers import Markers

ASSUMED_RATE = 100.0  # QTM's default, for an export with neither header nor times
NUMERIC = re.compile(r"[-+\N{MINUS SIGN}]?[\d.,]+(e[-+]?\d+)?|null|nan")


def read(file: BinaryIO) -> Recording:
    rows, separator = table.read_rows(file)
    header, titles, frames = _sections(rows)
    kind = "".join(header["data_included"].cells[1:2]) if "data_included" in header else "3D"
    if kind.strip().upper() != "3D":
        raise InputError(f"holds {kind[:20]!r} data, not 3D markers; export the 3D data")
    announced = header["no_of_frames"].cells[1:2] if "no_of_frames" in header else []
    notes = table.check_count(len(frames), "".join(announced), "NO_OF_FRAMES")
    if titles:
        words = [cell.strip().lower() for cell in titles.cells]
        timing = [words.index(word) for word in ("frame", "time") if word in words]
        layout = headings.by_suffixes(titles, frames, len(timing))
    else:
        layout, timing = _by_position(header, frames)
    clock = table.clock(frames, timing) if len(timing) == 2 else np.empty((len(frames), 0))
    points = table.points(frames, layout.columns)
    markers = Markers(points, anonymous_labels(layout.labels), _rate(header, clock), "mm")
    lines = _header(markers) if "marker_names" in header else []
    if titles:
        axes = [f"{name} {axis}" for name in markers.names for axis in "XYZ"]
        lines.append(["Frame", "Time"][: clock.shape[1]] + axes)
    return Recording(
        markers,
        partial(_write, lines, clock, separator),
        notes + layout.notes,
        subject_names(layout.labels),
    )


def _sections(
    rows: Iterator[table.Row],
) -> tuple[dict[str, table.Row], table.Row | None, list[table.Row]]:
    """The header's rows by keyword, the column headings if any, and the frames."""
    header, titles = {}, None
    while not _is_frame(row := table.next_row(rows, "the first frame")):
        if table.key(row) == "frame" or any(c.strip()[-2:].upper() == " X" for c in row.cells):
            titles = row if table.key(row) not in ("description", "event") else titles
        header[table.key(row)] = row
    return header, titles, table.frames(chain([row], rows))


def _by_position(
    header: dict[str, table.Row], frames: list[table.Row]
) -> tuple[headings.Layout, list[int]]:
    """Without headings, the columns must be exactly the markers', after any frame and time."""
    labels = header["marker_names"].cells[1:] if "marker_names" in header else []
    widest = max(frames, key=lambda row: len(row.cells))
    width = max(len(widest.cells), 3 * len(labels))
    timing = [0, 1] if table.key(frames[0]).isdigit() and width % 3 == 2 else []
    labels = labels or [f"marker_{index + 1}" for index in range(width // 3)]
    if not labels or width != 3 * len(labels) + len(timing):
        raise InputError(
            f"line {widest.line} has {width} columns, not x, y, z for each marker; "
            "export it again with its header"
        )
    return headings.Layout(labels, list(range(len(timing), width))), timing


def _is_frame(row: table.Row) -> bool:
    cells = [cell.strip().lower() for cell in row.cells[:12] if cell.strip()]
    return sum(bool(NUMERIC.fullmatch(cell)) for cell in cells) > 0.7 * len(cells)


def _rate(header: dict[str, table.Row], clock: np.ndarray) -> float:
    """FREQUENCY is EXT where another device set the cameras' pace."""
    stated = header["frequency"].cells[1:] if "frequency" in header else []
    if found := re.search(r"\d+\.?\d*", " ".join(stated)):
        return float(found[0])
    if clock.size > 2 and clock[-1, 1] > 0:
        return round(float((clock[-1, 0] - 1) / clock[-1, 1]), 2)
    if stated:
        raise InputError(
            f"its FREQUENCY is {stated[0][:20]!r} and it has no times; export it with its Time "
            "column, or type the rate there"
        )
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
