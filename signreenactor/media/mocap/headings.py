"""Which columns of a table belong to which marker, by their headings."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from signreenactor.errors import InputError
from signreenactor.media.mocap.table import Row

CLOCK_COLUMNS = 2


class Layout(NamedTuple):
    """`columns` has each marker's x, y and z in turn. `notes` tell of the columns left over."""

    labels: list[str]
    columns: list[int]
    notes: tuple[str, ...] = ()


def by_axes(
    names: Row, axes: Row | None, frames: Sequence[Row], count: int | None = None
) -> Layout:
    """For a row of names over a row of X, Y, Z. `count` is the header's number of markers."""
    named = [i for i, cell in enumerate(names.cells) if cell.strip() and i >= CLOCK_COLUMNS]
    width = max(len(row.cells) for row in frames)
    letters = [re.sub(r"\d+$", "", cell.strip().lower()) for cell in axes.cells] if axes else []
    triples = _triples(letters)
    if not triples or min(triples[0]) < CLOCK_COLUMNS:  # no axes, or none in line with the rest
        last = max(width, *named[-1:], CLOCK_COLUMNS + 3 * len(named))
        triples = [[start, start + 1, start + 2] for start in range(CLOCK_COLUMNS, last, 3)]
        letters = []
    under = [[column for column in triple if column in named] for triple in triples]
    is_packed = any(len(columns) > 1 for columns in under)
    if is_packed:
        under = [[column] for column in named]
    columns = [column for triple in triples for column in triple]
    beyond = width - max(columns, default=0) - 1
    if (
        len(under) != len(triples)
        or (beyond > 0 and (beyond % 3 or count != len(triples)))
        or (not is_packed and min(triples[-1]) >= names.width and count != len(named))
        or (not is_packed and not letters and len({column % 3 for column in named}) > 1)
        or (not letters and (width - CLOCK_COLUMNS) % 3)
        or (not is_packed and named[-1] > max(*columns, width - 1))
    ):
        spaces = "; with spaces between columns, a name cannot be blank or hold one"
        raise InputError(
            f"line {names.line} names {len(named)} markers, which does not fit its {width} "
            f"columns{spaces * names.is_spaced}; export it again"
        )
    for row in frames:
        if row.is_spaced and len(row.cells) != width:
            raise InputError(
                f"line {row.line} lacks values, and spaces cannot show which; export it with tabs"
            )
    labels = [names.cells[found[0]] if found else "" for found in under]
    return Layout(labels, columns, _left_over(width - CLOCK_COLUMNS - len(columns)))


def by_suffixes(headings: Row, frames: Sequence[Row], clock: int) -> Layout:
    """For one row of headings such as "Head X". `clock` counts those of frame and time."""
    cells = [cell.strip() for cell in headings.cells]
    triples = _triples([cell.rpartition(" ")[2].lower() for cell in cells])
    width = max(len(row.cells) for row in frames)
    labels = [{cells[column][:-1].strip() for column in triple} for triple in triples]
    columns = [column for triple in triples for column in triple]
    if (
        not triples
        or max(map(len, labels)) > 1
        or width > headings.width
        or max(row.width for row in frames) < len(cells)
    ):
        raise InputError(
            f"the headings in line {headings.line} do not fit its {width} columns; export it again"
        )
    return Layout([name for (name,) in labels], columns, _left_over(width - clock - len(columns)))


def _triples(letters: list[str]) -> list[list[int]]:
    triples, start = [], 0
    while start < len(letters):
        if sorted(three := letters[start : start + 3]) == ["x", "y", "z"]:
            triples.append([start + three.index(axis) for axis in "xyz"])
            start += 2
        elif letters[start] in ("x", "y", "z"):
            raise InputError(f"column {start + 1} is not one of an X, a Y and a Z; export it again")
        start += 1
    return triples


def _left_over(count: int) -> tuple[str, ...]:
    return (f"columns left out, as no marker's position: {count}",) * (count > 0)
