"""The rows and numbers that the text formats share."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from signreenactor.errors import InputError
from signreenactor.motion.markers import MILLIMETRES

GAPS = {"", "nan", "null", "na", "n/a", "#n/a"}
UNIT_WORDS = {"millimet": "mm", "centimet": "cm", "met": "m", "inch": "in"}


class Row(NamedTuple):
    """A line's cells, without the empty ones at its end, which `width` counts too."""

    line: int
    cells: list[str]
    width: int
    is_ended: bool  # by a line break
    is_spaced: bool  # split at spaces, which cannot show an empty cell


def read_text(file: BinaryIO) -> str:
    """Bytes that are not UTF-8 matter only in a label; a header's path is thrown away."""
    text = io.TextIOWrapper(file, "utf-8-sig", "replace").read()
    if "\0" in text[:100]:
        raise InputError("is not UTF-8 text; save it as UTF-8")
    return text


def read_rows(file: BinaryIO, spaces: bool = False) -> tuple[Iterator[Row], str]:
    """The rows that hold anything, and their separator: a tab, a semicolon or a comma.

    With `spaces`, lines that have none are split at spaces, and the separator given is a tab.
    """
    text = read_text(file)
    separator = next((mark for mark in "\t;" if text.count(mark, 0, 20_000) > 5), ",")
    last = text.rstrip("\n\t; ").rpartition("\n")[2]
    if separator not in last and len(last.split()) > 4:
        if not spaces:
            raise InputError("has spaces between its columns; export it with tabs or commas")
        separator = "\t"
    if separator != "," and "." not in last and 3 * last.count(",") > last.count(separator):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)  # too many to mark thousands
    return _rows(text, separator, spaces), separator


def _rows(text: str, separator: str, spaces: bool) -> Iterator[Row]:
    lines = text.split("\n")
    reader = csv.reader(lines, delimiter=separator)
    try:
        for cells in reader:
            if is_spaced := spaces and len(cells) == 1:
                cells = cells[0].split()
            width = len(cells)
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield Row(reader.line_num, cells, width, reader.line_num < len(lines), is_spaced)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} has an unclosed quote; remove it") from error


def key(row: Row) -> str:
    """A header row's first cell, for comparing."""
    return row.cells[0].strip().lower()


def next_row(rows: Iterator[Row], wanted: str) -> Row:
    row = next(rows, None)
    if row is None:
        raise InputError(f"ends before {wanted}; export it again")
    return row


def number(cell: str, line: int) -> float:
    if cell.strip().lower() in GAPS:
        return np.nan
    try:
        return float(cell.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise InputError(
            f"line {line}: {cell[:30]!r} is not a number; type it like -1234.5"
        ) from None


def frames(rows: Iterable[Row]) -> list[Row]:
    """The rows of numbers, if the last of them is whole."""
    found = list(rows)
    if not found:
        raise InputError("has a header but no frames; export it again")
    last = found[-1]
    if not last.is_ended and last.width < min((row.width for row in found[:-1]), default=0):
        raise InputError(f"is cut short, in line {last.line}; copy or export it again")
    return found


def check_count(present: int, announced: str, field: str) -> tuple[str, ...]:
    """Refuse a file with fewer frames than its header's `field`; some writers count one more."""
    count = int(announced) if announced.strip().isdecimal() else 0
    if present < count - 1:
        raise InputError(
            f"is cut short, with {present} of {count} frames; copy or export it again or, "
            f"if it was trimmed, set {field} to {present}"
        )
    return (f"its header counts {count} frames, and it holds {present}",) * (present < count)


def numbers(rows: Sequence[Row], columns: Sequence[int]) -> np.ndarray:
    """(rows, columns), NaN for empty cells."""
    table = np.empty((len(rows), len(columns)))
    for values, row in zip(table, rows, strict=True):
        cells = [row.cells[column] if column < len(row.cells) else "" for column in columns]
        try:
            values[:] = cells
        except ValueError:
            values[:] = [number(cell, row.line) for cell in cells]
    if (huge := np.flatnonzero((np.abs(table) > 1e13).any(1))).size:
        line = rows[huge[0]].line
        raise InputError(f"line {line}: a value is infinite or huge; leave gaps empty")
    return table


def points(rows: Sequence[Row], columns: Sequence[int]) -> np.ndarray:
    """(frames, markers, 3) from the columns of each marker's x, y and z."""
    values = numbers(rows, columns)
    empty = np.isnan(values).all(0).reshape(-1, 3)
    if (broken := np.flatnonzero(empty.any(1) & ~empty.all(1))).size:
        raise InputError(f"marker {broken[0] + 1} lacks one of its 3 columns; export it again")
    return as_points(values)


def clock(rows: Sequence[Row], columns: Sequence[int] = (0, 1)) -> np.ndarray:
    """(frames, 2): frame numbers from 1 and times from 0, since a wall clock dates a recording."""
    values = numbers(rows, columns)
    if (broken := np.flatnonzero(values[:, 0] % 1 > 0)).size:
        line = rows[broken[0]].line
        raise InputError(f"line {line} has no frame number where its heading is; export it again")
    return (values - np.fmin.reduce(values) + [1, 0]).round(6)


def as_points(columns: np.ndarray) -> np.ndarray:
    """(frames, markers, 3). A marker with a missing coordinate, or at exactly zero, is a gap.

    A first marker that alone is at zero throughout is the body's origin instead.
    """
    points = columns.reshape(len(columns), -1, 3).astype(float)
    zero = (points == 0).all(-1)
    if zero.all(0).sum() == 1 and zero[:, 0].all():
        zero[:, 0] = False
    points[zero | np.isnan(points).any(-1)] = np.nan
    return points


def known_unit(word: str) -> str:
    word = word.strip().lower()
    spelled = (unit for start, unit in UNIT_WORDS.items() if word.startswith(start))
    return word if word in MILLIMETRES else next(spelled, "")


def spread(names: Iterable[str]) -> list[str]:
    """Each name over the first of its three columns."""
    return [cell for name in names for cell in (name, "", "")]


def write_table(
    path: Path, header: Iterable[Sequence[object]], values: np.ndarray, separator: str, gap: str
) -> None:
    """The header's rows, then `values` with `gap` for NaN."""
    pattern = separator.join(["%.9g"] * values.shape[1]) + "\n"
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = ([_inert(str(cell)) for cell in row] for row in header)
        csv.writer(file, delimiter=separator, lineterminator="\n").writerows(rows)
        file.writelines((pattern % tuple(row)).replace("nan", gap) for row in values)


def _inert(cell: str) -> str:
    """Keep a spreadsheet from running a marker's name as a formula."""
    return re.sub(r"^(?=[=+@]|-.*\w)", "_", cell)
