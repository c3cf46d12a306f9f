"""CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

from signreenactor.media.files import new_file

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠", "'")
LONGEST_CELL = 30_000  # characters; Excel spills longer ones into the next rows


def as_text(cell: str) -> str:
    """What a spreadsheet will show as it is, and never run, however it splits the line."""
    cell = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in cell[:LONGEST_CELL])
    pieces = cell.split(";")  # in many countries a spreadsheet splits here
    return ";".join(f"'{p}" if p.lstrip(' "').startswith(FORMULA_STARTS) else p for p in pieces)


def write_table(path: Path, rows: Iterable[Sequence[str]], private: bool = False) -> None:
    """Cells must have been through `as_text`. The byte order mark tells Excel that it is UTF-8."""
    with new_file(path, overwrite=True) as partial:
        if private:
            partial.chmod(0o600)
        with partial.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file).writerows(rows)
