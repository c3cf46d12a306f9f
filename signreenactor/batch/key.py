"""The private key: whom each pseudonym stands for, and what was replaced where."""

import csv
import hashlib
import os
import re
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from signreenactor.batch.table import as_text, write_table
from signreenactor.errors import InputError
from signreenactor.pseudonyms import Person, Pseudonyms, Replacement
from signreenactor.pseudonyms.replacing import PSEUDONYM

NEUTRAL_NAME = re.compile(r"clip-[0-9a-f]{10}")
PERSON = "person"


class Row(NamedTuple):
    """The columns. `where` is empty for a clip's neutral name, and `source` for a person."""

    neutral_name: str
    source: str
    usual_name: str
    where: str = ""


class Key:
    """Reuses the file's names, and adds to it."""

    def __init__(self, path: Path, people: Iterable[Person]) -> None:
        self.path = path
        self._stored = rows = _read(path) if os.path.lexists(path) else []
        self._clips = {(r.source, r.usual_name): r.neutral_name for r in rows if not r.where}
        given = {r.usual_name.replace(";'", ";").lstrip("'"): r[0] for r in rows if _is_person(r)}
        self.pseudonyms = Pseudonyms(people, given)
        self._replaced: dict[str, list[Row]] = {}
        for row in rows:
            if row.where and not _is_person(row):
                self._replaced.setdefault(row.source, []).append(row)

    def neutral_name(self, label: str, usual: str) -> str:
        clip = as_text(label), as_text(usual)
        return self._clips.setdefault(clip, f"clip-{secrets.token_hex(5)}")

    def record(self, label: str, replacements: Iterable[Replacement]) -> None:
        rows = (Row(*map(as_text, (new, label, old, where))) for old, new, where in replacements)
        self._replaced[as_text(label)] = list(rows)

    def write(self) -> Path | None:
        """Its path, unless there is nothing to keep. An unchanged file may be open elsewhere."""
        rows = [Row(name, *clip) for clip, name in self._clips.items()]
        people = {_cell(listing): name for listing, name in self.pseudonyms.given.items()}
        rows += [Row(name, "", listing, PERSON) for listing, name in people.items()]
        rows += [row for replaced in self._replaced.values() for row in replaced]
        if rows != self._stored:
            write_table(self.path, [Row._fields, *rows], private=True)
        return self.path if rows else None


def key_beside(output: Path) -> Path:
    folder = output.resolve() if output.name in ("", "..") else output
    return folder.parent / f"{folder.name}.key.csv"


def writable(usual: Path) -> Path:
    """That path or, if its folder cannot be written, one among the user's own data."""
    folder = next(parent for parent in usual.absolute().parents if parent.exists())
    if os.access(folder, os.W_OK):
        return usual
    place = hashlib.sha256(os.fsencode(usual.resolve())).hexdigest()[:8]
    return user_data_path("signreenactor", appauthor=False) / "keys" / f"{place}-{usual.name}"


def announcement(key: Path) -> str:
    return f"Names were replaced. Keep the key private: {key}"


def _is_person(row: Row) -> bool:
    return row.where == PERSON and not row.source


def _cell(listing: str) -> str:
    return as_text("".join(c if c.isprintable() else " " for c in listing).lstrip("'"))


def _read(key: Path) -> list[Row]:
    try:
        with key.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = (Row(*cells) for cells in csv.reader(file) if any(cells))
        if header[:3] == Row._fields[:3] and all(
            (PSEUDONYM if row.where else NEUTRAL_NAME).fullmatch(row.neutral_name)
            for row in rows
            if not row.where or _is_person(row)
        ):
            return rows
    except (OSError, TypeError, ValueError, csv.Error):
        pass
    raise InputError(
        f"{key}: exists, but is not a key with the columns {','.join(Row._fields)}; move it away, "
        "or save the key as comma-separated UTF-8"
    )
