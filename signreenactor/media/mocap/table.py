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
    """A line's number and its cells, without the empty ones at its end."""

    line: int
    cells: list[str]


def read_text(file: BinaryIO) -> str:
    try:
        return io.TextIOWrapper(file, "utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InputError("is not UTF-8 text; save it as UTF-8") from error


def read_rows(file: BinaryIO) -> tuple[Iterator[Row], str]:
    """The rows that hold anything, and their separator: a tab, a semicolon or a comma."""
    text = read_text(file)
    separator = next((mark for mark in "\t;" if text.count(mark, 0, 20_000) > 5), ",")
    last = text.rstrip("\n\t; ").rpartition("\n")[2]
    if separator != "," and "." not in last and 3 * last.count(",") > last.count(separator):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)  # too many to mark thousands
    return _rows(text, separator), separator


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(text.splitlines(), delimiter=separator)
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield Row(reader.line_num, cells)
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


def numbers(rows: Iterable[Row], width: int) -> np.ndarray:
    """(rows, width), NaN for empty cells. Cells past `width` belong to no named marker."""
    table = []
    for line, cells in rows:
        values = np.full(width, np.nan)
        try:
            values[: len(cells)] = cells[:width]
        except ValueError:
            values[: len(cells)] = [number(cell, line) for cell in cells[:width]]
        if (np.abs(values) > 1e12).any():
            raise InputError(f"line {line}: a value is infinite or huge; leave gaps empty")
        table.append(values)
    if not table:
        raise InputError("has a header but no frames; export it again")
    return _whole_markers(np.array(table))


def _whole_markers(values: np.ndarray) -> np.ndarray:
    """Every format ends in x, y, z triples, so a column that is always empty means a lost one."""
    empty = np.isnan(values[:, values.shape[1] % 3 :]).all(0).reshape(-1, 3)
    if (broken := np.flatnonzero(empty.any(1) & ~empty.all(1))).size:
        raise InputError(f"marker {broken[0] + 1} lacks one of its 3 columns; export it again")
    return values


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
